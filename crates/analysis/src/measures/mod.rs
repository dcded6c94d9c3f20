//! What is measured. The `registry` holds the measures that groups are compared on, and the other files each give one
//! part of a group's own results.

mod adjusted;
mod completion_curve;
mod context;
mod cycles;
mod definition;
mod estimates;
mod expected;
mod group;
mod measure;
mod passes;
mod registry;
mod shapes;
mod split;
mod tally;
mod time;
mod usage;

pub use crate::columns::MetricLevel;
pub use completion_curve::CurvePoint;
pub(crate) use context::Context;
pub use critlab_logs::Population;
pub use cycles::{CycleUse, SameCycle, SameCycles};
pub(crate) use definition::Definition;
pub(crate) use estimates::{Estimates, MeasureEstimates, Measured};
pub use group::{Frequency, GroupResult, Length, MetricMean};
pub(crate) use group::{cut_curves, describe_groups};
pub(crate) use measure::{Corrected, correct_by_family};
pub use measure::{Kind, Measure};
pub(crate) use registry::{Inputs, definitions};
pub use split::{Band, Bucket, Split, Ties};
pub(crate) use time::Clock;
pub use time::Time;
pub use usage::{CritiqueUse, OfferUse};
