//! A ranking and a selector that infer how the user chooses along with what they want.
//!
//! Where [`informed`](super::informed) keeps a probability for each case, this keeps one for each case in each of a
//! few [styles](style) of choosing. It shows a case near the likely wishes, and keeps offers to two parts.

mod habits;
mod joint;
mod likelihood;
mod nearness;
mod style;

pub use habits::Habits;

use crate::belief::Belief;
use crate::draws::Draws;
use crate::people::Terrain;
use crate::policy::Method;
use crate::{Case, Cause, Constraint, Critique, Explanation, Feedback, Offer, Policy, Setup, State, Strategy};
use joint::Joint;
use likelihood::Answer;
use style::{Attention, NAME_GAP, STYLE_COUNT, STYLES};

pub(crate) const ADAPTIVE: Method =
    Method { reads_offers: true, ..Method::new("adaptive", |setup| Box::new(Adaptive::new(setup))) };

/// People weigh a longer offer loosely, so taking it says less.
const OFFER_PARTS: usize = 2;
/// What is expected of a user's readiness counts as this many liked offers.
const PRIOR_OFFERS: f32 = 3.0;
/// What these are worth in a case, against the mean split of its features: the chance of being the wish, the chance
/// of being near enough to it, and the expected distance from it.
const HIT_WEIGHT: f32 = 1.5;
const NEAR_WEIGHT: f32 = 2.5;
const DISTANCE_WEIGHT: f32 = -3.0;

struct Adaptive<'a> {
    strategy: &'a Strategy,
    terrain: Terrain<'a>,
    habits: Habits,
    joint: Joint,
    /// The same, summed over the styles.
    belief: Belief,
    draws: Draws,
    attention: Attention,
    /// For each style, each feature's share of the user's mind.
    cares: [Vec<f32>; STYLE_COUNT],
    /// How many offers this user is thought to have liked, and how many of those they took.
    offers_liked: f32,
    offers_taken: f32,
}

impl<'a> Adaptive<'a> {
    fn new(setup: Setup<'a>) -> Self {
        let terrain = Terrain::new(setup.catalogue, NAME_GAP);
        let habits = setup.history.and_then(|history| history.habits.clone()).unwrap_or_default();
        Self {
            strategy: setup.strategy,
            joint: Joint::new(&terrain, habits.style_shares),
            terrain,
            habits,
            belief: Belief::default(),
            draws: Draws::default(),
            attention: Attention::default(),
            cares: Default::default(),
            offers_liked: 0.0,
            offers_taken: 0.0,
        }
    }

    fn update_cares(&mut self) {
        for (style, cares) in STYLES.iter().zip(&mut self.cares) {
            self.attention.cares(style.focus, cares);
        }
    }

    /// An eligible case that may well be accepted, and whose critiques would otherwise say much.
    fn best(&mut self, state: &State) -> Option<Case> {
        self.draws.draw(&self.belief, state.catalogue);
        let shares = self.joint.style_shares();
        let expected_care =
            |feature: usize| shares.iter().zip(&self.cares).map(|(share, cares)| share * cares[feature]).sum();
        let cares: Vec<f32> = (0..self.terrain.features()).map(expected_care).collect();
        let nearness = nearness::among(&self.terrain, self.draws.cases(), &cares);
        let splits = self.draws.splits(state.catalogue);
        let score = |lane: usize, case: Case| {
            splits[lane]
                + HIT_WEIGHT * self.belief.probability(case) as f32
                + NEAR_WEIGHT * nearness.accepting_share[lane]
                + DISTANCE_WEIGHT * nearness.mean_distance[lane]
        };
        self.draws.best_among(&state.satisfying, score).or_else(|| self.belief.likeliest(&state.satisfying))
    }
}

impl Policy for Adaptive<'_> {
    fn restart(&mut self, state: &State) {
        self.belief.restart(state.catalogue.size());
        self.joint.restart(state.catalogue.size());
        self.attention.restart(self.terrain.features());
        self.update_cares();
        self.offers_liked = PRIOR_OFFERS;
        self.offers_taken = PRIOR_OFFERS * self.habits.readiness;
    }

    fn exclude(&mut self, case: Case) {
        self.belief.rule_out(case);
    }

    fn observe(&mut self, state: &State, offers: &[Offer], _: Feedback<&[Constraint]>) {
        let critique = Critique::from_units(state.units_used());
        let Some(chosen) = critique.filter(|critique| !critique.units().is_empty()) else { return };
        let offered = offers.iter().map(|offer| offer.critique);
        let passed_over: Vec<Critique> = offered.take_while(|&offer| offer != chosen).collect();
        let answer = Answer {
            chosen,
            passed_over: &passed_over,
            possible_units: state.catalogue.units().filter(|&unit| state.support(unit) > 0).count().max(1) as f32,
            readiness: self.offers_taken / self.offers_liked,
        };
        self.offers_liked += self.joint.update(&self.terrain, state, &self.cares, &answer);
        if chosen.is_compound() {
            self.offers_liked += 1.0;
            self.offers_taken += 1.0;
        }
        self.belief.set_weights(self.joint.case_weights());
        self.attention.note(chosen);
        self.update_cares();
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
        self.draws.offers(state, self.strategy.k, OFFER_PARTS, |critique| offers.push(state.offer(critique)));
        Ok(())
    }

    fn explain(&self, _: &State, case: Case, explanation: &mut Explanation) {
        explanation.score = self.belief.probability(case);
    }
}

impl Strategy {
    /// Whether it would start from the [`Habits`] of a history.
    pub fn uses_habits(&self) -> bool {
        [self.ranking.name(), self.selector.name()].contains(&ADAPTIVE.name)
    }
}
