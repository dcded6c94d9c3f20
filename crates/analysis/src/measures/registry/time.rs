//! The typical time of a session: the geometric mean of its seconds without pauses, over the population.
//! An interruption too short to count as a pause hardly moves a geometric mean.

use critlab_logs::Session;

use super::Inputs;
use crate::measures::{Definition, Kind, Measure};
use crate::stats::Scale;

pub(super) fn define(inputs: Inputs) -> Vec<Definition> {
    let Inputs { context, clock, .. } = inputs;
    let log_seconds = move |session: &Session| clock.logarithm(clock.seconds(&context, session)?);
    let measure = Measure::new(Measure::TIME, Kind::Time, "time per session");
    vec![Definition::new(measure, Scale::Positive, log_seconds).of_logarithms()]
}
