//! Differences between pairs of groups, each tested with the user as the unit.

mod best;
mod comparison;
mod dependence;
mod moderation;
mod pair_regression;
mod pairs;
mod task;

use rayon::prelude::*;

pub(crate) use best::best_groups;
pub use best::{Best, Certainty};
pub use comparison::Comparison;
pub(crate) use comparison::judge;
pub use dependence::EffectAt;
pub use moderation::Moderation;
pub(crate) use moderation::moderate;
pub(crate) use pairs::{Baseline, Choice, MOST_GROUPS_PAIRED, pairs};
pub(crate) use task::adjust_for_task;

use crate::measures::{Context, Estimates, MeasureEstimates, Measured};
use crate::stats::Scale;

/// One measure's comparisons, not yet judged. A pair is left out if a side has no value.
fn compare_pairs(
    context: &Context,
    estimates: &MeasureEstimates,
    adjusted_for: &[String],
    pairs: &[[usize; 2]],
) -> Vec<Comparison> {
    let groups = &context.trial.groups;
    let is_in_every_pair = |group: &usize| pairs.iter().all(|pair| pair.contains(group));
    let hub = pairs.get(MOST_GROUPS_PAIRED).and_then(|pair| pair.iter().copied().find(is_in_every_pair));
    let hub_mean = hub.and_then(|hub| Some(estimates.groups[hub].as_ref()?.jackknife.for_many()));
    let compare = |&[a, b]: &[usize; 2]| {
        let first = estimates.groups[a].as_ref()?;
        let second = estimates.groups[b].as_ref()?;
        let sides = [(a, first), (b, second)].map(|(group, measured)| {
            let mean = hub_mean.as_ref().filter(|_| hub == Some(group)).unwrap_or(&measured.jackknife);
            (groups[group].name.as_str(), mean)
        });
        let sd = Measured::pooled_sd([first, second]);
        let mut comparison = Comparison::new(&estimates.measure, sides, sd, context.confidence)
            .beside_observed([first.observed.value, second.observed.value], adjusted_for);
        if let Scale::Within(low, high) = first.scale {
            let reach = (high - low).max(comparison.effect.difference.abs());
            comparison.effect.ci = comparison.effect.ci.map(|ci| ci.map(|bound| bound.clamp(-reach, reach)));
        }
        Some(comparison)
    };
    pairs.par_iter().filter_map(compare).collect()
}

pub(crate) fn compare(context: &Context, estimates: &Estimates, pairs: &[[usize; 2]]) -> Vec<Comparison> {
    let of_measure = |measure| compare_pairs(context, measure, &estimates.adjusted_for, pairs);
    let mut comparisons: Vec<Comparison> = estimates.all().par_iter().flat_map_iter(of_measure).collect();
    judge(&mut comparisons, &estimates.measures(), context.confidence);
    comparisons
}
