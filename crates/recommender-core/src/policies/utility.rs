//! Critiques from a multi-attribute utility, after the family of Zhang and Pu (2006). The ranking shows the
//! eligible case with the highest utility, and the selector offers the ways to the best remaining cases.

use crate::cases::Cases;
use crate::policy::Method;
use crate::preferences::Preferences;
use crate::{
    Case, Cause, Constraint, Critique, Explanation, Feedback, Offer, Operator, Policy, Setup, State, Strategy, Unit,
};

pub(super) const UTILITY: Method = Method::new("utility", |setup| Box::new(Utility::new(setup)));

/// A case may give no new compound critique, and the next best then stands in, up to this many for each offer.
const CASES_FOR_AN_OFFER: usize = 8;

struct Utility<'a> {
    strategy: &'a Strategy,
    preferences: Preferences<'a>,
    /// The remaining cases that no offer has yet been made from.
    untried: Cases,
}

impl<'a> Utility<'a> {
    fn new(setup: Setup<'a>) -> Self {
        let untried = Cases::none(setup.catalogue.size());
        Self { strategy: setup.strategy, preferences: Preferences::new(setup.catalogue), untried }
    }

    /// The differences from the current case with the greatest weight × size, up to `max-size` of them.
    fn weightiest_differences(&self, state: &State, case: Case) -> Option<Critique> {
        let catalogue = state.catalogue;
        let weighted_size = |unit: &Unit| {
            self.preferences.weight(unit.feature()) * catalogue.difference(unit.feature(), case, state.current)
        };
        let pattern = catalogue.pattern(case, state.current);
        let mut differences: Vec<Unit> = pattern.filter(|&unit| catalogue.operator(unit) != Operator::Same).collect();
        differences.sort_by(|a, b| weighted_size(b).total_cmp(&weighted_size(a)));
        differences.truncate(self.strategy.max_size);
        Critique::from_units(differences).filter(Critique::is_compound)
    }
}

impl Policy for Utility<'_> {
    fn restart(&mut self, _: &State) {
        self.preferences.restart();
    }

    fn observe(&mut self, state: &State, _: &[Offer], _: Feedback<&[Constraint]>) {
        self.preferences.observe(state);
    }

    fn next(&mut self, state: &State) -> Result<Option<Case>, Cause> {
        self.preferences.prepare(state);
        Ok(self.preferences.best(&state.satisfying))
    }

    fn rank(&mut self, state: &State, case: Case) -> Result<Option<u32>, Cause> {
        // Ties within the tolerance can chain, so the case that would be shown is asked for by itself.
        if self.next(state)? == Some(case) {
            return Ok(Some(1));
        }
        Ok(Some(self.preferences.rank(&state.satisfying, case).max(2)))
    }

    fn offer(&mut self, state: &State, offers: &mut Vec<Offer>) -> Result<(), Cause> {
        self.preferences.prepare(state);
        self.untried.copy_from(&state.remaining);
        for _ in 0..CASES_FOR_AN_OFFER * self.strategy.k {
            let Some(case) = self.preferences.best(&self.untried) else { break };
            self.untried.remove(case);
            if let Some(critique) = self.weightiest_differences(state, case)
                && offers.iter().all(|offer| offer.critique != critique)
            {
                offers.push(state.offer(critique));
            }
            if offers.len() == self.strategy.k {
                break;
            }
        }
        Ok(())
    }

    fn explain(&self, state: &State, case: Case, explanation: &mut Explanation) {
        explanation.score = self.preferences.utility(state, case);
    }
}
