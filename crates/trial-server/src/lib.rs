//! A web recommender that runs a critiquing trial, and logs it to SQLite.
//!
//! - [`Trial`] is the catalogue, the strategies and the [`Design`] that participants go through.
//! - `store` owns the database. All state is there, so a restart loses nothing. Analyses read its view `log`, and
//!   [`roster()`] and [`erase`] serve whoever pays the participants.
//! - `participant` knows which stage comes next, `assignment` gives out strategies and tasks, and `conversation`
//!   rebuilds the recommender's session from its stored cycles.
//! - `routes` answers requests with `pages`, and `connections` drops those that stall.
//!
//! ```no_run
//! use critlab_recommender_core::{Catalogue, Feature, Strategy};
//! use critlab_trial_server::{Archive, Design, Server, Trial};
//!
//! let catalogue = Catalogue::new(vec!["a".into(), "b".into()], vec![Feature::numeric("price", [Some(1.0), Some(2.0)])])?;
//! let strategies = Strategy::built_in("standard").into_iter().collect();
//! let trial = Trial { catalogue, strategies, history: None, design: Design::default(), seed: 0, pictures: None };
//! Server::bind(trial, &Archive::default(), "trial.db".as_ref(), "127.0.0.1:8080".parse()?)?.run(|| false)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod assignment;
mod connections;
mod conversation;
mod design;
mod fingerprint;
mod link;
mod pages;
mod participant;
mod pictures;
mod routes;
mod secrets;
mod server;
mod store;
mod turns;
mod turnstile;

use std::path::PathBuf;

use critlab_recommender_core::{Catalogue, Failure, History, Strategy};

pub use design::{Answer, Assign, Design, Occasion, Pairs, Question, QuestionKind};
pub use pictures::picture_faults;
pub use server::Server;
pub use store::{Archive, Roster, RosterEntry, Status, erase, roster};

pub struct Trial {
    pub catalogue: Catalogue,
    pub strategies: Vec<Strategy>,
    pub history: Option<History>,
    pub design: Design,
    /// For the start-target pairs.
    pub seed: u64,
    /// The folder that the catalogue's picture files are in, as a canonical path.
    pub pictures: Option<PathBuf>,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Refused(String),
    #[error("the trial's database cannot be used: {0}")]
    Database(#[from] rusqlite::Error),
    #[error("nothing was saved: {0}")]
    NotSaved(String),
    #[error(transparent)]
    Strategy(#[from] critlab_recommender_core::Error),
    #[error(transparent)]
    Recommender(#[from] Failure),
    #[error("a page cannot be made: {0}")]
    Page(#[from] minijinja::Error),
    #[error("the server cannot run: {0}")]
    Io(#[from] std::io::Error),
}

type Result<T> = std::result::Result<T, Error>;

/// Tells whoever runs the trial. Unlike `eprintln!`, it carries on if standard error is closed or its disk is full.
fn warn(message: impl std::fmt::Display) {
    use std::io::Write;
    let message = message.to_string().replace(|letter: char| letter.is_control() && letter != '\n', " ");
    writeln!(std::io::stderr(), "critlab: {message}").ok();
}
