//! Logged sessions under other strategies.
//!
//! A replay has three stages, so that a log can be split over machines: [`Replayer::sample`] gathers evidence, from
//! which people are [fitted](Fitting::fit) for each logged strategy; [`Replayer::tally`] follows the steps and plays
//! those people, counting in integers; and [`Tallies::results`] does the statistics. Samples and tallies merge exactly.

mod checks;
mod courses;
mod fitting;
mod outcomes;
mod plays;
mod results;
mod sample;
mod steps;
mod tally;
mod trace;
mod wording;

use critlab_logs::CleanSession;
use critlab_recommender_core::{History, Ranking, Recommender, Selector, Strategy};
use critlab_tables::same_name;

pub use crate::resolve::Resolved;
pub use checks::{Calibration, Check, CheckKind, CurvePoint, NextChoiceScore};
pub use critlab_recommender_core::people::Description;
pub use fitting::{FittedUsers, PastPeople};
pub use outcomes::{MODEL_ERROR, Outcome};
pub use results::{Replay, StepRow};
pub use sample::{Fitting, MOST_CYCLES, MOST_SESSIONS};
pub use tally::Tallies;
pub use trace::{Trace, TracedCycle, Weighed};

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
    pub history: Option<&'a History>,
    /// Both, if `None`.
    pub mode: Option<Mode>,
    /// How often each session is played again under each strategy.
    pub plays: u32,
    /// The cycle at which the trial ended every session, if it is known.
    pub limit: Option<usize>,
    pub seed: u64,
}

/// The sessions logged under one strategy.
#[derive(Clone, Copy)]
struct Group<'a> {
    name: &'a str,
    sessions: &'a [&'a CleanSession],
    /// `None` if critlab does not know the strategy.
    recommender: Option<&'a Recommender<'a>>,
}

impl<'a> Replayer<'a> {
    fn tried_as(&self, name: &str) -> Option<&'a Recommender<'a>> {
        self.tried.iter().find(|tried| same_name(&tried.strategy().name, name))
    }

    /// A group that differs from a tried strategy only in the spelling of its name takes that strategy's.
    fn groups(&self) -> impl Iterator<Item = Group<'a>> {
        self.log.groups.iter().map(|(name, sessions)| {
            let name: &str = name;
            let known = || self.logged.iter().find(|logged| logged.strategy().name == name);
            let recommender = self.tried_as(name).or_else(known);
            Group { name: recommender.map_or(name, |known| &known.strategy().name), sessions, recommender }
        })
    }

    /// For following a log where the strategy does not matter.
    fn plain_recommender(&self) -> Recommender<'a> {
        let plain = Strategy::new("", Ranking::SIMILARITY, Selector::NONE);
        Recommender::new(self.log.catalogue, plain).expect("its settings are the defaults")
    }
}

/// Whether two strategies show the same items whatever they offer, so that one can do the work of both.
fn rank_alike(a: &Strategy, b: &Strategy) -> bool {
    let is_plain = |strategy: &Strategy| !strategy.reads_offers() && !strategy.is_outside();
    a.ranking == b.ranking && is_plain(a) && is_plain(b)
}
