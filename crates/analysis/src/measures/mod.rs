//! What is measured. The `registry` holds the measures that groups are compared on, and the other files each give one
//! part of a group's own results.

mod completion_curve;
mod context;
mod cycles;
mod estimates;
mod expected;
mod group;
mod measure;
mod registry;
mod shapes;
mod split;
mod tally;
mod usage;

pub use completion_curve::CurvePoint;
pub(crate) use context::Context;
pub use critlab_logs::Population;
pub use cycles::{CycleUse, SameCycle, SameCycles};
pub(crate) use estimates::{Estimates, MeasureEstimates, Measured};
pub(crate) use group::describe_groups;
pub use group::{Frequency, GroupResult, Length, MetricMean};
pub use measure::{Kind, Measure};
pub(crate) use registry::definitions;
pub use registry::time::Time;
pub use split::{Band, Bucket, Split, Ties};
pub use usage::{CritiqueUse, OfferUse};
