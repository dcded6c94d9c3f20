//! A model of how people choose, whose weights are learned from a log.
//!
//! A cycle is a chain of decisions: accept? give up? browse? take the first offer? the second? and failing all
//! those, which unit critique? Each is a logit over [terms](terms) that describe the person's [`Mind`].

mod habits;
mod mind;
mod offers;
mod person;
mod stopping;
pub(crate) mod terms;
mod units;

use rand::RngExt;
use serde::{Deserialize, Serialize};

pub(crate) use habits::Popularity;
pub(crate) use mind::Mind;
pub(crate) use person::{ByDecision, Decision, FirstThought};
pub use person::{Person, Wishes};

use super::fit::Examples;
use super::page::unit_at;
use super::{Choice, Page};
use crate::Unit;
use crate::play::draw_weighted;
use crate::random::Stream;
use offers::OfferTerms;
use stopping::StoppingTerms;
use terms::{Layout, Score};
use units::{Slipping, UnitTerms};

/// To the model, two different names are as far apart as two numbers drawn evenly from a range.
pub const NAME_GAP: f32 = 1.0 / 3.0;

/// The yes-or-no decisions, and what a yes to each is.
const STOPS: [(Decision, Choice); 3] =
    [(Decision::Accept, Choice::Accept), (Decision::GiveUp, Choice::GiveUp), (Decision::Other, Choice::Other)];

/// Each decision's weights. One that has none is never taken.
pub(crate) type Weights = ByDecision<Vec<f32>>;

/// What a log settles about the model before any weight is fitted.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Scope {
    pub popularity: Popularity,
    /// Whether people made critiques that no remaining case satisfies.
    pub allows_unavailable: bool,
    /// If not, the size of a jump between items is left out, since it would betray the guessed ones.
    pub knows_every_item: bool,
    /// Whether people ask on purpose to keep a name (`make=`). Some strategies never offer that, so it is read from
    /// their unit critiques.
    pub keeps_names: bool,
    /// The cycle at which every session ends.
    pub limit: usize,
}

pub(crate) struct Model {
    pub scope: Scope,
    pub layouts: ByDecision<Layout>,
    stopping: [StoppingTerms; 3],
    offers: OfferTerms,
    units: UnitTerms,
}

#[inline]
pub(crate) fn logistic(score: f32) -> f32 {
    1.0 / (1.0 + (-score).exp())
}

impl Model {
    pub fn new(scope: Scope) -> Self {
        let mut layouts = ByDecision::<Layout>::default();
        Self {
            stopping: STOPS.map(|(decision, _)| StoppingTerms::new(&mut layouts[decision], decision)),
            offers: OfferTerms::new(&mut layouts[Decision::Offer]),
            units: UnitTerms::new(&mut layouts[Decision::Unit], &scope.popularity),
            layouts,
            scope,
        }
    }

    /// The weight of a person's leaning in a decision.
    pub fn leaning(&self, decision: Decision) -> terms::Term {
        match decision {
            Decision::Offer => self.offers.leaning,
            Decision::Unit => self.units.leaning,
            _ => self.stopping[decision as usize].leaning,
        }
    }

    /// The chance of a yes, once every earlier decision has been a no.
    pub fn stop_chance(&self, weights: &Weights, decision: Decision, mind: &Mind, page: &Page) -> f32 {
        if decision == Decision::GiveUp && mind.cycle >= self.scope.limit {
            return 1.0;
        } else if weights[decision].is_empty() {
            return 0.0;
        }
        let terms = &self.stopping[decision as usize];
        logistic(Score::of(&weights[decision], |score| terms.add(&self.scope, mind, page, score)))
    }

    /// The chance of taking an offer, once those above it have been passed over.
    pub fn offer_chance(&self, weights: &Weights, mind: &Mind, page: &Page, place: usize) -> f32 {
        let weights = &weights[Decision::Offer];
        if weights.is_empty() {
            return 0.0;
        }
        let attention = Score::of(weights, |score| self.offers.add_attention(mind, page, place, score));
        let appeal = Score::of(weights, |score| self.offers.add_appeal(&self.scope, mind, page, place, score));
        logistic(attention) * logistic(appeal)
    }

    fn open_units(&self, page: &Page) -> impl Iterator<Item = Unit> {
        (0..page.available.len()).filter(|&index| page.available[index] || self.scope.allows_unavailable).map(unit_at)
    }

    /// The open unit critiques, each with a weight in proportion to its chance.
    pub fn unit_odds(&self, weights: &Weights, mind: &Mind, page: &Page) -> impl Iterator<Item = (Unit, f32)> {
        let weights = &weights[Decision::Unit];
        let slipping = Score::of(weights, |score| self.units.add_slipping(mind, &Slipping::new(mind, page), score));
        self.open_units(page).map(move |unit| {
            let score = Score::of(weights, |score| self.units.add(&self.scope.popularity, mind, page, unit, score));
            (unit, (score + if mind.fits(unit) { 0.0 } else { slipping }).clamp(-60.0, 60.0).exp())
        })
    }

    /// The chance of each decision going as it did in a choice. Their product is the chance of the choice.
    pub fn chances(&self, weights: &Weights, mind: &Mind, page: &Page, choice: Choice) -> ByDecision<f32> {
        let mut chances = ByDecision([1.0; 5]);
        for (decision, yes) in STOPS {
            let chance = self.stop_chance(weights, decision, mind, page);
            chances[decision] = if choice == yes { chance } else { 1.0 - chance };
            if choice == yes {
                return chances;
            }
        }
        for place in 0..offers_weighed(page, choice) {
            let chance = self.offer_chance(weights, mind, page, place);
            chances[Decision::Offer] *= if choice == Choice::Offer(place) { chance } else { 1.0 - chance };
        }
        if let Choice::Unit(chosen) = choice {
            let (mut of_chosen, mut total) = (0.0, 0.0);
            for (unit, odds) in self.unit_odds(weights, mind, page) {
                total += odds;
                if unit == chosen {
                    of_chosen = odds;
                }
            }
            chances[Decision::Unit] = of_chosen / total;
        }
        chances
    }

    /// Adds a choice to the examples that each decision's weights are fitted to.
    pub fn record(&self, mind: &Mind, page: &Page, choice: Choice, examples: &mut ByDecision<Examples>) {
        let popularity = &self.scope.popularity;
        for (decision, yes) in STOPS {
            if decision == Decision::GiveUp && mind.cycle >= self.scope.limit {
                return;
            }
            let examples = &mut examples[decision];
            examples.option(|_| ());
            examples.option(|row| self.stopping[decision as usize].add(&self.scope, mind, page, row));
            examples.chose(usize::from(choice == yes));
            if choice == yes {
                return;
            }
        }
        for place in 0..offers_weighed(page, choice) {
            let examples = &mut examples[Decision::Offer];
            examples.option(|row| self.offers.add_attention(mind, page, place, row));
            examples.option(|row| self.offers.add_appeal(&self.scope, mind, page, place, row));
            examples.passed_both(choice == Choice::Offer(place));
        }
        if let Choice::Unit(chosen) = choice {
            let (examples, slipping) = (&mut examples[Decision::Unit], Slipping::new(mind, page));
            for unit in self.open_units(page) {
                examples.option(|row| {
                    self.units.add(popularity, mind, page, unit, row);
                    if !mind.fits(unit) {
                        self.units.add_slipping(mind, &slipping, row);
                    }
                });
            }
            examples.chose(self.open_units(page).take_while(|&unit| unit != chosen).count());
        }
    }

    pub fn choose(&self, weights: &Weights, mind: &Mind, page: &Page, stream: &mut Stream) -> Choice {
        for (decision, yes) in STOPS {
            if stream.random::<f32>() < self.stop_chance(weights, decision, mind, page) {
                return yes;
            }
        }
        for place in 0..page.offers.len() {
            if stream.random::<f32>() < self.offer_chance(weights, mind, page, place) {
                return Choice::Offer(place);
            }
        }
        let possible = self.unit_odds(weights, mind, page).filter(|(unit, _)| page.available[unit.index()]);
        draw_weighted(possible.map(|(unit, odds)| (unit, odds.into())), stream).map_or(Choice::GiveUp, Choice::Unit)
    }
}

/// The number of offers that a person decided on before making this critique.
fn offers_weighed(page: &Page, choice: Choice) -> usize {
    match choice {
        Choice::Offer(place) => place + 1,
        Choice::Unit(_) => page.offers.len(),
        _ => 0,
    }
}
