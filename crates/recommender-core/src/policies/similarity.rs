//! The ranking that shows the eligible case most like the current one.

use crate::policy::Method;
use crate::similarity::{self, Leaders, Probe, Scored, Scoring};
use crate::{Case, Cause, Explanation, Policy, State};

pub(crate) const SIMILARITY: Method = Method::new("similarity", |_| Box::new(Similarity::default()));

#[derive(Default)]
struct Similarity {
    probe: Probe,
    leaders: Leaders,
}

impl Policy for Similarity {
    fn next(&mut self, state: &State) -> Result<Option<Case>, Cause> {
        let space = &state.catalogue.space;
        self.probe.aim(space, state.current, |_| true);
        self.leaders.reset();
        similarity::search(space, &self.probe, &state.satisfying, Scoring::SIMILARITY, &mut self.leaders);
        Ok(self.leaders.winner())
    }

    fn rank(&mut self, state: &State, case: Case) -> Result<Option<u32>, Cause> {
        let space = &state.catalogue.space;
        self.probe.aim(space, state.current, |_| true);
        let ranked = Scored { case, score: state.catalogue.similarity(state.current, case) };
        Ok(Some(1 + similarity::count_before(space, &self.probe, &state.satisfying, Scoring::SIMILARITY, ranked)))
    }

    fn explain(&self, _: &State, _: Case, explanation: &mut Explanation) {
        explanation.score = explanation.similarity;
    }
}
