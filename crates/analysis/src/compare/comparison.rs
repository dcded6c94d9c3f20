//! One difference between two groups, and the correction and verdicts for a set of them.

use foldhash::HashMap;

use crate::Verdict;
use crate::measures::{Kind, Measure};
use crate::stats::{Confidence, Effect, Jackknife, Relative, holm};

/// `b` against `a` in one measure.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Comparison {
    pub a: String,
    pub b: String,
    pub metric: String,
    pub mean_a: f64,
    pub mean_b: f64,
    /// `b - a`.
    #[serde(flatten)]
    pub effect: Effect,
    pub p_holm: Option<f64>,
    /// Over the mean of `a`.
    pub relative: Option<Relative>,
    /// Cohen's h for a share of sessions, and otherwise Cohen's d, by the spread of sessions.
    pub effect_size: Option<f64>,
    /// The difference in length between sessions with the same target.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub task_adjusted: Option<Effect>,
    pub verdict: Verdict,
    pub sentence: String,
    /// Whether its p-value is one of several that were corrected together.
    #[serde(skip)]
    pub(crate) is_corrected: bool,
    /// For a length or a time, the same pair's completion.
    #[serde(skip)]
    pub(crate) completion: Option<Completion>,
    #[serde(skip)]
    margin: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Completion {
    pub mean_a: f64,
    pub mean_b: f64,
    pub effect: Effect,
}

impl Comparison {
    /// Each side is a name and its mean. There is no verdict until it has been through [`crate::conclude`].
    pub fn new(measure: &Measure, sides: [(&str, &Jackknife); 2], sd: Option<f64>, confidence: Confidence) -> Self {
        let [(name_a, a), (name_b, b)] = sides;
        let difference = b.difference(a);
        let [mean_a, mean_b] = [a, b].map(|side| side.estimate.value);
        let arcsine = |share: f64| 2.0 * share.sqrt().asin();
        Self {
            a: name_a.into(),
            b: name_b.into(),
            metric: measure.name.clone(),
            mean_a,
            mean_b,
            effect: difference.effect(if measure.is_share() { 1.0 } else { f64::MAX }, confidence),
            p_holm: None,
            relative: difference.relative(a, b, confidence),
            effect_size: match measure.kind {
                Kind::Completion | Kind::TwoValued => Some(arcsine(mean_b) - arcsine(mean_a)),
                _ => sd.map(|sd| (mean_b - mean_a) / sd),
            },
            task_adjusted: None,
            verdict: Verdict::Untestable,
            sentence: String::new(),
            is_corrected: false,
            completion: None,
            margin: measure.margin(mean_a, sd),
        }
    }

    pub fn is_of_pair(&self, other: &Self) -> bool {
        self.a == other.a && self.b == other.b
    }

    fn pair(&self) -> [String; 2] {
        [self.a.clone(), self.b.clone()]
    }
}

/// Applies Holm's correction within each measure, and gives the verdicts.
pub(crate) fn judge(comparisons: &mut [Comparison], measures: &[Measure], confidence: Confidence) {
    let mut completions = HashMap::default();
    for comparison in comparisons.iter().filter(|comparison| comparison.metric == Measure::COMPLETION) {
        let &Comparison { mean_a, mean_b, effect, .. } = comparison;
        completions.insert(comparison.pair(), Completion { mean_a, mean_b, effect });
    }
    for measure in measures {
        let mut family: Vec<&mut Comparison> =
            comparisons.iter_mut().filter(|comparison| comparison.metric == measure.name).collect();
        let corrected = holm(&family.iter().map(|comparison| comparison.effect.p).collect::<Vec<_>>());
        let is_corrected = corrected.iter().flatten().count() > 1;
        for (comparison, p_holm) in family.iter_mut().zip(corrected) {
            if measure.is_duration() {
                comparison.completion = completions.get(&comparison.pair()).copied();
            }
            let Effect { difference, ci, users, .. } = comparison.effect;
            let completion = comparison.completion.map(|Completion { effect, .. }| (effect.difference, effect.p));
            comparison.p_holm = p_holm;
            comparison.is_corrected = is_corrected;
            comparison.verdict = Verdict::of(difference, ci, p_holm, users, comparison.margin, confidence)
                .given_completion(completion, confidence);
        }
    }
}
