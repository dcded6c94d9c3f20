//! Scores the cases that satisfy the user's critique.

use crate::cases::Cases;
use crate::history::UnitSet;
use crate::model::Model;
use crate::similarity::{self, Leaders, Probe, Scoring, precedes};
use crate::state::State;
use crate::{Case, History};

/// Which of the cases that satisfy the critique is shown next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Ranking {
    /// The most similar to the current case.
    Similarity,
    /// 0.75 × compatibility with the user model + 0.25 × similarity.
    Incremental,
    /// The incremental score, and a fading bonus for resemblance to a past session that accepted the case.
    Experience,
    /// A case that is likely to be the wanted one, and whose critiques split that probability well.
    Informed,
}

impl Ranking {
    pub(crate) fn uses_model(self) -> bool {
        matches!(self, Self::Incremental | Self::Experience)
    }
}

const COMPATIBILITY_WEIGHT: f64 = 0.75;
const RESEMBLANCE_WEIGHT: f64 = 0.25;
const RESEMBLANCE_FADE: f64 = 0.8;

/// The weight of resemblance. It fades, so that a history which misleads cannot trap the user.
fn trust(state: &State) -> f64 {
    RESEMBLANCE_WEIGHT * RESEMBLANCE_FADE.powi(state.cycle as i32 - 1)
}

/// The rankings that rest on similarity.
#[derive(Clone, Debug)]
pub(crate) struct Ranker<'a> {
    uses_model: bool,
    pub model: Model,
    history: Option<&'a History>,
    pub units_used: UnitSet,
    /// Whose past sessions to pass over.
    pub user: Option<u64>,
    probe: Probe,
    leaders: Leaders,
    tier: Cases,
}

impl<'a> Ranker<'a> {
    pub fn new(state: &State, ranking: Ranking, history: Option<&'a History>) -> Self {
        Self {
            uses_model: ranking.uses_model(),
            model: Model::default(),
            history: history.filter(|_| ranking == Ranking::Experience),
            units_used: UnitSet::default(),
            user: None,
            probe: Probe::default(),
            leaders: Leaders::default(),
            tier: state.remaining.clone(),
        }
    }

    pub fn restart(&mut self) {
        self.model.entries.clear();
        self.units_used = UnitSet::default();
    }

    fn scoring(&self, satisfied: usize) -> Scoring {
        match self.uses_model {
            true => {
                Scoring { base: COMPATIBILITY_WEIGHT * self.model.share(satisfied), slope: 1.0 - COMPATIBILITY_WEIGHT }
            }
            false => Scoring::SIMILARITY,
        }
    }

    fn score_without_history(&self, state: &State, case: Case) -> f64 {
        self.scoring(self.model.satisfied(case)).of(state.catalogue.similarity(state.current, case))
    }

    pub fn resemblance(&self, case: Case) -> Option<f64> {
        self.history.map(|history| history.resemblance(case, &self.units_used, self.user))
    }

    pub fn score(&self, state: &State, case: Case) -> f64 {
        self.score_without_history(state, case) + trust(state) * self.resemblance(case).unwrap_or(0.0)
    }

    /// The satisfying cases that some past session accepted.
    fn remembered<'s>(&self, state: &'s State) -> impl Iterator<Item = Case> + use<'s, 'a> {
        let satisfying = &state.satisfying;
        self.history.into_iter().flat_map(History::cases).filter(|&case| satisfying.contains(case))
    }

    /// Visits the satisfying cases in tiers of falling compatibility, while one could reach the floor
    /// that `visit` returns.
    fn descend(&mut self, state: &State, mut visit: impl FnMut(&Probe, &Cases, Scoring, &mut Leaders) -> f64) {
        self.probe.aim(&state.catalogue.space, state.current, |_| true);
        if !self.uses_model {
            visit(&self.probe, &state.satisfying, Scoring::SIMILARITY, &mut self.leaders);
            return;
        }
        self.model.count(state.satisfying.0.len());
        let mut floor = f64::NEG_INFINITY;
        for satisfied in (0..=self.model.entries.len()).rev() {
            let scoring = self.scoring(satisfied);
            if scoring.of(1.0) + crate::TIE < floor {
                break;
            }
            self.model.tier(satisfied, &state.satisfying, &mut self.tier);
            floor = visit(&self.probe, &self.tier, scoring, &mut self.leaders);
        }
    }

    pub fn best(&mut self, state: &State) -> Option<Case> {
        self.leaders.reset();
        self.descend(state, |probe, among, scoring, leaders| {
            similarity::search(&state.catalogue.space, probe, among, scoring, leaders);
            leaders.floor()
        });
        for case in self.remembered(state) {
            if self.score_without_history(state, case) + trust(state) >= self.leaders.floor() {
                self.leaders.enter(case, self.score(state, case));
            }
        }
        self.leaders.winner()
    }

    /// How many satisfying cases are ranked before this one.
    pub fn count_before(&mut self, state: &State, case: Case) -> u32 {
        let own = (case, self.score(state, case));
        let mut before = 0;
        self.descend(state, |probe, among, scoring, _| {
            before += similarity::count_before(&state.catalogue.space, probe, among, scoring, own);
            own.1 - crate::TIE
        });
        let lifted = |&other: &Case| {
            !precedes((other, self.score_without_history(state, other)), own)
                && precedes((other, self.score(state, other)), own)
        };
        before + self.remembered(state).filter(lifted).count() as u32
    }
}
