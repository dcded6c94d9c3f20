//! The name and kind of a value whose means are compared between groups.

use crate::verdict::SHARE_MARGIN;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    Length,
    Frequency,
    Completion,
    Time,
    Number,
    Rating,
    TwoValued,
}

#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Measure {
    /// As comparisons name it.
    pub name: String,
    pub kind: Kind,
    /// As sentences name it.
    pub label: String,
}

impl Measure {
    pub const LENGTH: &str = "length";
    pub const FREQUENCY: &str = "frequency";
    pub const COMPLETION: &str = "completion";
    pub const TIME: &str = "time";

    pub fn new(name: impl Into<String>, kind: Kind, label: impl Into<String>) -> Self {
        Self { name: name.into(), kind, label: label.into() }
    }

    pub fn length() -> Self {
        Self::new(Self::LENGTH, Kind::Length, "session length")
    }

    pub fn completion() -> Self {
        Self::new(Self::COMPLETION, Kind::Completion, "completion")
    }

    /// Whether a group's results list it under `metrics`, since it has no key to itself.
    pub fn is_extra(&self) -> bool {
        !matches!(self.kind, Kind::Length | Kind::Frequency | Kind::Completion | Kind::Time)
    }

    pub fn is_share(&self) -> bool {
        matches!(self.kind, Kind::Frequency | Kind::Completion | Kind::TwoValued)
    }

    /// Whether giving up would also lower it.
    pub fn is_duration(&self) -> bool {
        matches!(self.kind, Kind::Length | Kind::Time)
    }

    /// The largest difference from `base` that counts as none.
    pub(crate) fn margin(&self, base: f64, sd: Option<f64>) -> f64 {
        match self.kind {
            Kind::Length | Kind::Time => 0.05 * base,
            Kind::Number | Kind::Rating => 0.1 * sd.unwrap_or(0.0),
            Kind::Frequency | Kind::Completion | Kind::TwoValued => SHARE_MARGIN,
        }
    }
}
