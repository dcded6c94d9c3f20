//! Logged sessions under other strategies.
//!
//! A replay has three stages, so that a log can be split over machines: [`Replayer::sample`] gathers
//! evidence, from which one user is [fitted](Fitting::fit) for each logged strategy; [`Replayer::tally`]
//! counts in integers; and [`Tallies::results`] does the statistics. Samples and tallies merge exactly.

mod fitting;
mod results;
mod tally;
mod trace;

use std::collections::BTreeMap;

use critlab_recommender_core::Recommender;
use critlab_recommender_core::user::ArtificialUser;

pub use crate::resolve::Resolved;
pub use fitting::Fitting;
pub use results::{CALIBRATED_WITHIN, Calibration, Outcome, Replay, StepRow};
pub use tally::Tallies;
pub use trace::{Trace, TracedCycle, Weighed};

/// The user fitted to each logged strategy's sessions.
pub type FittedUsers = BTreeMap<String, ArtificialUser>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    Steps,
    Outcomes,
}

pub struct Replayer<'a> {
    pub log: &'a Resolved<'a>,
    /// The strategies to try.
    pub tried: &'a [Recommender<'a>],
    /// The logged strategies that critlab knows.
    pub logged: &'a [Recommender<'a>],
    /// Both, if `None`.
    pub mode: Option<Mode>,
    /// How often each session is played again under each strategy.
    pub plays: u32,
    pub seed: u64,
    pub keeps_log: bool,
}

impl<'a> Replayer<'a> {
    fn logged_as(&self, name: &str) -> Option<&'a Recommender<'a>> {
        self.logged.iter().find(|recommender| recommender.strategy().name == name)
    }
}

fn is_same_strategy(logged: &str, tried: &str) -> bool {
    logged == tried
}
