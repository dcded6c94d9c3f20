//! The words and figures that all sentences share.

use crate::Verdict;
use crate::measures::{Kind, Measure};
use crate::stats::{Confidence, ENOUGH_USERS, Interval};
use crate::words::{Style, p_value};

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
            Kind::Length | Kind::Rating => TWO_DECIMALS,
            Kind::Time | Kind::Number => Style::Significant,
            Kind::Frequency | Kind::Completion | Kind::TwoValued => SHARE,
        }
    }

    /// The unit of a difference, after a space.
    pub fn unit(&self) -> &'static str {
        match self.kind {
            Kind::Length => " cycles",
            Kind::Time => " s",
            Kind::Number | Kind::Rating => "",
            Kind::Frequency | Kind::Completion | Kind::TwoValued => " points",
        }
    }

    /// `−1.20 cycles`.
    pub(super) fn write_difference(&self, difference: f64) -> String {
        format!("{}{}", self.style().of_difference().signed(difference), self.unit())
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

pub(super) struct Figures {
    pub difference: f64,
    pub ci: Interval,
    pub p: Option<f64>,
    pub is_corrected: bool,
}

impl Figures {
    /// `−1.20 cycles, 95% CI −2.10 to −0.30, p = 0.011`, as far as those are known.
    pub fn write(&self, measure: &Measure, confidence: Confidence) -> String {
        let style = measure.style().of_difference();
        let mut text = measure.write_difference(self.difference);
        if let Some([low, high]) = self.ci {
            text += &format!(", {} {} to {}", interval_name(confidence), style.signed(low), style.signed(high));
        }
        if let Some(p) = self.p {
            text += &format!(", {}{}", if self.is_corrected { "Holm-corrected " } else { "" }, p_value(p));
        }
        text
    }
}

pub(super) fn why_untestable(users: usize) -> &'static str {
    if users < ENOUGH_USERS {
        "there are too few users for a test"
    } else {
        "nothing varies between users, so there is no test"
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
