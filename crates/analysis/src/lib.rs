//! The measures and statistics of critlab. Data flows one way: rows, sessions, tallies, results.
//!
//! - A [`Trial`] holds a log's sessions in groups.
//! - [`analyse`] takes the [`measures`] of each group and compares the groups, with the methods in [`stats`].
//! - [`Verdict`] is the one rule that turns an estimate into words.
//! - [`power`] plans a next trial.
//!
//! ```
//! use critlab_logs::LogOptions;
//! use critlab_analysis::{AnalysisOptions, Trial, analyse};
//! use critlab_tables::{Source, Watch};
//!
//! let rows = "session,cycle,action\na,1,compound\na,2,accept\nb,1,unit\nb,2,unit\nb,3,compound\nb,4,accept\n";
//! let watch = Watch::default();
//! let trial = Trial::read(&[Source::bytes("log.csv", rows)], LogOptions::default(), &watch)?;
//! let analysis = analyse(&trial, &AnalysisOptions::default())?;
//! assert_eq!(analysis.strategies[0].length.unwrap().mean, 3.0);
//! # Ok::<(), critlab_tables::Error>(())
//! ```

mod analyse;
mod compare;
mod factorial;
mod findings;
mod health;
pub mod measures;
pub mod power;
mod sentence;
mod simulated;
pub mod stats;
mod verdict;

pub use analyse::{Analysis, AnalysisOptions, analyse};
pub use compare::{Comparison, conclude};
pub use critlab_logs::{Group, MAX_CYCLES, MAX_GROUPS, Session, Skipped, Trial, Warning, words};
pub use factorial::{Factor, Factorial, Interaction, Level, MainEffect};
pub use findings::{Finding, Topic, clearest};
pub use sentence::interval_name;
pub use simulated::SimulatedGroup;
pub use verdict::Verdict;

/// The version of the JSON documents.
pub const FORMAT: u32 = 1;

/// The focus in a sentence: `compound critiques`, or `browse actions`.
pub fn focus_words(focus: &str) -> String {
    format!("{focus} {}", if ["unit", "compound"].contains(&focus) { "critiques" } else { "actions" })
}
