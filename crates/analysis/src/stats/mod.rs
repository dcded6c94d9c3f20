//! Estimates, intervals and tests. All but the papers' own tests take the user as the independent unit.

mod cholesky;
mod contrast;
pub mod distribution;
mod estimate;
mod fit;
mod holm;
mod independence;
mod influence;
mod jackknife;
mod normal_equations;
mod regression;
mod shared;
mod strata;
mod stratified;
pub mod two_samples;

pub use contrast::Relative;
pub use distribution::Confidence;
pub use estimate::{Effect, Estimate, Interval, Mean, Scale};
pub use holm::holm;
pub use independence::Independence;
pub use jackknife::{Jackknife, LeftOut, Spread};
pub use regression::{MOST_TERMS, Regression, Terms};
pub use strata::{Observation, Strata};
pub use stratified::{Moments, Stratum};

/// With fewer users than this, error rates are not known to hold, and no verdict is given.
pub const ENOUGH_USERS: usize = 6;
