//! What the selectors that mine have in common: they pick offers from the candidates, one at a time.

use std::cmp::Reverse;

use crate::mining::Miner;
use crate::{Cause, Offer, Policy, Setup, State, Strategy, TIE, Unit};

/// How a selector judges candidates.
pub(crate) trait Rating: Send {
    /// Gives each candidate a quality, in its place in `qualities`. The best is picked, and
    /// leaves the candidates by `swap_remove`.
    fn rate(&mut self, round: &Round, qualities: &mut [f64]);
}

/// The choice of one offer.
pub(crate) struct Round<'r> {
    pub state: &'r State<'r>,
    pub strategy: &'r Strategy,
    pub candidates: &'r [Offer],
    pub picked: &'r [Offer],
    /// For each unit critique, 1 if a picked offer has it.
    is_unit_picked: &'r [u8],
    units_picked: u32,
    share_of_one_case: f64,
}

impl Round<'_> {
    /// Rates each candidate by itself.
    #[inline(always)]
    pub fn rate_each(&self, qualities: &mut [f64], quality: impl Fn(&Offer) -> f64) {
        for (slot, offer) in qualities.iter_mut().zip(self.candidates) {
            *slot = quality(offer);
        }
    }

    /// 1 - support.
    #[inline(always)]
    pub fn rarity(&self, offer: &Offer) -> f64 {
        1.0 - f64::from(offer.matches) * self.share_of_one_case
    }

    /// 1 - the Jaccard overlap of its unit critiques with those of the offers already picked.
    #[inline(always)]
    pub fn freshness(&self, offer: &Offer) -> f64 {
        if self.picked.is_empty() {
            return 1.0;
        }
        let units = offer.critique.units();
        let shared = units.iter().map(|unit| u32::from(self.is_unit_picked[unit.index()])).sum();
        jaccard_distance(units.len() as u32, self.units_picked, shared)
    }

    /// alpha × rarity + (1 - alpha) × freshness.
    #[inline(always)]
    pub fn blend(&self, offer: &Offer, freshness: f64) -> f64 {
        self.strategy.alpha * self.rarity(offer) + (1.0 - self.strategy.alpha) * freshness
    }
}

/// From the sizes of two sets and of their intersection.
#[inline(always)]
pub(crate) fn jaccard_distance(first: u32, second: u32, shared: u32) -> f64 {
    1.0 - f64::from(shared) / f64::from(first + second - shared)
}

pub(crate) struct Picker<'a> {
    strategy: &'a Strategy,
    miner: Miner,
    qualities: Vec<f64>,
    is_unit_picked: Vec<u8>,
}

impl<'a> Picker<'a> {
    pub fn new(setup: Setup<'a>) -> Self {
        let is_unit_picked = vec![0; setup.catalogue.units().count()];
        Self { strategy: setup.strategy, miner: Miner::default(), qualities: Vec::new(), is_unit_picked }
    }

    /// Mines the candidates, and moves up to `k` of them to `offers`.
    pub fn pick(&mut self, state: &State, rating: &mut impl Rating, offers: &mut Vec<Offer>) {
        let candidates = self.miner.mine(state, self.strategy);
        self.is_unit_picked.fill(0);
        while offers.len() < self.strategy.k && !candidates.is_empty() {
            let round = Round {
                state,
                strategy: self.strategy,
                candidates,
                picked: offers,
                is_unit_picked: &self.is_unit_picked,
                units_picked: self.is_unit_picked.iter().map(|&flag| u32::from(flag)).sum(),
                share_of_one_case: 1.0 / state.left as f64,
            };
            self.qualities.resize(candidates.len(), 0.0);
            rating.rate(&round, &mut self.qualities);
            let offer = candidates.swap_remove(earliest_best(candidates, &self.qualities));
            for unit in offer.critique.units() {
                self.is_unit_picked[unit.index()] = 1;
            }
            offers.push(offer);
        }
    }
}

/// A selector that is nothing but a rating.
pub(crate) fn selector<'a>(setup: Setup<'a>, rating: impl Rating + 'a) -> Box<dyn Policy + 'a> {
    Box::new(RatingSelector { picker: Picker::new(setup), rating })
}

struct RatingSelector<'a, R> {
    picker: Picker<'a>,
    rating: R,
}

impl<R: Rating> Policy for RatingSelector<'_, R> {
    fn offer(&mut self, state: &State, offers: &mut Vec<Offer>) -> Result<(), Cause> {
        self.picker.pick(state, &mut self.rating, offers);
        Ok(())
    }
}

/// Ties go to lower support, then more parts, then the order of the unit critiques.
#[inline(always)]
pub(crate) fn tie_order(offer: &Offer) -> (u32, Reverse<usize>, &[Unit]) {
    let units = offer.critique.units();
    (offer.matches, Reverse(units.len()), units)
}

fn earliest_best(candidates: &[Offer], qualities: &[f64]) -> usize {
    let floor = highest(qualities) - TIE;
    let best = (0..qualities.len()).filter(|&index| qualities[index] >= floor);
    best.min_by_key(|&index| tie_order(&candidates[index])).unwrap_or(0)
}

vectorised! {
    fn highest(values: &[f64]) -> f64 {
        values.iter().copied().fold(f64::NEG_INFINITY, f64::max)
    }
}
