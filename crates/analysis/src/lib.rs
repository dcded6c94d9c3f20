//! The measures and statistics of critlab. Data flows one way: rows, sessions, tallies, results.
//!
//! - [`ingest`] checks a log's rows and shrinks each session to a few words; a [`Trial`] holds those in groups.
//! - [`analyse`] takes the [`measures`] of each group and compares the groups, with the methods in [`stats`].
//! - [`Verdict`] is the one rule that turns an estimate into words.
//! - [`Simulation`] and [`replay`] drive the recommender, and [`power`] plans a next trial.
//!
//! ```
//! use critlab_analysis::ingest::{Log, LogOptions};
//! use critlab_analysis::{AnalysisOptions, Trial, analyse};
//! use critlab_tables::{Source, Watch};
//!
//! let rows = "session,cycle,action\na,1,compound\na,2,accept\nb,1,unit\nb,2,unit\nb,3,compound\nb,4,accept\n";
//! let watch = Watch::default();
//! let gathered = Log::open(&[Source::bytes("log.csv", rows)], LogOptions::default(), &watch)?.gather(None, &watch)?;
//! gathered.intake.judge(false)?;
//! let analysis = analyse(&Trial::new(gathered, false)?, &AnalysisOptions::default())?;
//! assert_eq!(analysis.strategies[0].length.unwrap().mean, 3.0);
//! # Ok::<(), critlab_tables::Error>(())
//! ```

mod analyse;
pub mod check;
mod compare;
pub mod export;
mod factorial;
mod findings;
mod health;
pub mod ingest;
mod masking;
pub mod measures;
mod played;
pub mod power;
pub mod replay;
mod sentence;
mod simulate;
pub mod stats;
mod trial;
mod verdict;
mod warning;
pub mod words;

pub use analyse::{Analysis, AnalysisOptions, analyse};
pub use compare::Comparison;
pub use factorial::{Factor, Factorial, Interaction, Level, MainEffect};
pub use findings::{Finding, Topic};
pub use played::{Played, played_frame};
pub use sentence::interval_name;
pub use simulate::{Simulated, SimulatedGroup, Simulation, Tasks};
pub use trial::{Group, Session, Trial};
pub use verdict::Verdict;
pub use warning::{Skipped, Warning};

/// The version of the JSON documents.
pub const FORMAT: u32 = 1;
pub const MAX_CYCLES: usize = 10_000;
pub const MAX_GROUPS: usize = 1000;

/// The focus in a sentence: `compound critiques`, or `browse actions`.
pub fn focus_words(focus: &str) -> String {
    format!("{focus} {}", if ["unit", "compound"].contains(&focus) { "critiques" } else { "actions" })
}
