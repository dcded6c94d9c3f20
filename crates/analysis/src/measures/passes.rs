//! The passes over a group's users that give the shares by cycle and the same-cycle slopes.

use critlab_logs::Group;

use super::Context;
use super::tally::{LANES, Lanes, Outcome, Tally, each_block};
use crate::stats::{Moments, Spread};

/// A [`Spread`] of the share of use, for each cycle of a block.
#[derive(Clone, Copy, Default)]
pub(super) struct Spreads {
    users: Lanes,
    shifts: Lanes,
    squared_shifts: Lanes,
    squared_weights: Lanes,
}

impl Spreads {
    pub fn at(&self, lane: usize, weight: f64) -> Spread {
        Spread {
            users: self.users[lane] as usize,
            shifts: self.shifts[lane],
            squared_shifts: self.squared_shifts[lane],
            weight,
            squared_weights: self.squared_weights[lane],
        }
    }
}

/// One user's part in a slope, by lane.
#[derive(Default)]
struct SlopeParts {
    covariation: Lanes,
    variation: Lanes,
}

impl SlopeParts {
    #[inline(always)]
    fn add(&mut self, lane: usize, moments: Moments) {
        self.covariation[lane] += moments.covariation;
        self.variation[lane] += moments.variation;
    }

    /// Adds what a block's `whole` parts, which come from `total`, lose without one user's sessions.
    #[inline(always)]
    fn add_loss(&mut self, outcome: Outcome, total: &Tally, whole: &Self, user: &Tally) {
        for lane in 0..LANES {
            let rest = total.stratum(outcome, lane).without(&user.stratum(outcome, lane)).moments();
            self.covariation[lane] += whole.covariation[lane] - rest.covariation;
            self.variation[lane] += whole.variation[lane] - rest.variation;
        }
    }

    /// The numerator and the denominator.
    #[inline(always)]
    fn totals(&self) -> [f64; 2] {
        let total =
            |lanes: &Lanes| (0..4).map(|at| (lanes[at] + lanes[at + 8]) + (lanes[at + 4] + lanes[at + 12])).sum();
        [total(&self.covariation), total(&self.variation)]
    }
}

pub(super) struct GroupTally {
    /// These two have an entry for each block.
    pub totals: Vec<Tally>,
    pub spreads: Vec<Spreads>,
    /// These two have each user's part in the numerator and the denominator of the same-cycle slope.
    pub completion_slope: Vec<[f64; 2]>,
    pub length_slope: Vec<[f64; 2]>,
}

#[multiversion::multiversion(targets("x86_64+avx512f+avx512bw+avx512dq+avx512vl", "x86_64+avx2"))]
pub(super) fn tally_group(context: &Context, group: &Group) -> GroupTally {
    let mut totals: Vec<Tally> = Vec::new();
    // A few sessions at a time stay in the cache while their blocks are tallied.
    for sessions in group.parts.iter().flat_map(|part| part.chunks(64)) {
        each_block(
            context,
            sessions,
            #[inline(always)]
            |block, tally| {
                totals.resize(totals.len().max(block + 1), Tally::default());
                totals[block].all.add(&tally.all);
                totals[block].used.add(&tally.used);
            },
        );
    }
    let shares_of = |total: &Tally| std::array::from_fn(|lane| total.used.sessions[lane] / total.all.sessions[lane]);
    let shares: Vec<Lanes> = totals.iter().map(shares_of).collect();
    let mut spreads = vec![Spreads::default(); totals.len()];
    let mut completion_slope = Vec::with_capacity(group.users.len());
    let mut length_slope = Vec::with_capacity(group.users.len());
    for (_, sessions) in group.by_user() {
        let mut completion = SlopeParts::default();
        let mut length = SlopeParts::default();
        each_block(
            context,
            sessions,
            #[inline(always)]
            |block, tally| {
                // Copies cannot overlap, which lets the loop be vectorised.
                let mut spread = spreads[block];
                let shares = shares[block];
                let sizes = totals[block].all.sessions;
                for lane in 0..LANES {
                    let count = tally.all.sessions[lane];
                    let shift = (shares[lane] * count - tally.used.sessions[lane]) / (sizes[lane] - count);
                    spread.users[lane] += if count > 0.0 { 1.0 } else { 0.0 };
                    spread.shifts[lane] += shift;
                    spread.squared_shifts[lane] += shift * shift;
                    spread.squared_weights[lane] += count * count;
                }
                // One session has nothing to be compared with.
                if sessions.len() > 1 {
                    for lane in 0..LANES {
                        completion.add(lane, tally.stratum(Outcome::Completion, lane).moments());
                        length.add(lane, tally.stratum(Outcome::Length, lane).moments());
                    }
                }
                spreads[block] = spread;
            },
        );
        completion_slope.push(completion.totals());
        length_slope.push(length.totals());
    }
    GroupTally { totals, spreads, completion_slope, length_slope }
}

/// For the slope with a fixed effect for each cycle alone: its numerator and denominator, and what they lose without
/// each user.
#[derive(Default)]
pub(super) struct PooledSlope {
    pub whole: [f64; 2],
    pub lost: Vec<[f64; 2]>,
}

/// Gives the slope of completion, then that of length.
#[multiversion::multiversion(targets("x86_64+avx512f+avx512bw+avx512dq+avx512vl", "x86_64+avx2"))]
pub(super) fn pool_users(context: &Context, group: &Group, totals: &[Tally]) -> [PooledSlope; 2] {
    let [completion_wholes, length_wholes] = [Outcome::Completion, Outcome::Length].map(|outcome| {
        let of_block = |total: &Tally| {
            let mut parts = SlopeParts::default();
            for lane in 0..LANES {
                parts.add(lane, total.stratum(outcome, lane).moments());
            }
            parts
        };
        totals.iter().map(of_block).collect::<Vec<_>>()
    });
    let [mut completion, mut length] = [&completion_wholes, &length_wholes].map(|blocks| PooledSlope {
        whole: [0, 1].map(|part| blocks.iter().map(|block| block.totals()[part]).sum()),
        lost: Vec::with_capacity(group.users.len()),
    });
    for (_, sessions) in group.by_user() {
        let mut completion_lost = SlopeParts::default();
        let mut length_lost = SlopeParts::default();
        each_block(
            context,
            sessions,
            #[inline(always)]
            |block, tally| {
                completion_lost.add_loss(Outcome::Completion, &totals[block], &completion_wholes[block], tally);
                length_lost.add_loss(Outcome::Length, &totals[block], &length_wholes[block], tally);
            },
        );
        completion.lost.push(completion_lost.totals());
        length.lost.push(length_lost.totals());
    }
    [completion, length]
}
