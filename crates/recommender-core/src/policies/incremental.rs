//! The ranking of incremental critiquing: 0.75 × compatibility with past critiques + 0.25 × similarity.

use crate::cases::Cases;
use crate::model::Model;
use crate::policy::Method;
use crate::similarity::{self, Leaders, Probe, Scored, Scoring};
use crate::{Case, Cause, Constraint, Explanation, Feedback, Offer, Policy, Setup, State, TIE};

pub(super) const INCREMENTAL: Method = Method::new("incremental", |setup| Box::new(Incremental::new(setup)));

const COMPATIBILITY_WEIGHT: f64 = 0.75;

pub(super) struct Incremental {
    model: Model,
    probe: Probe,
    leaders: Leaders,
    /// The eligible cases that satisfy one number of the model's entries.
    tier: Cases,
}

impl Incremental {
    pub fn new(setup: Setup) -> Self {
        let tier = Cases::none(setup.catalogue.size());
        Self { model: Model::default(), probe: Probe::default(), leaders: Leaders::default(), tier }
    }

    fn scoring(&self, satisfied: usize) -> Scoring {
        Scoring { base: COMPATIBILITY_WEIGHT * self.model.share(satisfied), slope: 1.0 - COMPATIBILITY_WEIGHT }
    }

    pub fn score(&self, state: &State, case: Case) -> f64 {
        self.scoring(self.model.satisfied(case)).of(state.catalogue.similarity(state.current, case))
    }

    /// Visits the eligible cases in tiers of falling compatibility, while one could reach the floor
    /// that `visit` returns.
    fn descend(&mut self, state: &State, mut visit: impl FnMut(&Probe, &Cases, Scoring, &mut Leaders) -> f64) {
        self.probe.aim(&state.catalogue.space, state.current, |_| true);
        self.model.count(state.satisfying.0.len());
        let mut floor = f64::NEG_INFINITY;
        for satisfied in (0..=self.model.entries.len()).rev() {
            let scoring = self.scoring(satisfied);
            if scoring.of(1.0) + TIE < floor {
                break;
            }
            self.model.tier(satisfied, &state.satisfying, &mut self.tier);
            floor = visit(&self.probe, &self.tier, scoring, &mut self.leaders);
        }
    }

    /// The eligible cases with the best score.
    pub fn leaders(&mut self, state: &State) -> &mut Leaders {
        self.leaders.reset();
        self.descend(state, |probe, tier, scoring, leaders| {
            similarity::search(&state.catalogue.space, probe, tier, scoring, leaders);
            leaders.floor()
        });
        &mut self.leaders
    }

    /// How many eligible cases are ranked before a case with this score.
    pub fn count_before(&mut self, state: &State, ranked: Scored) -> u32 {
        let mut before = 0;
        self.descend(state, |probe, tier, scoring, _| {
            before += similarity::count_before(&state.catalogue.space, probe, tier, scoring, ranked);
            ranked.score - TIE
        });
        before
    }
}

impl Policy for Incremental {
    fn restart(&mut self, _: &State) {
        self.model.entries.clear();
    }

    fn observe(&mut self, state: &State, _: &[Offer], _: Feedback<&[Constraint]>) {
        for (constraint, satisfying) in state.parts() {
            self.model.add(state.catalogue, constraint, satisfying);
        }
    }

    fn next(&mut self, state: &State) -> Result<Option<Case>, Cause> {
        Ok(self.leaders(state).winner())
    }

    fn rank(&mut self, state: &State, case: Case) -> Result<Option<u32>, Cause> {
        let ranked = Scored { case, score: self.score(state, case) };
        Ok(Some(1 + self.count_before(state, ranked)))
    }

    fn explain(&self, state: &State, case: Case, explanation: &mut Explanation) {
        explanation.score = self.score(state, case);
        explanation.compatibility = Some(self.model.share(self.model.satisfied(case)));
        let entries = self.model.entries.iter();
        explanation.model = entries.map(|entry| (*entry, state.catalogue.satisfies(case, entry))).collect();
    }
}
