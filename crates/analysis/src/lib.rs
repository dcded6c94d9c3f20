//! The measures and statistics of critlab. Data flows one way: rows, sessions, tallies, results.
//!
//! - A [`Trial`] holds a log's sessions in groups.
//! - [`analyse`] takes the [`measures`] of each group and compares the groups, with the methods in [`stats`].
//!   `columns` reads metrics, scales and covariates, `adjust` says what comparisons allow for, and `compare`,
//!   `factorial` and `health` give typed results.
//! - [`Verdict`] is the one rule that turns an estimate into a conclusion, and `wording` alone writes the sentences.
//! - [`plan_trial`] gives the users that a next trial needs.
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

mod adjust;
mod analyse;
mod columns;
mod compare;
mod factorial;
mod findings;
mod health;
pub mod measures;
mod options;
pub mod power;
mod results;
mod simulated;
pub mod stats;
mod verdict;
pub mod why;
mod wording;

pub use analyse::{analyse, conclude, plan_trial};
pub use columns::{Item, Reliability};
pub use compare::{Best, Certainty, Comparison, EffectAt, Moderation};
pub use critlab_logs::{Group, MAX_CYCLES, MAX_GROUPS, Session, Skipped, Trial, Warning, words};
pub use factorial::{Factorial, Interaction, MainEffect};
pub use findings::clearest;
pub use options::{
    AnalysisOptions, Column, ColumnOptions, Factor, Level, Metric, NoAnswer, RatingScale, ScaleItem, Summary,
};
pub use results::{Analysis, Finding, Topic};
pub use simulated::{SimulatedGroup, SimulatedUser};
pub use verdict::Verdict;
pub use wording::interval_name;

/// The version of the JSON documents.
pub const FORMAT: u32 = 1;
