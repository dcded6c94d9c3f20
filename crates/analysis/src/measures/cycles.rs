//! Measures taken cycle by cycle: how many used the focus, and what followed when they did.

use super::Context;
use crate::Verdict;
use crate::stats::{ENOUGH_USERS, Interval, Jackknife, Scale, Spread, Stratum, stratified_slope};
use critlab_logs::{Group, Session};

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct CycleUse {
    pub cycle: usize,
    /// The sessions that gave feedback in it.
    pub n: u64,
    pub used: u64,
    pub share: f64,
    pub ci: Interval,
}

/// How an outcome differs after the focus and after other feedback, at the same cycle. An association:
/// people chose their critiques.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct SameCycle {
    pub estimate: f64,
    /// Each user is compared with themselves. If not, no verdict rests on it.
    pub within_user: bool,
    pub ci: Interval,
    pub p: Option<f64>,
    /// Corrected over the groups.
    pub p_holm: Option<f64>,
    /// Those who weigh in the estimate.
    pub users: usize,
    pub verdict: Verdict,
}

#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct SameCycles {
    /// In the cycles left, over the population.
    pub length: Option<SameCycle>,
    /// Over all sessions.
    pub completion: Option<SameCycle>,
}

const COMPLETION: usize = 0;
const LENGTH: usize = 1;

/// Cycles are tallied this many at a time, side by side.
const LANES: usize = 16;
type Lanes = [f64; LANES];

/// For the sessions that gave feedback in each cycle, and those that used the focus in it: by outcome,
/// their number and the outcome's sum. Within a cycle, length differs from the cycles left by a constant.
#[derive(Clone, Copy, Debug, Default)]
struct Tally {
    all: [Lanes; 4],
    used: [Lanes; 4],
}

impl Tally {
    #[inline(always)]
    fn add(&mut self, other: &Self) {
        for (sums, more) in [(&mut self.all, &other.all), (&mut self.used, &other.used)] {
            sums.as_flattened_mut().iter_mut().zip(more.as_flattened()).for_each(|(sum, more)| *sum += more);
        }
    }

    #[inline(always)]
    fn stratum(&self, outcome: usize, lane: usize) -> Stratum {
        let (count, sum) = (2 * outcome, 2 * outcome + 1);
        Stratum {
            count: self.all[count][lane],
            treated: self.used[count][lane],
            outcome: self.all[sum][lane],
            treated_outcome: self.used[sum][lane],
        }
    }
}

/// Written out part by part: in a loop, the compiler would vectorise across the parts and not the lanes.
#[inline(always)]
fn add_where([a, b, c, d]: &mut [Lanes; 4], bits: u64, own: [f64; 4]) {
    for lane in 0..LANES {
        let is_set = if bits & (1 << lane) != 0 { 1.0 } else { 0.0 };
        a[lane] += is_set * own[0];
        b[lane] += is_set * own[1];
        c[lane] += is_set * own[2];
        d[lane] += is_set * own[3];
    }
}

/// Calls `visit` with the number and the tally of each block of cycles that any of `sessions` reaches.
#[inline(always)]
fn tally(context: &Context, sessions: &[Session], mut visit: impl FnMut(usize, &Tally)) {
    let mut longest = 1;
    for block in 0.. {
        if longest <= block * LANES {
            break;
        }
        let mut tally = Tally::default();
        for session in sessions {
            let ((length, counts), feedback) = (context.length(session), usize::from(session.feedback()));
            longest = longest.max(feedback);
            if block == 0 || feedback > block * LANES {
                let own = [1.0, f64::from(session.is_accepted()), f64::from(counts), f64::from(counts) * length];
                add_where(&mut tally.all, (1 << (feedback - block * LANES).min(LANES)) - 1, own);
                add_where(&mut tally.used, context.trial.uses(session, block / 4) >> (block % 4 * LANES), own);
            }
        }
        visit(block, &tally);
    }
}

fn between_users(context: &Context, group: &Group, blocks: usize, outcome: usize) -> Option<Jackknife> {
    stratified_slope(blocks * LANES, |visit| {
        let mut strata = Vec::new();
        for (user, sessions) in group.by_user() {
            strata.clear();
            tally(context, sessions, |block, own| {
                strata.extend(
                    (0..LANES)
                        .map(|lane| (block * LANES + lane, own.stratum(outcome, lane)))
                        .take_while(|own| own.1.count > 0.0),
                );
            });
            visit(user, &strata);
        }
    })
}

/// What one pass over the users gives.
struct Passes {
    totals: Vec<Tally>,
    /// For each block, the sums of a [`Spread`] of its shares.
    spreads: Vec<[Lanes; 4]>,
    /// By outcome, each user's part in the slope.
    moments: [Vec<[f64; 2]>; 2],
}

#[multiversion::multiversion(targets("x86_64+avx512f+avx512bw+avx512dq+avx512vl", "x86_64+avx2"))]
fn pass_over_users(context: &Context, group: &Group) -> Passes {
    let mut totals: Vec<Tally> = Vec::new();
    // A few sessions at a time stay in the cache while their blocks are tallied.
    for sessions in group.parts.iter().flat_map(|part| part.chunks(64)) {
        tally(
            context,
            sessions,
            #[inline(always)]
            |block, own| {
                totals.resize(totals.len().max(block + 1), Tally::default());
                totals[block].add(own);
            },
        );
    }
    let shares: Vec<Lanes> =
        totals.iter().map(|total| std::array::from_fn(|lane| total.used[0][lane] / total.all[0][lane])).collect();
    let mut spreads = vec![[[0.0; LANES]; 4]; totals.len()];
    let mut moments = [COMPLETION, LENGTH].map(|_| Vec::with_capacity(group.users.len()));
    for (_, sessions) in group.by_user() {
        let mut sums = [[0.0; LANES]; 4];
        tally(
            context,
            sessions,
            #[inline(always)]
            |block, own| {
                let (mut spread, shares, sizes) = (spreads[block], shares[block], totals[block].all[0]);
                for lane in 0..LANES {
                    let count = own.all[0][lane];
                    let shift = (shares[lane] * count - own.used[0][lane]) / (sizes[lane] - count);
                    let (completion, length) =
                        (own.stratum(COMPLETION, lane).moments(), own.stratum(LENGTH, lane).moments());
                    spread[0][lane] += if count > 0.0 { 1.0 } else { 0.0 };
                    spread[1][lane] += shift;
                    spread[2][lane] += shift * shift;
                    spread[3][lane] += count * count;
                    sums[0][lane] += completion[0];
                    sums[1][lane] += completion[1];
                    sums[2][lane] += length[0];
                    sums[3][lane] += length[1];
                }
                spreads[block] = spread;
            },
        );
        let total =
            |lanes: &Lanes| (0..4).map(|at| (lanes[at] + lanes[at + 8]) + (lanes[at + 4] + lanes[at + 12])).sum();
        moments[COMPLETION].push([total(&sums[0]), total(&sums[1])]);
        moments[LENGTH].push([total(&sums[2]), total(&sums[3])]);
    }
    Passes { totals, spreads, moments }
}

pub(super) fn measure(context: &Context, group: &Group) -> (Vec<CycleUse>, SameCycles) {
    let Passes { totals, spreads, moments } = pass_over_users(context, group);
    let same_cycle = |outcome: usize, reach: f64| {
        let within =
            Jackknife::ratio(&group.users, &moments[outcome]).filter(|slope| slope.estimate.users >= ENOUGH_USERS);
        let within_user = within.is_some();
        let effect = within
            .or_else(|| between_users(context, group, totals.len(), outcome))?
            .estimate
            .effect(reach, context.confidence);
        let (estimate, verdict) = (effect.difference, Verdict::Untestable);
        Some(SameCycle {
            estimate,
            within_user,
            ci: effect.ci,
            p: effect.p,
            p_holm: None,
            users: effect.users,
            verdict,
        })
    };
    let (length, completion) = rayon::join(
        || same_cycle(LENGTH, f64::MAX),
        || context.has_accepts.then(|| same_cycle(COMPLETION, 1.0)).flatten(),
    );
    let cycle_use = |at: usize| {
        let (Stratum { count, treated, .. }, sums) =
            (totals.get(at / LANES)?.stratum(COMPLETION, at % LANES), spreads[at / LANES]);
        let [users, shifts, squared_shifts, squared_weights] = sums.map(|lanes| lanes[at % LANES]);
        let estimate = Spread { users: users as usize, shifts, squared_shifts, weight: count, squared_weights }
            .estimate(treated / count);
        let ci = estimate.interval(Scale::Share, context.confidence);
        (count > 0.0).then_some(CycleUse {
            cycle: at + 1,
            n: count as u64,
            used: treated as u64,
            share: estimate.value,
            ci,
        })
    };
    ((0..).map_while(cycle_use).collect(), SameCycles { length, completion })
}
