//! The incremental ranking, with a bonus for a case that a past session with like critiques accepted.

use super::incremental::Incremental;
use crate::history::UnitSet;
use crate::policy::Method;
use crate::resemblance::Acceptances;
use crate::similarity::Scored;
use crate::{Case, Cause, Constraint, Explanation, Feedback, History, Offer, Policy, Setup, State};

pub(super) const EXPERIENCE: Method =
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
        let acceptances = self.history?.acceptances();
        let found = acceptances.binary_search_by_key(&case, |accepted| accepted.case);
        Some(found.map_or(0.0, |position| acceptances[position].resemblance(&self.units_used, state.user)))
    }

    fn score(&self, state: &State, case: Case) -> f64 {
        self.incremental.score(state, case) + trust(state) * self.resemblance(state, case).unwrap_or(0.0)
    }

    /// The past sessions that accepted each eligible case.
    fn remembered(&self, state: &State) -> impl Iterator<Item = &Acceptances> {
        let all = self.history.map_or(&[][..], History::acceptances);
        all.iter().filter(|accepted| state.satisfying.contains(accepted.case))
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
        let trust = trust(state);
        for accepted in self.remembered(state) {
            let plain = self.incremental.score(state, accepted.case);
            if plain + trust >= leaders.floor() {
                leaders.enter(accepted.case, plain + trust * accepted.resemblance(&self.units_used, state.user));
            }
        }
        Ok(leaders.winner())
    }

    fn rank(&mut self, state: &State, case: Case) -> Result<Option<u32>, Cause> {
        let ranked = Scored { case, score: self.score(state, case) };
        let mut before = self.incremental.count_before(state, ranked);
        let trust = trust(state);
        for accepted in self.remembered(state) {
            let plain = self.incremental.score(state, accepted.case);
            let precedes_with = |bonus: f64| Scored { case: accepted.case, score: plain + bonus }.precedes(ranked);
            // Past sessions are searched only where the bonus could matter.
            let is_lifted = !precedes_with(0.0)
                && precedes_with(trust)
                && precedes_with(trust * accepted.resemblance(&self.units_used, state.user));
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
