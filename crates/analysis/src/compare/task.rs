//! The difference in length between sessions with the same target.

use critlab_logs::Coded;
use foldhash::HashMap;
use rayon::prelude::*;

use super::Comparison;
use super::pair_regression::PairRegression;
use crate::adjust::{Adjustment, Unit};
use crate::measures::{Context, Definition};
use crate::stats::Estimate;

/// Each pair has a regression of its own. They are left out if together they would read every session more often than
/// this, as when hundreds of small groups are set against a huge one.
const MOST_READINGS: usize = 16;

/// Adds `task_adjusted` to the comparisons of the measure that `definition` gives.
pub(crate) fn adjust_for_task(
    context: &Context,
    definition: &Definition,
    adjustment: &Adjustment,
    targets: &Coded,
    comparisons: &mut [Comparison],
) {
    let groups = &context.trial.groups;
    let positions: HashMap<&str, usize> = groups.iter().map(|group| group.name.as_str()).zip(0..).collect();
    let pair_of = |comparison: &Comparison| [&comparison.a, &comparison.b].map(|name| positions[name.as_str()]);
    let of_measure: Vec<&mut Comparison> =
        comparisons.iter_mut().filter(|comparison| comparison.metric == definition.measure.name).collect();
    let to_read: usize =
        of_measure.iter().flat_map(|comparison| pair_of(comparison)).map(|group| groups[group].size()).sum();
    if to_read > (MOST_READINGS * groups.iter().map(|group| group.size()).sum::<usize>()).max(1 << 22) {
        return;
    }
    let target_of = |unit: &Unit| Some(targets.of(unit.session)).filter(|&target| target != 0);
    of_measure.into_par_iter().for_each(|comparison| {
        let regression = PairRegression { context, definition, adjustment, pair: pair_of(comparison) };
        let slope = regression.slopes(1, target_of, |_, is_b, row| row.push(is_b)).pop().flatten();
        comparison.task_adjusted = slope.map(|slope| {
            let users = slope.estimate.users.min(comparison.effect.users);
            Estimate { users, ..slope.estimate }.effect(f64::MAX, context.confidence)
        });
    });
}
