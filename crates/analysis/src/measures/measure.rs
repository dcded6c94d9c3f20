//! The name and kind of a value whose means are compared between groups.

use std::collections::BTreeMap;

use crate::stats::holm;
use crate::verdict::SHARE_MARGIN;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    Length,
    Frequency,
    Completion,
    Time,
    /// A count of cycles in which a failure counts as long.
    Cycles,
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
    /// A metric or a scale. Their tests are all corrected together.
    #[serde(skip)]
    pub is_column: bool,
}

impl Measure {
    pub const LENGTH: &str = "length";
    pub const FREQUENCY: &str = "frequency";
    pub const COMPLETION: &str = "completion";
    pub const TIME: &str = "time";

    pub fn new(name: impl Into<String>, kind: Kind, label: impl Into<String>) -> Self {
        Self { name: name.into(), kind, label: label.into(), is_column: false }
    }

    pub fn is_built_in(name: &str) -> bool {
        [Self::LENGTH, Self::FREQUENCY, Self::COMPLETION, Self::TIME].contains(&name)
    }

    pub(crate) fn of_column(name: &str, kind: Kind, label: String) -> Self {
        let name = if Self::is_built_in(name) { format!("{name} (column)") } else { name.into() };
        Self { name, kind, label, is_column: true }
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

    /// Whether less of it is better. Of a metric nothing is known, and more is taken for better.
    pub fn is_cost(&self) -> bool {
        matches!(self.kind, Kind::Length | Kind::Time | Kind::Cycles)
    }

    /// The name of the family of tests that Holm's correction covers. Metrics and scales share the empty one.
    fn family(&self) -> &str {
        if self.is_column { "" } else { &self.name }
    }

    /// The largest difference from `base` that counts as none.
    pub(crate) fn margin(&self, base: f64, sd: Option<f64>) -> f64 {
        match self.kind {
            Kind::Length | Kind::Time | Kind::Cycles => 0.05 * base,
            Kind::Number | Kind::Rating => 0.1 * sd.unwrap_or(0.0),
            Kind::Frequency | Kind::Completion | Kind::TwoValued => SHARE_MARGIN,
        }
    }
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Corrected {
    pub p: Option<f64>,
    pub is_one_of_several: bool,
}

/// Holm's correction within each family of measures, for tests that each come with their measure's name.
pub(crate) fn correct_by_family<'a>(
    measures: &[Measure],
    tests: impl ExactSizeIterator<Item = (&'a str, Option<f64>)>,
) -> Vec<Corrected> {
    let mut corrected = vec![Corrected::default(); tests.len()];
    let mut families = BTreeMap::<_, (Vec<usize>, Vec<Option<f64>>)>::new();
    for (position, (name, p)) in tests.enumerate().filter(|(_, (_, p))| p.is_some()) {
        let family = measures.iter().find(|measure| measure.name == name).map(Measure::family);
        let (positions, p_values) = families.entry(family).or_default();
        positions.push(position);
        p_values.push(p);
    }
    for (positions, p_values) in families.values() {
        for (&position, p) in positions.iter().zip(holm(p_values)) {
            corrected[position] = Corrected { p, is_one_of_several: positions.len() > 1 };
        }
    }
    corrected
}
