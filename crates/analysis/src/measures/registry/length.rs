//! The cycles in a session, the last included, over the population.

use super::Inputs;
use crate::measures::{Definition, Measure};
use crate::stats::Scale;

pub(super) fn define(inputs: Inputs) -> Vec<Definition> {
    vec![Definition::new(Measure::length(), Scale::Positive, move |session| inputs.context.length(session))]
}
