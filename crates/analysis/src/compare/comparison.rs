//! One difference between two groups, and the correction and verdicts for a set of them.

use foldhash::HashMap;

use crate::Verdict;
use crate::measures::{Corrected, Kind, Measure, correct_by_family};
use crate::stats::{Confidence, Effect, Jackknife, Relative};
use crate::verdict::SHARE_MARGIN;

/// `b` against `a` in one measure.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Comparison {
    pub a: String,
    pub b: String,
    pub metric: String,
    /// These two are as observed.
    pub mean_a: f64,
    pub mean_b: f64,
    /// What the difference, and all that follows, allows for: `order`, and covariates.
    pub adjusted_for: Vec<String>,
    /// The difference cannot be told apart from these. It is then the observed one, and has no test.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub confounded_with: Vec<String>,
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
    /// Its corrected p is no lower than this.
    #[serde(skip)]
    pub(super) least_p: f64,
    #[serde(skip)]
    margin: f64,
    #[serde(skip)]
    is_confounded: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Completion {
    pub mean_a: f64,
    pub mean_b: f64,
    pub effect: Effect,
    /// The difference, if the evidence shows one.
    shown: Option<f64>,
}

impl Completion {
    /// Whether the side with the shorter sessions may have finished fewer of them, by enough to matter.
    pub fn allows_a_loss(&self, difference_in_length: f64) -> bool {
        let Some([low, high]) = self.effect.ci else { return false };
        if difference_in_length < 0.0 { low < -SHARE_MARGIN } else { high > SHARE_MARGIN }
    }
}

impl Comparison {
    /// Each side is a name and its mean. There is no verdict until it has been through [`crate::conclude`].
    pub fn new(measure: &Measure, sides: [(&str, &Jackknife); 2], sd: Option<f64>, confidence: Confidence) -> Self {
        let [(name_a, a), (name_b, b)] = sides;
        let contrast = b.last_minus(a);
        let difference = contrast.estimate;
        let [mean_a, mean_b] = [a, b].map(|side| side.estimate.value);
        let arcsine = |share: f64| 2.0 * share.clamp(0.0, 1.0).sqrt().asin();
        Self {
            a: name_a.into(),
            b: name_b.into(),
            metric: measure.name.clone(),
            mean_a,
            mean_b,
            adjusted_for: Vec::new(),
            confounded_with: Vec::new(),
            effect: difference.effect(if measure.is_share() { 1.0 } else { f64::MAX }, confidence),
            p_holm: None,
            relative: difference.relative(a, b, confidence),
            effect_size: match measure.kind {
                Kind::Completion | Kind::TwoValued => Some(arcsine(mean_b) - arcsine(mean_a)),
                Kind::Time => sd.map(|sd_of_logs| (mean_b / mean_a).ln() / sd_of_logs),
                _ => sd.map(|sd| (mean_b - mean_a) / sd),
            },
            task_adjusted: None,
            verdict: Verdict::Untestable,
            sentence: String::new(),
            is_corrected: false,
            completion: None,
            least_p: 0.0,
            is_confounded: contrast.is_confounded(),
            margin: measure.margin(mean_a, sd),
        }
    }

    /// For one that was made from means adjusted for `adjustments`: puts the observed means back.
    pub(crate) fn beside_observed(mut self, [mean_a, mean_b]: [f64; 2], adjustments: &[String]) -> Self {
        self.mean_a = mean_a;
        self.mean_b = mean_b;
        if self.is_confounded {
            self.confounded_with = adjustments.into();
            self.effect.difference = mean_b - mean_a;
            self.relative = (mean_a > 0.0).then_some(Relative { estimate: mean_b / mean_a - 1.0, ci: None });
            self.effect_size = None;
        } else {
            self.adjusted_for = adjustments.into();
        }
        self
    }

    /// For a difference that no conclusion may rest on: takes back its test and its verdict.
    pub fn withhold_verdict(&mut self) {
        self.effect = self.effect.untested();
        self.p_holm = None;
        self.verdict = Verdict::Untestable;
    }

    pub fn is_of_pair(&self, other: &Self) -> bool {
        self.a == other.a && self.b == other.b
    }

    fn pair(&self) -> [String; 2] {
        [self.a.clone(), self.b.clone()]
    }
}

/// Applies Holm's correction within each family of measures, and gives the verdicts.
pub(crate) fn judge(comparisons: &mut [Comparison], measures: &[Measure], confidence: Confidence) {
    let measure_of = |comparison: &Comparison| measures.iter().find(|measure| measure.name == comparison.metric);
    let tests = comparisons.iter().map(|comparison| (comparison.metric.as_str(), comparison.effect.p));
    let corrections = correct_by_family(measures, tests);
    for (comparison, Corrected { p, is_one_of_several }) in comparisons.iter_mut().zip(corrections) {
        let Effect { difference, ci, users, .. } = comparison.effect;
        comparison.p_holm = p.map(|p| p.max(comparison.least_p));
        comparison.is_corrected = is_one_of_several;
        comparison.verdict = Verdict::of(difference, ci, comparison.p_holm, users, comparison.margin, confidence);
    }

    let mut completions = HashMap::default();
    for comparison in comparisons.iter().filter(|comparison| comparison.metric == Measure::COMPLETION) {
        let &Comparison { mean_a, mean_b, effect, verdict, .. } = comparison;
        let shown = verdict.shown_difference(effect.difference, effect.users);
        completions.insert(comparison.pair(), Completion { mean_a, mean_b, effect, shown });
    }
    for comparison in comparisons {
        if measure_of(comparison).is_some_and(Measure::is_duration) {
            comparison.completion = completions.get(&comparison.pair()).copied();
            let shown = comparison.completion.and_then(|completion| completion.shown);
            comparison.verdict = comparison.verdict.given_completion(shown);
        }
    }
}
