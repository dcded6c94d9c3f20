//! The incremental ranking, with a bonus for a case that a past session with like critiques accepted.

use super::incremental::Incremental;
use crate::history::UnitSet;
use crate::policy::Method;
use crate::similarity::Scored;
use crate::{Case, Cause, Constraint, Explanation, Feedback, History, Offer, Policy, Setup, State};

pub(crate) const EXPERIENCE: Method =
    Method { needs_history: true, ..Method::new("experience", |setup| Box::new(Experience::new(setup))) };

const RESEMBLANCE_WEIGHT: f64 = 0.25;
const RESEMBLANCE_FADE: f64 = 0.8;

struct Experience<'a> {
    incremental: Incremental,
    history: Option<&'a History>,
    units_used: UnitSet,
}

/// The weight of resemblance. It fades, so that a history which misleads cannot trap the user.
fn trust(state: &State) -> f64 {
    RESEMBLANCE_WEIGHT * RESEMBLANCE_FADE.powi(state.cycle as i32 - 1)
}

impl<'a> Experience<'a> {
    fn new(setup: Setup<'a>) -> Self {
        Self { incremental: Incremental::new(setup), history: setup.history, units_used: UnitSet::default() }
    }

    fn resemblance(&self, state: &State, case: Case) -> Option<f64> {
        self.history.map(|history| history.resemblance(case, &self.units_used, state.user))
    }

    fn score(&self, state: &State, case: Case) -> f64 {
        self.incremental.score(state, case) + trust(state) * self.resemblance(state, case).unwrap_or(0.0)
    }

    /// The eligible cases that some past session accepted.
    fn remembered(&self, state: &State) -> impl Iterator<Item = Case> {
        self.history.into_iter().flat_map(History::cases).filter(|&case| state.satisfying.contains(case))
    }
}

impl Policy for Experience<'_> {
    fn restart(&mut self, state: &State) {
        self.incremental.restart(state);
        self.units_used = UnitSet::default();
    }

    fn observe(&mut self, state: &State, offers: &[Offer], feedback: Feedback<&[Constraint]>) {
        self.incremental.observe(state, offers, feedback);
        for unit in state.units_used() {
            self.units_used.insert(unit);
        }
    }

    fn next(&mut self, state: &State) -> Result<Option<Case>, Cause> {
        let mut leaders = self.incremental.leaders(state).clone();
        let greatest_bonus = trust(state);
        for case in self.remembered(state) {
            if self.incremental.score(state, case) + greatest_bonus >= leaders.floor() {
                leaders.enter(case, self.score(state, case));
            }
        }
        Ok(leaders.winner())
    }

    fn rank(&mut self, state: &State, case: Case) -> Result<Option<u32>, Cause> {
        let ranked = Scored { case, score: self.score(state, case) };
        let mut before = self.incremental.count_before(state, ranked);
        let greatest_bonus = trust(state);
        for other in self.remembered(state) {
            let plain = self.incremental.score(state, other);
            let with_score = |score| Scored { case: other, score };
            let is_lifted = !with_score(plain).precedes(ranked)
                && with_score(plain + greatest_bonus).precedes(ranked)
                && with_score(self.score(state, other)).precedes(ranked);
            before += u32::from(is_lifted);
        }
        Ok(Some(1 + before))
    }

    fn explain(&self, state: &State, case: Case, explanation: &mut Explanation) {
        self.incremental.explain(state, case, explanation);
        explanation.score = self.score(state, case);
        explanation.resemblance = self.resemblance(state, case);
    }
}
