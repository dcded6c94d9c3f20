//! The recommender over many sessions: [`Simulation`] plays artificial users, and [`replay`] runs a log's sessions again.

mod error;
mod played;
pub mod replay;
mod resolve;
mod simulate;

pub use error::{Error, Result};
pub use played::{Played, played_frame};
pub use simulate::{Simulated, Simulation, Tasks};
