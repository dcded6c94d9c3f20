//! The share of a session's feedback cycles that used the focus. Undefined for a session without feedback, and left
//! out for a log that does not tell what the feedback was.

use critlab_logs::Session;

use super::Inputs;
use crate::measures::{Definition, Kind, Measure};
use crate::stats::Scale;

pub(super) fn define(inputs: Inputs) -> Vec<Definition> {
    if !inputs.context.has_use {
        return Vec::new();
    }
    let label = format!("use of {}", inputs.context.focus_words());
    let frequency =
        |session: &Session| (session.feedback() > 0).then(|| f64::from(session.used) / f64::from(session.feedback()));
    vec![Definition::new(Measure::new(Measure::FREQUENCY, Kind::Frequency, label), Scale::Within(0.0, 1.0), frequency)]
}
