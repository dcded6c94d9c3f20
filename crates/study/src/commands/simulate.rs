use std::path::Path;

use critlab_analysis::{AnalysisOptions, SimulatedUser};
use critlab_experiments::{Crowd, HandMade, Simulation, Tasks};
use critlab_recommender_core::people::{People, kinds};
use critlab_recommender_core::user::ArtificialUser;
use critlab_recommender_core::{Catalogue, Strategy};
use critlab_tables::Watch;

use super::played::cautions;
use crate::error::require;
use crate::results::Content;
use crate::settings::Sessions;
use crate::strategies::recommenders;
use crate::{Result, Results, Study};

const DEFAULT_SESSIONS: usize = 1000;
const MOST_SESSIONS: usize = 50_000_000;

impl Study {
    fn tasks(&self) -> Tasks {
        match self.settings.experiments.sessions {
            _ if self.settings.experiments.leave_one_out => Tasks::LeaveOneOut,
            Some(Sessions::Count(count)) => Tasks::Random(count),
            _ => Tasks::Random(DEFAULT_SESSIONS),
        }
    }

    /// The people of a history play, unless the settings describe someone else.
    fn plays_history(&self) -> bool {
        let settings = &self.settings.experiments;
        self.has_history() && settings.user_kind.is_none() && settings.slip.is_none() && settings.compound.is_none()
    }

    fn check_simulation(&self, catalogue: &Catalogue, strategies: usize) -> Result<()> {
        let settings = &self.settings.experiments;
        let is_chance = |chance: Option<f64>| chance.is_none_or(|chance| (0.0..=1.0).contains(&chance));
        require(is_chance(settings.slip), "slip", "from 0 to 1")?;
        require(is_chance(settings.compound), "compound", "from 0 to 1")?;
        require(settings.people != Some(0), "people", "at least 1")?;
        self.limit()?;
        let sessions = self.tasks().count(catalogue).saturating_mul(strategies);
        let allowed = "at least 1, and within the limit of 50 million over all strategies";
        require((1..=MOST_SESSIONS).contains(&sessions), "sessions", allowed)
    }

    fn crowd<'a>(&self, fitted: Option<&'a People>) -> Crowd<'a> {
        let settings = &self.settings.experiments;
        let kind = settings.user_kind.unwrap_or_default();
        if let Some(people) = fitted {
            Crowd::Fitted { people, limit: settings.limit.unwrap_or(people.limit()) }
        } else if let Some(rule) = kinds::rule(kind) {
            let limit = settings.limit.unwrap_or(kinds::LIMIT);
            let has_target = kinds::has_target(kind);
            Crowd::HandMade(HandMade { rule, has_target, slip: settings.slip, reads: settings.compound, limit })
        } else {
            let usual = ArtificialUser::new(kind);
            Crowd::Artificial(ArtificialUser {
                slip: settings.slip.unwrap_or(usual.slip),
                readiness: vec![settings.compound.unwrap_or(1.0)],
                limit: settings.limit.unwrap_or(usual.limit),
                ..usual
            })
        }
    }

    /// Every setting of the crowd and its tasks, defaults included.
    fn describe(&self, crowd: &Crowd, catalogue: &Catalogue) -> SimulatedUser {
        let settings = &self.settings.experiments;
        let kind = settings.user_kind.unwrap_or_default().name();
        let (kind, slip, compound, limit) = match crowd {
            Crowd::Artificial(user) => (kind, Some(user.slip), user.readiness.first().copied(), user.limit),
            Crowd::HandMade(people) => (kind, people.slip, people.reads, people.limit),
            Crowd::Fitted { limit, .. } => ("fitted", None, None, *limit),
        };
        SimulatedUser {
            kind: kind.into(),
            slip,
            compound,
            limit,
            people: settings.people,
            tasks: self.tasks().count(catalogue),
            leave_one_out: settings.leave_one_out,
            seed: self.settings.strategies.seed,
        }
    }

    /// The simulated sessions are written to `played`, if it is given.
    pub fn simulate(&self, played: Option<&Path>, watch: &Watch) -> Result<Results> {
        let settings = &self.settings;
        played.map_or(Ok(()), |path| self.check_log_path(path))?;
        let options = AnalysisOptions { columns: Default::default(), by: Vec::new(), ..self.analysis_options()? };
        let strategies = settings.strategies.chosen_strategies(self.has_history())?;
        let (catalogue, reading) = self.read_catalogue(watch)?;
        self.check_simulation(&catalogue, strategies.len())?;
        let fits_people = self.plays_history() || strategies.iter().any(Strategy::uses_habits);
        let past = self.read_past(&catalogue, fits_people, watch)?;
        let crowd = self.crowd(past.people.as_ref().filter(|_| self.plays_history()));
        let simulation = Simulation {
            catalogue: &catalogue,
            recommenders: &recommenders(&catalogue, strategies, past.history.as_ref())?,
            user: self.describe(&crowd, &catalogue),
            crowd,
            tasks: self.tasks(),
            seed: settings.strategies.seed,
            focus: settings.analysis.focus.as_deref().unwrap_or("compound"),
            confidence: options.confidence,
        };
        self.writing_log(played, watch, |played| {
            let simulated = simulation.run(played, watch)?;
            let mut results = self.results(simulated.trial, &options, self.provenance(Some(&reading))?, watch)?;
            if let Content::Analysis { analysis, .. } = &mut results.content {
                analysis.warnings.extend(cautions(&reading));
                for group in &mut analysis.strategies {
                    group.simulation =
                        simulated.groups.iter().find(|played| played.settings.name == group.name).cloned();
                }
            }
            Ok(results)
        })
    }
}
