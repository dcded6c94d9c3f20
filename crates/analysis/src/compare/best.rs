//! Which group is best, by how much over the runner-up, and how sure that is.
//!
//! The best of many is partly the luckiest. So it counts as the best only if it beats every other group, by two-sided
//! tests that are corrected together.

use foldhash::HashMap;
use rayon::prelude::*;

use super::{Comparison, compare_pairs, judge};
use crate::Verdict;
use crate::measures::{Context, Estimates, Kind, Measure, MeasureEstimates};
use crate::stats::ENOUGH_USERS;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Certainty {
    /// It beats every other group.
    Clear,
    /// Its sessions are the shortest, but fewer were finished than in some other group.
    Mixed,
    /// Some other group could be as good.
    Unclear,
    Untestable,
}

/// The group with the lowest length or time, or the highest value of any other measure.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Best {
    pub metric: String,
    pub group: String,
    pub runner_up: String,
    /// These two are as observed.
    pub mean: f64,
    pub runner_up_mean: f64,
    /// `a` is the runner-up and `b` the best.
    pub comparison: Comparison,
    pub certainty: Certainty,
    /// The groups that it is not shown to beat, from the best down.
    pub contenders: Vec<String>,
    /// The groups that it finished fewer sessions than.
    pub finished_more: Vec<String>,
    /// How many it was picked from. Groups with too few users for a test are passed over, if two others are left.
    pub groups: usize,
    pub sentence: String,
}

/// From the best down.
fn ranking(estimates: &MeasureEstimates) -> Vec<usize> {
    let measured =
        estimates.groups.iter().enumerate().filter_map(|(group, measured)| Some((group, measured.as_ref()?)));
    let mut ranked: Vec<_> = measured.clone().filter(|(_, measured)| measured.observed.users >= ENOUGH_USERS).collect();
    if ranked.len() < 2 {
        ranked = measured.collect();
    }
    let sign = if estimates.measure.is_cost() { 1.0 } else { -1.0 };
    ranked
        .sort_by(|(_, a), (_, b)| (sign * a.jackknife.estimate.value).total_cmp(&(sign * b.jackknife.estimate.value)));
    ranked.into_iter().map(|(group, _)| group).collect()
}

/// Keeps a lead from looking surer here than in the table of comparisons.
fn hold_to_table(against_best: &mut [Comparison], table: &[Comparison]) {
    let Some(Comparison { b: best, metric, .. }) = against_best.first().cloned() else { return };
    let mut corrected = HashMap::default();
    for row in table.iter().filter(|row| row.metric == metric && (row.a == best || row.b == best)) {
        corrected.insert(if row.a == best { &row.b } else { &row.a }, row.p_holm);
    }
    for comparison in against_best {
        comparison.least_p = corrected.get(&comparison.a).copied().flatten().unwrap_or(0.0);
    }
}

fn best_in(
    context: &Context,
    estimates: &Estimates,
    measured: &MeasureEstimates,
    table: &[Comparison],
) -> Option<Best> {
    let ranking = ranking(measured);
    let (&best, others) = ranking.split_first()?;
    let pairs: Vec<[usize; 2]> = others.iter().map(|&other| [other, best]).collect();
    let against_best = |measured| {
        let mut comparisons = compare_pairs(context, measured, &estimates.adjusted_for, &pairs);
        hold_to_table(&mut comparisons, table);
        comparisons
    };
    let mut comparisons = against_best(measured);
    if let Some(completion) = estimates.named(Measure::COMPLETION).filter(|_| measured.measure.is_duration()) {
        comparisons.extend(against_best(completion));
    }
    judge(&mut comparisons, &estimates.measures(), context.confidence);
    comparisons.truncate(pairs.len());

    let rivals = |holds: fn(Verdict) -> bool| -> Vec<String> {
        comparisons
            .iter()
            .filter(|comparison| holds(comparison.verdict))
            .map(|comparison| comparison.a.clone())
            .collect()
    };
    let contenders = rivals(|verdict| !verdict.differs());
    let finished_more = rivals(|verdict| verdict == Verdict::Mixed);
    let comparison = comparisons.into_iter().next()?;
    let certainty = if comparison.verdict == Verdict::Untestable {
        Certainty::Untestable
    } else if !finished_more.is_empty() {
        Certainty::Mixed
    } else if contenders.is_empty() {
        Certainty::Clear
    } else {
        Certainty::Unclear
    };
    Some(Best {
        metric: comparison.metric.clone(),
        group: comparison.b.clone(),
        runner_up: comparison.a.clone(),
        mean: comparison.mean_b,
        runner_up_mean: comparison.mean_a,
        comparison,
        certainty,
        contenders,
        finished_more,
        groups: ranking.len(),
        sentence: String::new(),
    })
}

/// One for each measure but frequency, of which neither more nor less is better. `table` is the judged comparisons.
pub(crate) fn best_groups(context: &Context, estimates: &Estimates, table: &[Comparison]) -> Vec<Best> {
    let measures = estimates.all().par_iter().filter(|measured| measured.measure.kind != Kind::Frequency);
    measures.filter_map(|measured| best_in(context, estimates, measured, table)).collect()
}
