//! Picks the results that lead a report.

use crate::measures::{GroupResult, Kind, Population};
use crate::sentence::{self, interval_name};
use crate::words::{Style, counted};
use crate::{Analysis, Comparison, Verdict, focus_words};

/// The most findings on one topic.
const MOST: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Topic {
    Overview,
    Comparison,
    Interaction,
    SameCycle,
    Calibration,
}

#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Finding {
    pub topic: Topic,
    pub verdict: Option<Verdict>,
    pub sentence: String,
}

impl From<&Comparison> for Finding {
    fn from(comparison: &Comparison) -> Self {
        Self { topic: Topic::Comparison, verdict: Some(comparison.verdict), sentence: comparison.sentence.clone() }
    }
}

fn overview(analysis: &Analysis, group: &GroupResult) -> Option<Finding> {
    let (length, cycles) = (group.length?, Style::Decimals(2));
    let ci = length.ci.map(|[low, high]| {
        format!("{} {} to {}; ", interval_name(analysis.confidence), cycles.write(low), cycles.write(high))
    });
    let which = if analysis.population == Population::Accepted { "Accepted sessions" } else { "Sessions" };
    let completion = group.completion.map(|share| {
        format!(", and {} of all {} were accepted", Style::Percent(1).write(share), counted(group.sessions, "session"))
    });
    let frequency = group.frequency.map(|own| {
        format!(
            " In the average session, {} made up {} of the feedback.",
            focus_words(&analysis.focus),
            Style::Percent(1).write(own.mean)
        )
    });
    let (ci, completion, frequency) =
        (ci.unwrap_or_default(), completion.unwrap_or_default(), frequency.unwrap_or_default());
    let sentence = format!(
        "{which} lasted {} cycles on average ({ci}median {}){completion}.{frequency}",
        cycles.write(length.mean),
        length.median
    );
    Some(Finding { topic: Topic::Overview, verdict: None, sentence })
}

/// The clearest few. Unless `always`, only those that found a difference.
pub fn clearest<'a>(family: impl Iterator<Item = &'a Comparison>, always: bool) -> Vec<Finding> {
    let mut family: Vec<(usize, &Comparison)> =
        family.filter(|own| always || own.verdict.differs()).enumerate().collect();
    let size = |own: &Comparison| {
        (own.verdict.differs(), own.effect_size.or(own.relative.map(|relative| relative.estimate)).unwrap_or(0.0).abs())
    };
    family.sort_by(|(_, a), (_, b)| size(b).0.cmp(&size(a).0).then(size(b).1.total_cmp(&size(a).1)));
    family.truncate(if always { MOST } else { MOST / 2 });
    family.sort_by_key(|&(position, _)| position);
    family.into_iter().map(|(_, own)| own.into()).collect()
}

pub(crate) fn findings(analysis: &Analysis) -> Vec<Finding> {
    let mut findings = Vec::new();
    if let [only] = analysis.strategies.as_slice() {
        findings.extend(overview(analysis, only));
    }
    // Main effects say more in fewer sentences, unless some groups are outside the design.
    let covers = |levels: &[crate::Level]| {
        levels.iter().map(|level| level.groups.len()).sum::<usize>() == analysis.strategies.len()
    };
    let factorial = analysis.factorial.as_ref().filter(|design| covers(&design.factors[0].levels));
    let comparisons: Vec<&Comparison> = match factorial {
        Some(design) => design.main_effects.iter().map(|effect| &effect.comparison).collect(),
        None => analysis.comparisons.iter().collect(),
    };
    for measure in &analysis.measures {
        let always = !matches!(measure.kind, Kind::Frequency | Kind::Completion | Kind::Time);
        findings.extend(clearest(comparisons.iter().copied().filter(|own| own.metric == measure.name), always));
        let interactions = factorial.iter().flat_map(|design| &design.interactions);
        let notable = interactions
            .filter(|own| own.metric == measure.name && (measure.kind == Kind::Length || own.verdict.differs()));
        findings.extend(notable.take(2).map(|own| Finding {
            topic: Topic::Interaction,
            verdict: Some(own.verdict),
            sentence: own.sentence.clone(),
        }));
    }
    let mut groups: Vec<(&GroupResult, Verdict)> = analysis
        .strategies
        .iter()
        .filter_map(|group| Some((group, group.same_cycle.length.as_ref()?.verdict)))
        .collect();
    let (several, is_corrected) = (analysis.strategies.len() > 1, groups.len() > 1);
    if groups.len() > MOST {
        groups.sort_by_key(|(_, verdict)| !verdict.differs());
        groups.truncate(MOST / 2);
    }
    for (group, verdict) in groups {
        let setting = if several { format!("with {}, ", group.name) } else { String::new() };
        let sentence =
            sentence::use_and_length(group, &focus_words(&analysis.focus), &setting, is_corrected, analysis.confidence);
        findings.extend(sentence.map(|sentence| Finding { topic: Topic::SameCycle, verdict: Some(verdict), sentence }));
    }
    findings
}
