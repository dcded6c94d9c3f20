//! The words and figures that all sentences share.

use std::collections::BTreeMap;

use crate::Verdict;
use crate::measures::{Kind, Measure, MetricLevel};
use crate::stats::{Confidence, ENOUGH_USERS, Effect};
use crate::words::{Style, list, p_value};

pub(super) const SHARE: Style = Style::Percent(1);
pub(super) const PERCENT: Style = Style::Percent(0);
pub(super) const TWO_DECIMALS: Style = Style::Decimals(2);

/// `95% CI`.
pub fn interval_name(confidence: Confidence) -> String {
    format!("{}% CI", (confidence.0 * 1e6).round() / 1e4)
}

impl Measure {
    pub fn style(&self) -> Style {
        match self.kind {
            Kind::Length | Kind::Cycles | Kind::Rating => TWO_DECIMALS,
            Kind::Time | Kind::Number => Style::Significant,
            Kind::Frequency | Kind::Completion | Kind::TwoValued => SHARE,
        }
    }

    /// The unit of a difference, after a space.
    pub fn unit(&self) -> &'static str {
        match self.kind {
            Kind::Length | Kind::Cycles => " cycles",
            Kind::Time => " s",
            Kind::Number | Kind::Rating => "",
            Kind::Frequency | Kind::Completion | Kind::TwoValued => " points",
        }
    }
}

impl Verdict {
    /// For a table. `is_length` asks for "shorter" and "longer".
    pub fn words(self, difference: f64, is_length: bool) -> &'static str {
        match self {
            Self::Higher if is_length => "longer",
            Self::Lower if is_length => "shorter",
            Self::Higher => "higher",
            Self::Lower => "lower",
            Self::Mixed if difference < 0.0 => "shorter, but fewer finish",
            Self::Mixed => "longer, but more finish",
            Self::NoDifference => "no difference",
            Self::NoEvidence => "no evidence",
            Self::Untestable => "not testable",
        }
    }
}

impl MetricLevel {
    /// What a metric's `n` counts.
    pub fn noun(self) -> &'static str {
        if self == Self::Session { "sessions" } else { "users" }
    }
}

/// What every sentence of a document needs.
#[derive(Clone, Copy)]
pub(crate) struct Writer<'a> {
    pub measures: &'a [Measure],
    pub labels: &'a BTreeMap<String, String>,
    pub confidence: Confidence,
}

/// How a difference is written.
#[derive(Clone, Copy)]
pub(super) struct Notation {
    pub style: Style,
    /// After a space.
    pub unit: &'static str,
}

impl Notation {
    pub fn of(measure: &Measure) -> Self {
        Self { style: measure.style().of_difference(), unit: measure.unit() }
    }

    /// `−1.20 cycles`.
    pub fn write(self, difference: f64) -> String {
        format!("{}{}", self.style.signed(difference), self.unit)
    }
}

impl<'a> Writer<'a> {
    pub(super) fn measure(&self, name: &str) -> &'a Measure {
        self.measures.iter().find(|measure| measure.name == name).unwrap_or(&self.measures[0])
    }

    /// What a group is called.
    pub(super) fn label(&self, group: &'a String) -> &'a String {
        self.labels.get(group).unwrap_or(group)
    }

    /// `−1.20 cycles, 95% CI −2.10 to −0.30`, as far as those are known.
    pub(super) fn estimate(&self, effect: &Effect, notation: Notation) -> String {
        let mut text = notation.write(effect.difference);
        if let Some([low, high]) = effect.ci.map(|ci| ci.map(|bound| notation.style.signed(bound))) {
            text += &format!(", {} {low} to {high}", interval_name(self.confidence));
        }
        text
    }

    /// The same, and then `t(38.2) = −2.67, p = 0.011`. `p` is the one that the verdict rests on.
    pub(super) fn figures(&self, effect: &Effect, notation: Notation, p: Option<f64>, is_corrected: bool) -> String {
        let mut text = self.estimate(effect, notation);
        if let (Some(t), Some(p)) = (effect.t, p) {
            let df = format!("{:.*}", usize::from(effect.df < 100.0), effect.df);
            let correction = if is_corrected { "Holm-corrected " } else { "" };
            text +=
                &format!(", t({}) = {}, {correction}{}", df.trim_end_matches(".0"), TWO_DECIMALS.write(t), p_value(p));
        }
        text
    }
}

/// ` adjusted for order and age`, or nothing.
pub(super) fn adjusted_for(adjustments: &[String]) -> String {
    if adjustments.is_empty() { String::new() } else { format!(" adjusted for {}", list(adjustments)) }
}

pub(super) fn why_untestable(users: usize, confounded_with: &[String]) -> String {
    if users < ENOUGH_USERS {
        "there are too few users for a test".into()
    } else if confounded_with.is_empty() {
        "nothing varies between users, so there is no test".into()
    } else {
        format!(
            "the effect of the group cannot be told apart from that of {}, so there is no test",
            list(confounded_with)
        )
    }
}

pub(super) fn shorter_or_longer(difference: f64) -> &'static str {
    if difference < 0.0 { "shorter" } else { "longer" }
}

pub(super) fn lower_or_higher(difference: f64) -> &'static str {
    if difference < 0.0 { "lower" } else { "higher" }
}

/// The size of a relative change, with a decimal only where it is tiny.
pub(super) fn percent_of(change: f64) -> String {
    Style::Percent(usize::from(change.abs() < 0.02)).write(change.abs())
}
