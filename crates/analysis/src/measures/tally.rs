//! Sums over the sessions that gave feedback in each cycle, a block of cycles at a time, for vector instructions.

use critlab_logs::{Group, Session};

use super::Context;
use crate::stats::{Spread, Stratum};

/// The cycles in a block.
pub(super) const LANES: usize = 16;
const BLOCKS_IN_A_WORD: usize = 64 / LANES;
type Lanes = [f64; LANES];

/// What may follow a use of the focus. Within a cycle, length differs from the cycles left by a constant.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Outcome {
    Completion,
    Length,
}

#[derive(Clone, Copy, Debug, Default)]
struct Sums {
    sessions: Lanes,
    accepted: Lanes,
    in_population: Lanes,
    /// Of those in the population.
    cycles: Lanes,
}

impl Sums {
    /// Adds a session in the lanes whose bits are set.
    #[inline(always)]
    fn add_session(&mut self, bits: u64, accepted: f64, in_population: f64, cycles: f64) {
        for lane in 0..LANES {
            let is_set = if bits & (1 << lane) != 0 { 1.0 } else { 0.0 };
            self.sessions[lane] += is_set;
            self.accepted[lane] += is_set * accepted;
            self.in_population[lane] += is_set * in_population;
            self.cycles[lane] += is_set * cycles;
        }
    }

    #[inline(always)]
    fn add(&mut self, other: &Self) {
        for lane in 0..LANES {
            self.sessions[lane] += other.sessions[lane];
            self.accepted[lane] += other.accepted[lane];
            self.in_population[lane] += other.in_population[lane];
            self.cycles[lane] += other.cycles[lane];
        }
    }
}

/// One block's sums, over the sessions that gave feedback and over those that used the focus.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Tally {
    all: Sums,
    used: Sums,
}

impl Tally {
    #[inline(always)]
    pub fn stratum(&self, outcome: Outcome, lane: usize) -> Stratum {
        let Self { all, used } = self;
        match outcome {
            Outcome::Completion => Stratum {
                count: all.sessions[lane],
                treated: used.sessions[lane],
                outcome: all.accepted[lane],
                treated_outcome: used.accepted[lane],
            },
            Outcome::Length => Stratum {
                count: all.in_population[lane],
                treated: used.in_population[lane],
                outcome: all.cycles[lane],
                treated_outcome: used.cycles[lane],
            },
        }
    }
}

/// Calls `visit` with the number and the tally of each block of cycles that any of `sessions` reaches.
#[inline(always)]
pub(super) fn each_block(context: &Context, sessions: &[Session], mut visit: impl FnMut(usize, &Tally)) {
    let mut most_feedback = 1;
    let mut block = 0;
    while block * LANES < most_feedback {
        let mut tally = Tally::default();
        for session in sessions {
            let feedback = usize::from(session.feedback());
            most_feedback = most_feedback.max(feedback);
            if block == 0 || feedback > block * LANES {
                let accepted = f64::from(session.is_accepted());
                let in_population = f64::from(context.counts(session.is_accepted()));
                let cycles = in_population * f64::from(session.length);
                let reached = (1 << (feedback - block * LANES).min(LANES)) - 1;
                let used = context.trial.uses(session, block / BLOCKS_IN_A_WORD) >> (block % BLOCKS_IN_A_WORD * LANES);
                tally.all.add_session(reached, accepted, in_population, cycles);
                tally.used.add_session(used, accepted, in_population, cycles);
            }
        }
        visit(block, &tally);
        block += 1;
    }
}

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
    fn add(&mut self, lane: usize, stratum: Stratum) {
        let moments = stratum.moments();
        self.covariation[lane] += moments.covariation;
        self.variation[lane] += moments.variation;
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
                    completion.add(lane, tally.stratum(Outcome::Completion, lane));
                    length.add(lane, tally.stratum(Outcome::Length, lane));
                }
                spreads[block] = spread;
            },
        );
        completion_slope.push(completion.totals());
        length_slope.push(length.totals());
    }
    GroupTally { totals, spreads, completion_slope, length_slope }
}
