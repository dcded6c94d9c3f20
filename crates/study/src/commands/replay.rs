use std::path::Path;

use critlab_experiments::replay::{Mode, Replayer, Resolved, Tallies};
use critlab_logs::CleanLog;
use critlab_recommender_core::{Catalogue, Recommender, Strategy};
use critlab_tables::catalogue::CatalogueReading;
use critlab_tables::{Watch, same_name};

use super::played::cautions;
use crate::error::require;
use crate::results::Content;
use crate::strategies::recommenders;
use crate::{Answer, Result, Results, Study};

const DEFAULT_PLAYS: u32 = 5;

fn require_match(replayer: &Replayer) -> Result<()> {
    replayer.log.mismatch().map_or(Ok(()), |problem| Err(problem.into()))
}

impl Study {
    /// The simulated sessions are written to `played`, if it is given.
    pub fn replay(&self, played: Option<&Path>, watch: &Watch) -> Result<Results> {
        let simulates = self.settings.experiments.mode != Some(Mode::Steps);
        require(simulates || played.is_none(), "mode", "outcomes with --log, since steps simulate no sessions")?;
        played.map_or(Ok(()), |path| self.check_log_path(path))?;
        let (catalogue, reading) = self.read_catalogue(watch)?;
        let log = self.log_to_replay(watch)?;
        let tallies = self.with_replayer(&log, &catalogue, watch, |replayer| {
            require_match(replayer)?;
            let users = replayer.sample(watch)?.fit(&catalogue, watch)?;
            self.writing_log(played, watch, |played| Ok(replayer.tally(users, played, watch)?))
        })?;
        self.replay_results(&tallies, &reading)
    }

    /// One session, cycle by cycle, under each strategy asked for, or else under `incremental`.
    pub fn trace(&self, session: &str, watch: &Watch) -> Result<Answer> {
        let (catalogue, _) = self.read_catalogue(watch)?;
        let log = self.log_to_replay(watch)?;
        self.with_replayer(&log, &catalogue, watch, |replayer| {
            require_match(replayer)?;
            let session = replayer.log.find(session)?;
            let usual =
                if same_name(replayer.log.strategy(session), "incremental") { "informed" } else { "incremental" };
            // A sweep adds its settings to a name, after a space.
            let is_usual = |tried: &Recommender| tried.strategy().name.split(' ').next() == Some(usual);
            let are_named = !self.settings.strategies.strategy.is_empty();
            let mut traces = Vec::new();
            for recommender in replayer.tried.iter().filter(|tried| are_named || is_usual(tried)) {
                traces.push(replayer.log.trace(session, recommender)?);
            }
            let json = serde_json::json!({"format": critlab_analysis::FORMAT, "traces": traces});
            Ok(Answer::new(&json, critlab_report::trace::summary(&traces)))
        })
    }

    pub(super) fn with_replayer<T>(
        &self,
        log: &CleanLog,
        catalogue: &Catalogue,
        watch: &Watch,
        job: impl FnOnce(&Replayer) -> Result<T>,
    ) -> Result<T> {
        let settings = &self.settings;
        let plays = settings.experiments.plays.unwrap_or(DEFAULT_PLAYS);
        require((1..=10_000).contains(&plays), "plays", "from 1 to 10,000")?;
        settings.analysis.confidence()?;
        let limit = self.limit()?;
        let log = &Resolved::new(log, catalogue, &settings.reading.syntax());
        let tried = settings.strategies.chosen_strategies(self.has_history())?;
        let logged = self.logged_strategies(log, self.has_history());
        let past = self.read_past(catalogue, tried.iter().chain(&logged).any(Strategy::uses_habits), watch)?;
        let history = past.history.as_ref();
        job(&Replayer {
            log,
            tried: &recommenders(catalogue, tried, history)?,
            logged: &recommenders(catalogue, logged, history)?,
            history,
            mode: settings.experiments.mode,
            plays,
            limit,
            seed: settings.strategies.seed,
        })
    }

    pub(super) fn replay_results(&self, tallies: &Tallies, catalogue: &CatalogueReading) -> Result<Results> {
        let mut provenance = self.provenance(Some(catalogue))?;
        provenance.add_log(&tallies.ingest, self.settings.reading.keep_ids);
        let mut replay = tallies.results(self.settings.analysis.confidence()?, self.settings.reading.keep_ids);
        replay.warnings.extend(cautions(catalogue));
        Ok(self.results_of(Content::Replay(replay.into()), provenance))
    }
}
