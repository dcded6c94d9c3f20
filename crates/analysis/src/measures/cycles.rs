//! Measures taken cycle by cycle: how many used the focus, and what followed when they did.

use critlab_logs::Group;

use super::passes::{GroupTally, PooledSlope, pool_users, tally_group};
use super::tally::{LANES, Outcome};
use super::{Context, Measure};
use crate::Verdict;
use crate::stats::{Confidence, ENOUGH_USERS, Estimate, Interval, Jackknife, Scale, Spread, Stratum, holm};
use crate::verdict::SHARE_MARGIN;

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
    pub t: Option<f64>,
    pub df: f64,
    pub p: Option<f64>,
    /// Corrected over the groups.
    pub p_holm: Option<f64>,
    /// Those who weigh in the estimate.
    pub users: usize,
    pub verdict: Verdict,
}

#[derive(Clone, Debug, Default, PartialEq, serde::Serialize)]
pub struct SameCycles {
    /// In the cycles left, over the population.
    pub length: Option<SameCycle>,
    /// Over all sessions.
    pub completion: Option<SameCycle>,
}

#[derive(Default)]
pub(super) struct ByCycle {
    pub per_cycle: Vec<CycleUse>,
    pub same_cycle: SameCycles,
}

/// `None` unless enough users both used and did not use the focus at one cycle.
fn slope_within_users(parts: &[[f64; 2]]) -> Option<Estimate> {
    Some(Jackknife::ratio_apart(parts)?.estimate).filter(|slope| slope.users >= ENOUGH_USERS)
}

/// `None` if at no cycle was the focus both used and not used.
fn slope_between_users(pooled: &PooledSlope) -> Option<Estimate> {
    let [covariation, variation] = pooled.whole;
    let slope = covariation / variation;
    let mut spread = Spread::default();
    for &[lost_covariation, lost_variation] in pooled.lost.iter().filter(|[_, lost]| *lost > 0.0) {
        let remaining = variation - lost_variation;
        let shift = if remaining > 1e-9 { (slope * lost_variation - lost_covariation) / remaining } else { f64::NAN };
        spread.add(shift, lost_variation);
    }
    (variation > 0.0).then(|| spread.estimate(slope))
}

/// It has no verdict until it has been through [`judge`].
fn same_cycle(context: &Context, within: Option<Estimate>, pooled: &PooledSlope, reach: f64) -> Option<SameCycle> {
    let within_user = within.is_some();
    let effect = within.or_else(|| slope_between_users(pooled))?.effect(reach, context.confidence);
    let effect = if within_user { effect } else { effect.untested() };
    Some(SameCycle {
        estimate: effect.difference,
        within_user,
        ci: effect.ci,
        t: effect.t,
        df: effect.df,
        p: effect.p,
        p_holm: None,
        users: effect.users,
        verdict: Verdict::Untestable,
    })
}

/// `None` once no session gave feedback in the cycle.
fn use_in_cycle(context: &Context, tally: &GroupTally, cycle: usize) -> Option<CycleUse> {
    let block = (cycle - 1) / LANES;
    let lane = (cycle - 1) % LANES;
    let Stratum { count, treated, .. } = tally.totals.get(block)?.stratum(Outcome::Completion, lane);
    let estimate = tally.spreads[block].at(lane, count).estimate(treated / count);
    let ci = estimate.interval(Scale::Share, context.confidence);
    (count > 0.0).then_some(CycleUse { cycle, n: count as u64, used: treated as u64, share: estimate.value, ci })
}

pub(super) fn measure(context: &Context, group: &Group) -> ByCycle {
    if !(context.has_use && context.has_cycles) {
        return ByCycle::default();
    }
    let tally = tally_group(context, group);
    let within_completion = slope_within_users(&tally.completion_slope);
    let within_length = slope_within_users(&tally.length_slope);
    let needs_pooling = within_completion.is_none() || within_length.is_none();
    let [pooled_completion, pooled_length] =
        if needs_pooling { pool_users(context, group, &tally.totals) } else { Default::default() };
    let length = same_cycle(context, within_length, &pooled_length, f64::MAX);
    let completion = same_cycle(context, within_completion, &pooled_completion, 1.0).filter(|_| context.has_accepts);
    let per_cycle = (1..).map_while(|cycle| use_in_cycle(context, &tally, cycle)).collect();
    ByCycle { per_cycle, same_cycle: SameCycles { length, completion } }
}

impl SameCycle {
    fn judge(&mut self, p_holm: Option<f64>, margin: f64, confidence: Confidence) {
        self.p_holm = p_holm;
        self.verdict = Verdict::of(self.estimate, self.ci, p_holm, self.users, margin, confidence);
    }
}

/// Corrects each outcome's tests over the groups, which come with their mean lengths, and gives the verdicts.
pub(super) fn judge(groups: Vec<(&mut SameCycles, Option<f64>)>, confidence: Confidence) {
    let corrected = |pick: fn(&SameCycles) -> &Option<SameCycle>| {
        let tested = groups.iter().map(|(effects, _)| pick(effects).as_ref()?.p);
        holm(&tested.collect::<Vec<_>>())
    };
    let completion_p = corrected(|effects| &effects.completion);
    let length_p = corrected(|effects| &effects.length);
    for (position, (effects, mean_length)) in groups.into_iter().enumerate() {
        if let Some(completion) = &mut effects.completion {
            completion.judge(completion_p[position], SHARE_MARGIN, confidence);
        }
        if let (Some(length), Some(mean_length)) = (&mut effects.length, mean_length) {
            length.judge(length_p[position], Measure::length().margin(mean_length, None), confidence);
            let completion = effects.completion.as_ref().filter(|completion| completion.within_user);
            let shown = completion.and_then(|effect| effect.verdict.shown_difference(effect.estimate, effect.users));
            length.verdict = length.verdict.given_completion(shown);
        }
    }
}
