//! What `--history` gives: past sessions for strategies to learn from, and the people fitted to them.

use critlab_experiments::replay::{Replayer, Resolved};
use critlab_recommender_core::people::People;
use critlab_recommender_core::{Catalogue, History, Strategy};
use critlab_tables::Watch;

use crate::strategies::recommenders;
use crate::{Result, Study};

#[derive(Default)]
pub(super) struct Past {
    pub history: Option<History>,
    /// `None` unless they were asked for, since fitting them takes seconds.
    pub people: Option<People>,
}

impl Study {
    pub(super) fn has_history(&self) -> bool {
        !self.history.is_empty()
    }

    /// The strategies that a log names and that critlab can run.
    pub(super) fn logged_strategies(&self, log: &Resolved, has_history: bool) -> Vec<Strategy> {
        let known = log.groups.keys().filter_map(|name| self.settings.strategies.find_strategy(name));
        known.filter(|strategy| has_history || !strategy.needs_history()).collect()
    }

    pub(super) fn read_past(&self, catalogue: &Catalogue, fits_people: bool, watch: &Watch) -> Result<Past> {
        let Some(log) = self.history_log(watch)? else { return Ok(Past::default()) };
        let log = &Resolved::new(&log, catalogue, &self.settings.reading.syntax());
        if let Some(problem) = log.mismatch() {
            return Err(problem.file(&self.history[0].name).into());
        }
        let mut history = log.history();
        let mut people = None;
        if fits_people {
            let logged = &recommenders(catalogue, self.logged_strategies(log, false), None)?;
            // The seed is fixed, so that a history means the same in every run and every trial.
            let replayer =
                Replayer { log, tried: &[], logged, history: None, mode: None, plays: 1, limit: None, seed: 0 };
            if let Some(past) = replayer.sample(watch)?.fit_together(catalogue, watch)? {
                history.habits = Some(past.habits);
                people = Some(past.people);
            }
        }
        Ok(Past { history: Some(history), people })
    }

    /// For the strategies that the settings name.
    pub(crate) fn read_history(&self, catalogue: &Catalogue, watch: &Watch) -> Result<Option<History>> {
        let choice = &self.settings.strategies;
        let mut named = choice.strategy.iter().filter_map(|name| choice.find_strategy(name.trim()));
        Ok(self.read_past(catalogue, named.any(|strategy| strategy.uses_habits()), watch)?.history)
    }
}
