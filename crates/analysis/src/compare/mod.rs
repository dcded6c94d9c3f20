//! Differences between pairs of groups, each tested with the user as the unit.

mod comparison;

use critlab_logs::{Coded, Group};
use critlab_tables::{Problem, Result, quoted_list, same_name};
use rayon::prelude::*;

pub use comparison::Comparison;
pub(crate) use comparison::judge;

use crate::measures::{Context, Estimates, Kind, MeasureEstimates, Measured};
use crate::stats::{Effect, Scale, Stratum, stratified_slope};

/// With more groups than this, each is compared with the baseline only.
const MOST_GROUPS_PAIRED: usize = 8;

fn find_baseline(groups: &[Group], name: &str) -> Result<usize> {
    let exactly = groups.iter().position(|group| group.name == name);
    let found = exactly.or_else(|| groups.iter().position(|group| same_name(&group.name, name)));
    found.ok_or_else(|| {
        let names = quoted_list(groups.iter().map(|group| &group.name));
        Problem::new(format!("the baseline `{name}` is not one of the groups, which are {names}")).into()
    })
}

fn pairs(groups: &[Group], baseline: Option<&str>) -> Result<Vec<[usize; 2]>> {
    let baseline = match baseline {
        Some(name) => Some(find_baseline(groups, name)?),
        None => (groups.len() > MOST_GROUPS_PAIRED).then_some(0),
    };
    Ok(match baseline {
        Some(a) => (0..groups.len()).filter(|&b| b != a).map(|b| [a, b]).collect(),
        None => (0..groups.len()).flat_map(|a| (a + 1..groups.len()).map(move |b| [a, b])).collect(),
    })
}

/// The slope of length on being in the second group, with a fixed effect for each target.
fn adjusted_for_task(context: &Context, pair: [&Group; 2], targets: &Coded) -> Option<Effect> {
    let mut users = std::collections::BTreeMap::<u32, std::collections::BTreeMap<usize, Stratum>>::new();
    for (group, treated) in pair.into_iter().zip([0.0, 1.0]) {
        for session in group.sessions().filter(|session| targets.of(session) != 0) {
            if let Some(length) = context.length(session) {
                let sums = Stratum { count: 1.0, treated, outcome: length, treated_outcome: treated * length };
                let strata = users.entry(group.users[session.member as usize]).or_default();
                strata.entry(targets.of(session)).or_default().add(&sums, 1.0);
            }
        }
    }
    let slope = stratified_slope(targets.texts.len(), |visit| {
        for (&user, strata) in &users {
            visit(user, &strata.clone().into_iter().collect::<Vec<_>>());
        }
    });
    Some(slope?.estimate.effect(f64::MAX, context.confidence))
}

fn compare_pair(
    context: &Context,
    estimates: &MeasureEstimates,
    [a, b]: [usize; 2],
    targets: Option<&Coded>,
) -> Option<Comparison> {
    let groups = &context.trial.groups;
    let first = estimates.groups[a].as_ref()?;
    let second = estimates.groups[b].as_ref()?;
    let sides = [(groups[a].name.as_str(), &first.jackknife), (groups[b].name.as_str(), &second.jackknife)];
    let sd = Measured::pooled_sd([first, second]);
    let mut comparison = Comparison::new(&estimates.measure, sides, sd, context.confidence);
    if let (Some(targets), Kind::Length) = (targets, estimates.measure.kind) {
        comparison.task_adjusted = adjusted_for_task(context, [&groups[a], &groups[b]], targets);
    }
    if let Scale::Within(low, high) = first.scale {
        comparison.effect.ci = comparison.effect.ci.map(|ci| ci.map(|bound| bound.clamp(low - high, high - low)));
    }
    Some(comparison)
}

pub(crate) fn compare(
    context: &Context,
    estimates: &Estimates,
    targets: Option<&Coded>,
    baseline: Option<&str>,
) -> Result<Vec<Comparison>> {
    let pairs = pairs(&context.trial.groups, baseline)?;
    let mut comparisons: Vec<Comparison> = estimates
        .all()
        .par_iter()
        .flat_map(|estimates| pairs.par_iter().filter_map(|&pair| compare_pair(context, estimates, pair, targets)))
        .collect();
    judge(&mut comparisons, &estimates.measures(), context.confidence);
    Ok(comparisons)
}
