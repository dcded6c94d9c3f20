//! From a log's rows to checked sessions, and the table of sessions.

mod builder;
pub mod check;
pub mod export;
mod ingest;
mod masking;
mod trial;
mod warning;
pub mod words;

pub use builder::{PlayedCycle, PlayedSession, TrialBuilder};
pub use ingest::*;
pub use trial::{Coded, Group, Population, Session, Trial};
pub use warning::{Skipped, Warning};

pub const MAX_CYCLES: usize = 10_000;
pub const MAX_GROUPS: usize = 1000;
