//! From a log's rows to checked sessions, and the table of sessions. Every shape of log takes one road:
//!
//! 1. [`Log::open`] finds the column of each [`Role`].
//! 2. `rows` reads the log once, and packs each row into a few bytes beside the rest of its user's.
//! 3. `sessions` puts each session's rows in order, makes cycles of them, and sums those up. Every fault is defined there.
//! 4. [`SessionTable`] is a data frame of those [`SessionSummaries`], on which tables are joined and sessions chosen and grouped.
//! 5. A [`Trial`] is its sessions laid out for the statistics, and a [`CleanLog`] has their cycles, to replay or convert.
//!
//! That road guesses nothing. [`propose`] does, and tries each guess by taking it.
//!
//! ```
//! use critlab_logs::{LogOptions, Trial};
//! use critlab_tables::{Source, Watch};
//!
//! let rows = "session,strategy,cycle,action\na,new,2,accept\nb,old,1,abandon\na,new,1,compound\n";
//! let trial = Trial::read(&[Source::bytes("log.csv", rows)], LogOptions::default(), &Watch::default())?;
//! let session = trial.groups[0].first();
//! assert_eq!((trial.id(session), session.length, session.used), ("a", 2, 1));
//! # Ok::<(), critlab_tables::Error>(())
//! ```

mod action;
pub mod check;
mod clean;
mod condition;
mod critiques;
pub mod export;
mod hints;
mod ingest;
mod judge;
mod layout;
mod log;
mod options;
pub mod propose;
mod pseudonyms;
mod role;
mod rows;
mod sessions;
mod speakers;
mod step;
mod survey;
mod table;
mod text_list;
mod trial;
mod warning;
pub mod words;

pub use action::{Action, yes_or_no};
pub use clean::{CleanCycle, CleanLog, CleanSession};
pub use condition::{Comparison, Condition};
pub use hints::shell_word;
pub use ingest::{Accounting, IngestReport, LeftOutUsers};
pub use log::Log;
pub use options::LogOptions;
pub use pseudonyms::Identity;
pub use role::Role;
pub use sessions::{PAUSE_SECONDS, SessionSummaries};
pub use step::{CritiqueLabel, CritiquePart, Step};
pub use survey::LogEvidence;
pub use table::{ALL, BLANK, CROSSED, SessionTable};
pub use trial::{
    Coded, Group, OfferCount, PlayedCycle, PlayedSession, Population, Session, TargetCount, Trial, TrialBuilder, Usage,
};
pub use warning::{Skipped, Warning};

pub const MAX_CYCLES: usize = 10_000;
pub const MAX_GROUPS: usize = 1000;
/// A column that marks a log as made by artificial users.
pub const SIMULATED: &str = "simulated";
/// A column that marks the sessions of a live trial that may still go on.
pub const IN_PROGRESS: &str = "in_progress";
