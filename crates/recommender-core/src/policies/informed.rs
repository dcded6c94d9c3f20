//! A ranking and a selector that keep, for each remaining case, the probability that it is the wanted one.

use crate::belief::{Belief, Likelihoods};
use crate::cases::{self, Cases};
use crate::draws::Draws;
use crate::policy::Method;
use crate::{Case, Cause, Constraint, Critique, Explanation, Feedback, Offer, Policy, Setup, State, Strategy};

pub(super) const INFORMED: Method =
    Method { reads_offers: true, ..Method::new("informed", |setup| Box::new(Informed::new(setup))) };

/// How likely a unit critique is from a user whose wanted case breaks it, against one whose case fits.
const UNIT_SLIP: f32 = 0.05;
/// The same for an offer, which is read before it is picked.
const COMPOUND_SLIP: f32 = 0.01;
/// The chance in each cycle that the user has come to want another case.
const CHANGE_OF_MIND: f32 = 0.02;
/// Before any evidence, as if the user had taken and passed over this many fitting offers.
const PRIOR_TAKEN: f32 = 1.6;
const PRIOR_PASSED: f32 = 0.4;
/// What the chance of being the wanted case is worth, against the mean split of its features.
const HIT_WEIGHT: f32 = 2.0;

struct Informed<'a> {
    strategy: &'a Strategy,
    belief: Belief,
    draws: Draws,
    /// How many fitting offers this user is thought to have taken, and to have passed over.
    offers_taken: f32,
    offers_passed: f32,
    /// The cases that fit an offer which the user skipped in this cycle.
    passed_over: Cases,
    scratch: Cases,
}

impl<'a> Informed<'a> {
    fn new(setup: Setup<'a>) -> Self {
        let none = Cases::none(setup.catalogue.size());
        Self {
            strategy: setup.strategy,
            belief: Belief::default(),
            draws: Draws::default(),
            offers_taken: PRIOR_TAKEN,
            offers_passed: PRIOR_PASSED,
            passed_over: none.clone(),
            scratch: none,
        }
    }

    /// An eligible case that is likely to be the wanted one, and whose critiques split that probability well.
    fn best(&mut self, state: &State) -> Option<Case> {
        self.draws.draw(&self.belief, state.catalogue);
        let splits = self.draws.splits(state.catalogue);
        let score = |lane: usize, case: Case| splits[lane] + HIT_WEIGHT * self.belief.probability(case) as f32;
        self.draws.best_among(&state.satisfying, score).or_else(|| self.belief.likeliest(&state.satisfying))
    }
}

impl Policy for Informed<'_> {
    fn restart(&mut self, state: &State) {
        self.belief.restart(state.catalogue.size());
        self.offers_taken = PRIOR_TAKEN;
        self.offers_passed = PRIOR_PASSED;
    }

    fn exclude(&mut self, case: Case) {
        self.belief.rule_out(case);
    }

    fn observe(&mut self, state: &State, offers: &[Offer], feedback: Feedback<&[Constraint]>) {
        let Feedback::Critique(parts) = feedback else { return };
        let chosen = Critique::from_units(state.units_used());
        self.passed_over.clear();
        for offer in offers.iter().take_while(|offer| Some(offer.critique) != chosen) {
            state.cover(offer.critique, &mut self.scratch);
            cases::unite(&mut self.passed_over, &self.scratch);
        }

        let is_compound = parts.len() > 1;
        let slip = if is_compound { COMPOUND_SLIP } else { UNIT_SLIP };
        let reluctance = self.offers_passed / (self.offers_taken + self.offers_passed);
        let likelihoods = Likelihoods { breaks: slip, fits_but_passed: reluctance + slip, fits: 1.0 + slip };
        let chance_passed = self.belief.update(state, likelihoods, CHANGE_OF_MIND, &self.passed_over);
        if is_compound {
            self.offers_taken += 1.0;
        } else {
            self.offers_passed += chance_passed;
        }
    }

    fn next(&mut self, state: &State) -> Result<Option<Case>, Cause> {
        Ok(self.best(state))
    }

    /// After its first choice, it ranks by probability.
    fn rank(&mut self, state: &State, case: Case) -> Result<Option<u32>, Cause> {
        let first = self.best(state);
        Ok(Some(self.belief.rank_after(first, &state.satisfying, case)))
    }

    fn offer(&mut self, state: &State, offers: &mut Vec<Offer>) -> Result<(), Cause> {
        self.draws.draw(&self.belief, state.catalogue);
        self.draws
            .offers(state, self.strategy.k, self.strategy.max_size, |critique| offers.push(state.offer(critique)));
        Ok(())
    }

    fn explain(&self, _: &State, case: Case, explanation: &mut Explanation) {
        explanation.score = self.belief.probability(case);
    }
}
