//! A web recommender that runs a critiquing trial, and logs it to SQLite.
//!
//! - [`Trial`] is the catalogue, the strategies and the [`Design`] that participants go through.
//! - `store` owns the database. All state is there, so a restart loses nothing; others read only its view `log`.
//! - `conversation` rebuilds the recommender's session from its logged cycles, `pages` shows it, and `routes` joins them.
//!
//! ```no_run
//! use critlab_recommender_core::{Catalogue, Feature, Strategy};
//! use critlab_trial_server::{Design, Server, Trial};
//!
//! let catalogue = Catalogue::new(vec!["a".into(), "b".into()], vec![Feature::numeric("price", [Some(1.0), Some(2.0)])])?;
//! let strategies = Strategy::built_in("standard").into_iter().collect();
//! let trial = Trial { catalogue, strategies, history: None, design: Design::default(), seed: 0, pictures: None };
//! Server::bind(trial, "trial.db".as_ref(), "127.0.0.1:8080".parse()?)?.run(|| false)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod assignment;
mod conversation;
mod design;
mod fingerprint;
mod gate;
mod pages;
mod routes;
mod server;
mod store;

use std::path::PathBuf;

use critlab_recommender_core::{Catalogue, History, Strategy};

pub use design::{Assign, Design, Pairs, Question};
pub use server::Server;

pub struct Trial {
    pub catalogue: Catalogue,
    pub strategies: Vec<Strategy>,
    pub history: Option<History>,
    pub design: Design,
    /// For the start-target pairs.
    pub seed: u64,
    /// The folder that the catalogue's own picture files are in.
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
    #[error("a page cannot be made: {0}")]
    Page(#[from] minijinja::Error),
    #[error("the server cannot run: {0}")]
    Io(#[from] std::io::Error),
}

type Result<T> = std::result::Result<T, Error>;
