//! Picks the results that lead a report.

use crate::measures::{GroupResult, Kind, Measure};
use crate::{Analysis, Best, Certainty, Comparison, Factorial, Finding, Topic, Verdict, wording};

/// The most findings on one topic.
const MOST: usize = 4;

fn size(comparison: &Comparison) -> f64 {
    comparison.effect_size.or(comparison.relative.map(|relative| relative.estimate)).unwrap_or(0.0).abs()
}

/// The clearest few, in their first order. Unless `always`, only those that found a difference.
pub fn clearest<'a>(family: impl Iterator<Item = &'a Comparison>, always: bool) -> Vec<Finding> {
    let mut family: Vec<(usize, &Comparison)> =
        family.filter(|comparison| always || comparison.verdict.differs()).enumerate().collect();
    family.sort_by(|(_, a), (_, b)| b.verdict.differs().cmp(&a.verdict.differs()).then(size(b).total_cmp(&size(a))));
    let most = if always { MOST } else { MOST / 2 };
    // One group that went the other way matters more than one more that went the same way.
    let is_lower = |comparison: &Comparison| comparison.effect.difference < 0.0;
    let other_way = family.iter().position(|(_, comparison)| {
        let (_, first) = family[0];
        comparison.verdict.differs() && is_lower(comparison) != is_lower(first)
    });
    if let Some(position) = other_way.filter(|&position| position >= most) {
        family.swap(most - 1, position);
    }
    family.truncate(most);
    family.sort_by_key(|&(position, _)| position);
    family.into_iter().map(|(_, comparison)| comparison.into()).collect()
}

fn interactions(factorial: &Factorial, measure: &Measure) -> Vec<Finding> {
    let of_measure = factorial.interactions.iter().filter(|interaction| interaction.metric == measure.name);
    let notable = of_measure.filter(|interaction| measure.kind == Kind::Length || interaction.verdict.differs());
    let findings = notable.take(2).map(|interaction| {
        Finding::new(Topic::Interaction, &interaction.metric, interaction.verdict, &interaction.sentence)
    });
    findings.collect()
}

fn same_cycle_effects(analysis: &Analysis) -> Vec<Finding> {
    let mut groups: Vec<(&GroupResult, Verdict)> = analysis
        .strategies
        .iter()
        .filter_map(|group| Some((group, group.same_cycle.length.as_ref()?.verdict)))
        .collect();
    let is_corrected = groups.len() > 1;
    if groups.len() > MOST {
        groups.sort_by_key(|(_, verdict)| !verdict.differs());
        groups.truncate(MOST / 2);
    }
    let finding = |(group, verdict)| {
        let sentence = wording::group::use_and_length(analysis, group, is_corrected)?;
        Some(Finding { topic: Topic::SameCycle, metric: None, verdict: Some(verdict), sentence })
    };
    groups.into_iter().filter_map(finding).collect()
}

/// Of two groups, their comparison says it all.
fn best_groups(analysis: &Analysis) -> Vec<Finding> {
    let is_notable = |best: &&Best| {
        let is_asked_for = analysis.measure(&best.metric).is_extra() && best.certainty == Certainty::Clear;
        best.groups > 2 && (best.metric == Measure::LENGTH || is_asked_for)
    };
    let finding = |best: &Best| Finding::new(Topic::Best, &best.metric, best.comparison.verdict, &best.sentence);
    analysis.best.iter().filter(is_notable).map(finding).collect()
}

/// For each moderator, the dependences that were found, or else its test on length.
fn moderations(analysis: &Analysis) -> Vec<Finding> {
    let mut findings = Vec::new();
    for tests in analysis.moderators.chunk_by(|a, b| a.moderator == b.moderator) {
        let mut notable: Vec<_> = tests.iter().filter(|test| test.verdict.differs()).take(MOST).collect();
        if notable.is_empty() {
            notable.push(&tests[0]);
        }
        findings.extend(
            notable.iter().map(|test| Finding::new(Topic::Moderator, &test.metric, test.verdict, &test.sentence)),
        );
    }
    findings
}

pub(crate) fn findings(analysis: &Analysis) -> Vec<Finding> {
    let mut findings = best_groups(analysis);
    if let [only] = analysis.strategies.as_slice()
        && let Some(sentence) = wording::group::overview(analysis, only)
    {
        findings.push(Finding { topic: Topic::Overview, metric: None, verdict: None, sentence });
    }
    // Main effects say more in fewer sentences, unless some groups are outside the design.
    let factorial = analysis.factorial.as_ref().filter(|design| {
        design.factors[0].levels.iter().map(|level| level.groups.len()).sum::<usize>() == analysis.strategies.len()
    });
    let comparisons: Vec<&Comparison> = match factorial {
        Some(design) => design.main_effects.iter().map(|effect| &effect.comparison).collect(),
        None => analysis.comparisons.iter().chain(&analysis.time_comparisons).collect(),
    };
    for measure in &analysis.measures {
        let always = !matches!(measure.kind, Kind::Frequency | Kind::Completion | Kind::Time);
        let family = comparisons.iter().copied().filter(|comparison| comparison.metric == measure.name);
        let mut chosen = clearest(family.clone(), always);
        if chosen.is_empty() && measure.kind == Kind::Time {
            chosen = clearest(family, true).into_iter().take(1).collect();
        }
        findings.extend(chosen);
        if let Some(factorial) = factorial {
            findings.extend(interactions(factorial, measure));
        }
    }
    findings.extend(analysis.why.findings(&analysis.labels, analysis.confidence));
    findings.extend(moderations(analysis));
    findings.extend(same_cycle_effects(analysis));
    findings
}
