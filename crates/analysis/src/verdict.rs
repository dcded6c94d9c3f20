//! The one rule that turns an estimate into a verdict.

use crate::stats::{Confidence, ENOUGH_USERS, Interval};

/// A difference of shares within this counts as none.
pub const SHARE_MARGIN: f64 = 0.03;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Higher,
    Lower,
    /// Sessions were shorter on the side where, by the evidence, fewer were completed.
    Mixed,
    /// The whole interval lies within the margin.
    NoDifference,
    /// The interval holds both zero and differences that would matter.
    NoEvidence,
    /// Too few users, no variance, or a comparison that no verdict may rest on.
    Untestable,
}

impl Verdict {
    /// `p` is corrected for its family of tests, and `margin` is the largest difference that counts as none.
    pub fn of(
        difference: f64,
        ci: Interval,
        p: Option<f64>,
        users: usize,
        margin: f64,
        confidence: Confidence,
    ) -> Self {
        match ci.zip(p).filter(|_| users >= ENOUGH_USERS) {
            None => Self::Untestable,
            Some((_, p)) if p < confidence.alpha() && difference > 0.0 => Self::Higher,
            Some((_, p)) if p < confidence.alpha() => Self::Lower,
            Some(([low, high], _)) if -margin < low && high < margin => Self::NoDifference,
            Some(_) => Self::NoEvidence,
        }
    }

    /// Giving up also shortens a session. `completion` is the same contrast's difference in completion, if the evidence
    /// shows one.
    pub fn given_completion(self, completion: Option<f64>) -> Self {
        match (self, completion) {
            (Self::Lower, Some(difference)) if difference < 0.0 => Self::Mixed,
            (Self::Higher, Some(difference)) if difference > 0.0 => Self::Mixed,
            _ => self,
        }
    }

    /// The difference in completion that this verdict on it shows, if any. One that is the same for every user has no
    /// test, and needs none.
    pub(crate) fn shown_difference(self, difference: f64, users: usize) -> Option<f64> {
        let is_universal = self == Self::Untestable && users >= ENOUGH_USERS && difference.abs() >= SHARE_MARGIN;
        (self.differs() || is_universal).then_some(difference)
    }

    /// Whether it says that there is a difference.
    pub fn differs(self) -> bool {
        matches!(self, Self::Higher | Self::Lower | Self::Mixed)
    }
}
