//! Logged sessions under a strategy: step by step, and through a user fitted to them.

mod evidence;
mod fit;
mod logged;
mod steps;

pub use evidence::Evidence;
pub use fit::fit_user;
pub use logged::{Act, LoggedCycle, LoggedSession, Untidy, WrittenCritique};
pub use steps::{Share, StepTally, follow, replay_steps};
