//! Preference-based organisation, after the family of Chen and Pu (2007): the selector offers the mined critiques
//! that promise the best trade-offs on cases of high utility.

use crate::cases::Cases;
use crate::picking::{Picker, Rating, Round};
use crate::policy::Method;
use crate::preferences::Preferences;
use crate::{Cause, Constraint, Critique, Feedback, Offer, Policy, Setup, State, Unit};

pub(super) const TRADE_OFF: Method =
    Method { mines: true, ..Method::new("trade-off", |setup| Box::new(TradeOff::new(setup))) };

const IMPROVEMENT: f64 = 0.75;
const COMPROMISE: f64 = 0.25;

struct TradeOff<'a> {
    picker: Picker<'a>,
    rating: TradeOffRating<'a>,
}

struct TradeOffRating<'a> {
    preferences: Preferences<'a>,
    /// The candidates that are left, in the picker's order, with their scores.
    scored: Vec<(Critique, f64)>,
    covered: Cases,
}

impl<'a> TradeOff<'a> {
    fn new(setup: Setup<'a>) -> Self {
        let preferences = Preferences::new(setup.catalogue);
        let rating = TradeOffRating { preferences, scored: Vec::new(), covered: Cases::none(setup.catalogue.size()) };
        Self { picker: Picker::new(setup), rating }
    }
}

impl TradeOffRating<'_> {
    fn score(&mut self, state: &State, offer: &Offer) -> f64 {
        let worth = |&unit: &Unit| {
            let improves = state.catalogue.operator(unit) == self.preferences.direction(unit.feature());
            self.preferences.weight(unit.feature()) * if improves { IMPROVEMENT } else { COMPROMISE }
        };
        let gain: f64 = offer.critique.units().iter().map(worth).sum();
        state.cover(offer.critique, &mut self.covered);
        gain * self.preferences.total_utility(&self.covered) / f64::from(offer.matches)
    }
}

/// The largest share of a critique's parts that one of the offers has.
fn repetition(critique: Critique, offers: &[Offer]) -> f64 {
    let parts = critique.units();
    let shared = |offer: &Offer| parts.iter().filter(|part| offer.critique.units().contains(part)).count();
    offers.iter().map(shared).max().unwrap_or(0) as f64 / parts.len() as f64
}

impl Rating for TradeOffRating<'_> {
    fn rate(&mut self, round: &Round, qualities: &mut [f64]) {
        if let Some(latest) = round.picked.last() {
            let position = self.scored.iter().position(|&(critique, _)| critique == latest.critique);
            self.scored.swap_remove(position.expect("an offer is picked from the candidates"));
        } else {
            self.scored.clear();
            for offer in round.candidates {
                let score = self.score(round.state, offer);
                self.scored.push((offer.critique, score));
            }
        }
        for (quality, &(critique, score)) in qualities.iter_mut().zip(&self.scored) {
            *quality = score * (1.0 - repetition(critique, round.picked));
        }
    }
}

impl Policy for TradeOff<'_> {
    fn restart(&mut self, _: &State) {
        self.rating.preferences.restart();
    }

    fn observe(&mut self, state: &State, _: &[Offer], _: Feedback<&[Constraint]>) {
        self.rating.preferences.observe(state);
    }

    fn offer(&mut self, state: &State, offers: &mut Vec<Offer>) -> Result<(), Cause> {
        self.rating.preferences.prepare(state);
        self.picker.pick(state, &mut self.rating, offers);
        Ok(())
    }
}
