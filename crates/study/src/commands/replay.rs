use critlab_experiments::played_frame;
use critlab_experiments::replay::{Mode, Replayer, Resolved, Tallies};
use critlab_logs::CleanLog;
use critlab_recommender_core::Catalogue;
use critlab_tables::Watch;
use critlab_tables::catalogue::CatalogueReading;

use crate::error::require;
use crate::results::Content;
use crate::strategies::recommenders;
use crate::{Answer, Error, Result, Results, Study};

const DEFAULT_PLAYS: u32 = 5;

impl From<critlab_experiments::Error> for Error {
    fn from(error: critlab_experiments::Error) -> Self {
        match error {
            critlab_experiments::Error::Tables(error) => error.into(),
            critlab_experiments::Error::Recommender(failure) => failure.into(),
        }
    }
}

impl Study {
    /// With `keeps_log`, the results can save the simulated sessions.
    pub fn replay(&self, keeps_log: bool, watch: &Watch) -> Result<Results> {
        require(
            !keeps_log || self.settings.experiments.mode != Some(Mode::Steps),
            "mode",
            "outcomes with --log, since steps simulate no sessions",
        )?;
        let (catalogue, reading) = self.read_catalogue(watch)?;
        let log = self.log_to_replay(watch)?;
        let (tallies, played) = self.with_replayer(&log, &catalogue, keeps_log, watch, |replayer| {
            replayer.log.mismatch().map_or(Ok(()), Err)?;
            Ok(replayer.tally(replayer.sample(watch)?.fit(), watch)?)
        })?;
        let mut results = self.replay_results(&tallies, &reading)?;
        results.log = keeps_log.then(|| played_frame(&played, &catalogue));
        Ok(results)
    }

    /// One session, cycle by cycle, under each strategy asked for, or else under `incremental`.
    pub fn trace(&self, session: &str, watch: &Watch) -> Result<Answer> {
        let (catalogue, _) = self.read_catalogue(watch)?;
        let log = self.log_to_replay(watch)?;
        self.with_replayer(&log, &catalogue, false, watch, |replayer| {
            replayer.log.mismatch().map_or(Ok(()), Err)?;
            let session = replayer.log.find(session)?;
            let other = if replayer.log.strategy(session) == "incremental" { "informed" } else { "incremental" };
            let tried = replayer.tried.iter().filter(|own| {
                !self.settings.strategies.strategy.is_empty() || own.strategy().name.split(' ').next() == Some(other)
            });
            let traces = tried.map(|recommender| Ok(replayer.log.trace(session, recommender)?));
            let traces = traces.collect::<Result<Vec<_>>>()?;
            Ok(Answer::new(
                &serde_json::json!({"format": critlab_analysis::FORMAT, "traces": traces}),
                critlab_report::trace::summary(&traces),
            ))
        })
    }

    pub(super) fn with_replayer<T>(
        &self,
        log: &CleanLog,
        catalogue: &Catalogue,
        keeps_log: bool,
        watch: &Watch,
        job: impl FnOnce(&Replayer) -> Result<T>,
    ) -> Result<T> {
        let (settings, plays) = (&self.settings, self.settings.experiments.plays.unwrap_or(DEFAULT_PLAYS));
        settings.analysis.confidence()?;
        require((1..=10_000).contains(&plays), "plays", "from 1 to 10,000")?;
        let (resolved, history) =
            (Resolved::new(log, catalogue, &settings.reading.syntax()), self.read_history(catalogue, watch)?);
        let tried =
            recommenders(catalogue, settings.strategies.chosen_strategies(history.is_some())?, history.as_ref())?;
        let known = resolved.groups.keys().filter_map(|name| settings.strategies.find_strategy(name));
        let logged = recommenders(
            catalogue,
            known.filter(|own| history.is_some() || !own.needs_history()).collect(),
            history.as_ref(),
        )?;
        job(&Replayer {
            log: &resolved,
            tried: &tried,
            logged: &logged,
            mode: settings.experiments.mode,
            plays,
            seed: settings.strategies.seed,
            keeps_log,
        })
    }

    pub(super) fn replay_results(&self, tallies: &Tallies, catalogue: &CatalogueReading) -> Result<Results> {
        let mut provenance = self.provenance(Some(catalogue))?;
        provenance.add_log(&tallies.intake, self.settings.reading.keep_ids);
        let replay = tallies.results(self.settings.analysis.confidence()?, self.settings.reading.keep_ids);
        Ok(self.results_of(Content::Replay(replay.into()), provenance))
    }
}
