//! Each command of critlab as a function. The command line and the Python package both call these.
//!
//! - A [`Request`] names the inputs and the options; [`Study::open`] merges those with `critlab.toml`.
//! - [`Study`] has a method for each command, which reports to a [`Watch`] and stops when that is cancelled.
//! - [`Results`] gives JSON, a terminal summary and a report, and saves them whole or not at all.
//!
//! ```
//! use critlab_study::{Input, Request, Source, Study, Watch};
//!
//! let log = Source::bytes("log.csv", "sid,action\n1,pick\n1,accept\n");
//! let options = serde_json::json!({"column": {"session": "sid"}, "action": ["pick=compound"]});
//! let study = Study::open(Request { logs: vec![Input::Source(log)], options, ..Request::default() })?;
//! assert!(study.analyse(&Watch::default())?.json().contains(r#""accepted": 1"#));
//! # Ok::<(), critlab_study::Error>(())
//! ```

mod commands;
mod config;
mod error;
mod output;
mod packed;
mod provenance;
mod request;
mod results;
mod settings;
mod strategies;
mod study;

pub use commands::parts::{Job, KeyColumns, Stage};
pub use critlab_recommender_core::user::UserKind;
pub use critlab_report::{Cell, Document, Summary, Table, printable};
pub use critlab_tables::{Missing, Progress, Source, Watch};
pub use error::{Error, Result};
pub use output::finish_writing;
pub use packed::Packed;
pub use request::{Input, Request};
pub use results::{Answer, Results};
pub use settings::setting_names;
pub use strategies::{Engine, built_in_strategies};
pub use study::Study;
