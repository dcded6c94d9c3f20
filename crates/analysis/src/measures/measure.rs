//! A value for each session, whose means are compared between groups.

use crate::stats::{Confidence, Jackknife, Mean, Scale};
use crate::words::Style;
use critlab_logs::{Group, Session};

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
    pub fn length() -> Self {
        Self { name: "length".into(), kind: Kind::Length, label: "session length".into() }
    }

    pub(crate) fn frequency(focus: &str) -> Self {
        Self { name: "frequency".into(), kind: Kind::Frequency, label: format!("use of {}", crate::focus_words(focus)) }
    }

    pub fn completion() -> Self {
        Self { name: "completion".into(), kind: Kind::Completion, label: "completion".into() }
    }

    pub(crate) fn time() -> Self {
        Self { name: "time".into(), kind: Kind::Time, label: "time per session".into() }
    }

    pub fn is_share(&self) -> bool {
        matches!(self.kind, Kind::Frequency | Kind::Completion | Kind::TwoValued)
    }

    pub fn style(&self) -> Style {
        match self.kind {
            Kind::Length | Kind::Rating => Style::Decimals(2),
            Kind::Time | Kind::Number => Style::Significant,
            Kind::Frequency | Kind::Completion | Kind::TwoValued => Style::Percent(1),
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

    /// The largest difference from `base` that counts as none.
    pub(crate) fn margin(&self, base: f64, sd: Option<f64>) -> f64 {
        match self.kind {
            Kind::Length | Kind::Time => 0.05 * base,
            Kind::Number | Kind::Rating => 0.1 * sd.unwrap_or(0.0),
            Kind::Frequency | Kind::Completion | Kind::TwoValued => crate::verdict::SHARE_MARGIN,
        }
    }
}

/// A measure's mean in one group.
#[derive(Clone, Debug)]
pub(crate) struct Measured {
    pub jackknife: Jackknife,
    pub scale: Scale,
    /// The sum of the sessions' squared distances from the mean.
    pub squares: f64,
}

impl Measured {
    /// `value` gives a session's value, and whether it has one.
    #[inline]
    pub fn new(group: &Group, scale: Scale, value: impl Fn(&Session) -> (f64, bool)) -> Option<Self> {
        // Squares about a nearby value keep their digits where the mean is huge.
        let origin = group.sessions().map(&value).find(|own| own.1)?.0;
        let squares = std::cell::Cell::new(0.0);
        let sums = group.sums(|session| {
            let (value, counts) = value(session);
            squares.set(squares.get() + f64::from(counts) * (value - origin).powi(2));
            [f64::from(counts) * value, f64::from(counts)]
        });
        let jackknife = Jackknife::ratio(&group.users, &sums)?;
        let squares =
            (squares.get() - jackknife.estimate.weight * (jackknife.estimate.value - origin).powi(2)).max(0.0);
        Some(Self { jackknife: if scale == Scale::Share { jackknife.of_share() } else { jackknife }, scale, squares })
    }

    pub fn size(&self) -> u64 {
        self.jackknife.estimate.weight as u64
    }

    pub fn mean(&self, confidence: Confidence) -> Mean {
        self.jackknife.estimate.mean(self.scale, confidence)
    }

    /// The standard deviation of sessions within their groups.
    pub fn pooled_sd<'a>(groups: impl IntoIterator<Item = &'a Self>) -> Option<f64> {
        let add = |(squares, df), own: &Self| (squares + own.squares, df + own.size() - 1);
        let (squares, df) = groups.into_iter().fold((0.0, 0), add);
        (squares > 0.0).then(|| (squares / df as f64).sqrt())
    }
}
