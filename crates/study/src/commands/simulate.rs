use critlab_analysis::{AnalysisOptions, MAX_CYCLES};
use critlab_experiments::{Simulation, Tasks, played_frame};
use critlab_recommender_core::user::ArtificialUser;
use critlab_tables::Watch;

use crate::error::require;
use crate::results::Content;
use crate::settings::Sessions;
use crate::strategies::recommenders;
use crate::{Result, Results, Study};

const DEFAULT_SESSIONS: usize = 1000;
const MOST_SESSIONS: usize = 50_000_000;

impl Study {
    fn artificial_user(&self) -> Result<ArtificialUser> {
        let (settings, usual) = (&self.settings, ArtificialUser::new(self.settings.experiments.user_kind));
        let (slip, compound, limit) = (
            settings.experiments.slip.unwrap_or(usual.slip),
            settings.experiments.compound.unwrap_or(1.0),
            settings.experiments.limit.unwrap_or(usual.limit),
        );
        require((0.0..=1.0).contains(&slip), "slip", "from 0 to 1")?;
        require((0.0..=1.0).contains(&compound), "compound", "from 0 to 1")?;
        require((2..=MAX_CYCLES).contains(&limit), "limit", "from 2 to 10,000 cycles")?;
        Ok(ArtificialUser { slip, readiness: vec![compound], limit, ..usual })
    }

    /// With `keeps_log`, the results can save the simulated sessions.
    pub fn simulate(&self, keeps_log: bool, watch: &Watch) -> Result<Results> {
        let (settings, user) = (&self.settings, self.artificial_user()?);
        let options = AnalysisOptions { columns: Default::default(), by: Vec::new(), ..self.analysis_options()? };
        let (catalogue, reading) = self.read_catalogue(watch)?;
        let history = self.read_history(&catalogue, watch)?;
        let recommenders =
            recommenders(&catalogue, settings.strategies.chosen_strategies(history.is_some())?, history.as_ref())?;
        let (tasks, sessions) = match settings.experiments.sessions {
            _ if settings.experiments.leave_one_out => (Tasks::LeaveOneOut, 3 * catalogue.size()),
            Some(Sessions::Count(count)) => (Tasks::Random(count), count),
            _ => (Tasks::Random(DEFAULT_SESSIONS), DEFAULT_SESSIONS),
        };
        require(
            (1..=MOST_SESSIONS).contains(&sessions.saturating_mul(recommenders.len())),
            "sessions",
            "at least 1, and within the limit of 50 million over all strategies",
        )?;
        let (focus, seed, confidence) =
            (settings.analysis.focus.as_deref().unwrap_or("compound"), settings.strategies.seed, options.confidence);
        let simulated = Simulation {
            catalogue: &catalogue,
            recommenders: &recommenders,
            user,
            tasks,
            seed,
            focus,
            confidence,
            keeps_log,
        }
        .run(watch)?;
        let mut results = self.results(simulated.trial, &options, self.provenance(Some(&reading))?, watch)?;
        if let Content::Analysis { analysis, .. } = &mut results.content {
            for group in &mut analysis.strategies {
                group.simulation = simulated.groups.iter().find(|played| played.settings.name == group.name).cloned();
            }
        }
        results.log = keeps_log.then(|| played_frame(&simulated.log, &catalogue));
        Ok(results)
    }
}
