//! Estimates, intervals and tests. All but the papers' own tests take the user as the independent unit.

mod contrast;
pub mod distribution;
mod holm;
mod independence;
mod jackknife;
mod stratified;
pub mod two_samples;

pub use contrast::{Effect, Relative};
pub use distribution::Confidence;
pub use holm::holm;
pub use independence::Independence;
pub use jackknife::{Estimate, Interval, Jackknife, Mean, Scale, Spread};
pub use stratified::{Stratum, stratified_slope};

/// With fewer users than this, error rates are not known to hold, and no verdict is given.
pub const ENOUGH_USERS: usize = 6;
