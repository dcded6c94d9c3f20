//! Logged sessions under a strategy, step by step. [`people`](crate::people) plays them whole.

mod logged;
mod steps;
mod untidy;

pub use logged::{Act, LoggedCycle, LoggedSession};
pub use steps::{Moment, Share, StepTally, follow};
pub use untidy::Untidy;
