//! Measures taken cycle by cycle: how many used the focus, and what followed when they did.

use super::Context;
use crate::Verdict;
use crate::stats::{ENOUGH_USERS, Interval, Jackknife, Scale, Spread, Stratum, stratified_slope};
use crate::trial::{Group, Session};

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

/// For the sessions that gave feedback in a cycle, and those that used the focus in it: by outcome,
/// their number and the outcome's sum. Within a cycle, length differs from the cycles left by a constant.
#[derive(Clone, Copy, Debug, Default)]
struct Tally {
    all: [f64; 4],
    used: [f64; 4],
}

impl Tally {
    #[inline(always)]
    fn stratum(&self, outcome: usize) -> Stratum {
        let (count, sum) = (2 * outcome, 2 * outcome + 1);
        Stratum {
            count: self.all[count],
            treated: self.used[count],
            outcome: self.all[sum],
            treated_outcome: self.used[sum],
        }
    }
}

#[inline(always)]
fn add(sum: &mut [f64; 4], more: [f64; 4]) {
    *sum = std::array::from_fn(|at| sum[at] + more[at]);
}

#[inline(always)]
fn tally(context: &Context, sessions: &[Session], cycles: &mut Vec<Tally>) {
    cycles.clear();
    cycles.resize(sessions.iter().map(Session::feedback).max().unwrap_or(0).into(), Tally::default());
    for session in sessions.iter().filter(|session| session.feedback() > 0) {
        let (length, counts) = context.length(session);
        let own = [1.0, f64::from(session.is_accepted()), f64::from(counts), f64::from(counts) * length];
        add(&mut cycles[usize::from(session.feedback()) - 1].all, own);
        context.trial.each_use(session, |cycle| add(&mut cycles[cycle].used, own));
    }
    let mut later = [0.0; 4];
    for cycle in cycles.iter_mut().rev() {
        add(&mut later, cycle.all);
        cycle.all = later;
    }
}

fn between_users(context: &Context, group: &Group, cycles: usize, outcome: usize) -> Option<Jackknife> {
    stratified_slope(cycles, |visit| {
        let (mut own, mut strata) = (Vec::new(), Vec::new());
        for (user, sessions) in group.by_user() {
            tally(context, sessions, &mut own);
            strata.clear();
            strata.extend(own.iter().map(|cycle| cycle.stratum(outcome)).enumerate());
            visit(user, &strata);
        }
    })
}

pub(super) fn measure(context: &Context, group: &Group) -> (Vec<CycleUse>, SameCycles) {
    let (mut totals, mut own) = (Vec::new(), Vec::new());
    tally(context, &group.sessions, &mut totals);
    let shares: Vec<[f64; 2]> = totals.iter().map(|cycle| [cycle.used[0] / cycle.all[0], cycle.all[0]]).collect();
    let mut spreads = vec![Spread::default(); totals.len()];
    let mut moments = [COMPLETION, LENGTH].map(|_| Vec::with_capacity(group.users.len()));
    for (_, sessions) in group.by_user() {
        tally(context, sessions, &mut own);
        let mut sums = [[0.0; 2]; 2];
        for ((cycle, spread), [share, size]) in own.iter().zip(&mut spreads).zip(&shares) {
            spread.add((share * cycle.all[0] - cycle.used[0]) / (size - cycle.all[0]), cycle.all[0]);
            for (outcome, sum) in sums.iter_mut().enumerate() {
                let more = cycle.stratum(outcome).moments();
                *sum = [sum[0] + more[0], sum[1] + more[1]];
            }
        }
        moments.iter_mut().zip(sums).for_each(|(all, own)| all.push(own));
    }
    let same_cycle = |outcome: usize, reach: f64| {
        let within =
            Jackknife::ratio(&group.users, &moments[outcome]).filter(|slope| slope.estimate.users >= ENOUGH_USERS);
        let within_user = within.is_some();
        let effect =
            within.or_else(|| between_users(context, group, totals.len(), outcome))?.effect(reach, context.confidence);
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
    let cycle_use = |(at, total): (usize, &Tally)| {
        let share = shares[at][0];
        let ci = spreads[at].estimate(share).interval(Scale::Share, context.confidence);
        CycleUse { cycle: at + 1, n: total.all[0] as u64, used: total.used[0] as u64, share, ci }
    };
    (totals.iter().enumerate().map(cycle_use).collect(), SameCycles { length, completion })
}
