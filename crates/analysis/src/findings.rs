//! Picks the results that lead a report.

use crate::measures::{GroupResult, Kind, Measure};
use crate::{Analysis, Comparison, Factorial, Finding, Topic, Verdict, wording};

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
    family.truncate(if always { MOST } else { MOST / 2 });
    family.sort_by_key(|&(position, _)| position);
    family.into_iter().map(|(_, comparison)| comparison.into()).collect()
}

fn interactions(factorial: &Factorial, measure: &Measure) -> Vec<Finding> {
    let of_measure = factorial.interactions.iter().filter(|interaction| interaction.metric == measure.name);
    let notable = of_measure.filter(|interaction| measure.kind == Kind::Length || interaction.verdict.differs());
    let findings = notable.take(2).map(|interaction| Finding {
        topic: Topic::Interaction,
        verdict: Some(interaction.verdict),
        sentence: interaction.sentence.clone(),
    });
    findings.collect()
}

fn same_cycle_effects(analysis: &Analysis) -> Vec<Finding> {
    let with_verdict = |group| Some((group, GroupResult::same_cycle_verdict(group)?));
    let mut groups: Vec<(&GroupResult, Verdict)> = analysis.strategies.iter().filter_map(with_verdict).collect();
    let is_corrected = groups.len() > 1;
    if groups.len() > MOST {
        groups.sort_by_key(|(_, verdict)| !verdict.differs());
        groups.truncate(MOST / 2);
    }
    let finding = |(group, verdict)| {
        let sentence = wording::group::use_and_length(analysis, group, is_corrected)?;
        Some(Finding { topic: Topic::SameCycle, verdict: Some(verdict), sentence })
    };
    groups.into_iter().filter_map(finding).collect()
}

impl GroupResult {
    fn same_cycle_verdict(&self) -> Option<Verdict> {
        Some(self.same_cycle.length.as_ref()?.verdict)
    }
}

pub(crate) fn findings(analysis: &Analysis) -> Vec<Finding> {
    let mut findings = Vec::new();
    if let [only] = analysis.strategies.as_slice()
        && let Some(sentence) = wording::group::overview(analysis, only)
    {
        findings.push(Finding { topic: Topic::Overview, verdict: None, sentence });
    }
    // Main effects say more in fewer sentences, unless some groups are outside the design.
    let factorial = analysis.factorial.as_ref().filter(|design| {
        design.factors[0].levels.iter().map(|level| level.groups.len()).sum::<usize>() == analysis.strategies.len()
    });
    let comparisons: Vec<&Comparison> = match factorial {
        Some(design) => design.main_effects.iter().map(|effect| &effect.comparison).collect(),
        None => analysis.comparisons.iter().collect(),
    };
    for measure in &analysis.measures {
        let always = !matches!(measure.kind, Kind::Frequency | Kind::Completion | Kind::Time);
        let family = comparisons.iter().copied().filter(|comparison| comparison.metric == measure.name);
        findings.extend(clearest(family, always));
        if let Some(factorial) = factorial {
            findings.extend(interactions(factorial, measure));
        }
    }
    findings.extend(same_cycle_effects(analysis));
    findings
}
