//! The recommender over many sessions: [`Simulation`] plays simulated people, and [`replay`] runs a log's sessions
//! again, step by step and with people fitted to it. Either can write what it plays to a [`PlayedLog`].

mod error;
mod parallel;
mod played;
pub mod replay;
mod resolve;
mod simulate;

pub use error::{Error, Result};
pub use played::{Played, PlayedLog, played_frame};
pub use simulate::{Crowd, HandMade, Simulated, Simulation, Tasks};
