//! Whether a session ended with an accepted item. Undefined in a log that has no `accept`.

use critlab_logs::Session;

use super::Inputs;
use crate::measures::{Definition, Measure};
use crate::stats::Scale;

pub(super) fn define(inputs: Inputs) -> Vec<Definition> {
    let is_complete = move |session: &Session| inputs.context.has_accepts.then_some(f64::from(session.is_accepted()));
    vec![Definition::new(Measure::completion(), Scale::Share, is_complete)]
}
