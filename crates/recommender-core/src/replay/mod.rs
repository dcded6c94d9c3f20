//! Logged sessions under a strategy: step by step, and through a user fitted to them.

mod evidence;
mod fit;
mod logged;
mod steps;
mod untidy;

pub use evidence::Evidence;
pub use fit::fit_user;
pub use logged::{Act, LoggedCycle, LoggedSession};
pub use steps::{Moment, Share, StepTally, follow};
pub use untidy::Untidy;

#[doc(hidden)]
pub use crate::WrittenCritique;
