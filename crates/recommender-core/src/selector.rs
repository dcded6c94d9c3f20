//! Picks the offers from the mined candidates, one at a time.

use crate::cases::{self, Cases};
use crate::state::State;
use crate::{Offer, Strategy, TIE, Unit, random};

/// Which compound critiques are offered. *Rare* is 1 - support; *fresh* is 1 - the Jaccard overlap
/// with the offers already picked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Selector {
    /// Offers nothing.
    None,
    /// Rare.
    LowSupport,
    /// Support.
    HighSupport,
    /// Rare × fresh, over unit critiques.
    Diversity,
    /// alpha × rare + (1 - alpha) × fresh, over unit critiques.
    FeatureOverlap,
    /// The same, over the cases that the critiques cover.
    CaseOverlap,
    /// A draw that depends on the strategy's seed, the cycle and the current case.
    Random,
    /// The critiques that divide the probability of being the wanted case most evenly.
    Informed,
}

impl Selector {
    pub fn uses_alpha(self) -> bool {
        matches!(self, Self::FeatureOverlap | Self::CaseOverlap)
    }

    /// Whether it picks from the candidates that reach `min-support`.
    pub fn mines(self) -> bool {
        !matches!(self, Self::None | Self::Informed)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Picker {
    qualities: Vec<f64>,
    /// For each unit critique, 1 if a picked offer has it.
    picked_units: Vec<u8>,
    covered: Cases,
    scratch: Cases,
}

impl Picker {
    pub fn new(state: &State) -> Self {
        let picked_units = vec![0; state.catalogue.units().count()];
        Self { qualities: Vec::new(), picked_units, covered: state.remaining.clone(), scratch: state.remaining.clone() }
    }

    /// Moves up to `k` candidates to `offers`.
    pub fn pick(&mut self, state: &State, strategy: &Strategy, candidates: &mut Vec<Offer>, offers: &mut Vec<Offer>) {
        self.picked_units.fill(0);
        self.covered.clear();
        while offers.len() < strategy.k && !candidates.is_empty() {
            self.rate(state, strategy, candidates, offers.len());
            let offer = candidates.swap_remove(earliest_best(candidates, &self.qualities));
            offer.critique.units().iter().for_each(|unit| self.picked_units[unit.index()] = 1);
            if strategy.selector == Selector::CaseOverlap {
                state.cover(offer.critique, &mut self.scratch);
                cases::unite(&mut self.covered, &self.scratch);
            }
            offers.push(offer);
        }
    }

    fn rate(&mut self, state: &State, strategy: &Strategy, candidates: &[Offer], picked: usize) {
        let per_case = 1.0 / state.left as f64;
        let rare = |offer: &Offer| 1.0 - f64::from(offer.matches) * per_case;
        let blend = |offer: &Offer, fresh: f64| strategy.alpha * rare(offer) + (1.0 - strategy.alpha) * fresh;
        let fresh = |own: u32, others: u32, shared: u32| 1.0 - f64::from(shared) / f64::from(own + others - shared);
        let picked_units: u32 = self.picked_units.iter().map(|&flag| u32::from(flag)).sum();
        let fresh_units = |offer: &Offer| {
            let units = offer.critique.units();
            let shared = units.iter().map(|unit| u32::from(self.picked_units[unit.index()])).sum();
            fresh(units.len() as u32, picked_units, shared)
        };
        let (qualities, each) = (&mut self.qualities, candidates.iter());
        qualities.clear();
        match strategy.selector {
            Selector::HighSupport => qualities.extend(each.map(|offer| -rare(offer))),
            Selector::Diversity if picked > 0 => qualities.extend(each.map(|offer| rare(offer) * fresh_units(offer))),
            Selector::FeatureOverlap | Selector::CaseOverlap if picked == 0 => {
                qualities.extend(each.map(|offer| blend(offer, 1.0)));
            }
            Selector::FeatureOverlap => qualities.extend(each.map(|offer| blend(offer, fresh_units(offer)))),
            Selector::CaseOverlap => {
                let covered = cases::count(&self.covered);
                let mut stem: &[Unit] = &[];
                for offer in each {
                    // Neighbouring candidates mostly differ in their last part alone.
                    let Some((&last, rest)) = offer.critique.units().split_last() else { continue };
                    if !rest.iter().eq(std::mem::replace(&mut stem, rest)) {
                        self.scratch.copy_from(&self.covered);
                        rest.iter().for_each(|&unit| cases::intersect(&mut self.scratch, state.pattern(unit)));
                    }
                    qualities.push(blend(
                        offer,
                        fresh(offer.matches, covered, cases::count_shared(&self.scratch, state.pattern(last))),
                    ));
                }
            }
            Selector::Random => {
                let draw = random::mix([strategy.seed, state.cycle as u64, state.current as u64, picked as u64]);
                let chosen = (draw % candidates.len() as u64) as usize;
                qualities.extend((0..candidates.len()).map(|index| f64::from(index == chosen)));
            }
            _ => qualities.extend(each.map(rare)),
        }
    }
}

/// Ties go to lower support, then more parts, then the order of the unit critiques.
fn earliest_best(candidates: &[Offer], qualities: &[f64]) -> usize {
    let floor = highest(qualities) - TIE;
    let order = |&index: &usize| {
        let units = candidates[index].critique.units();
        (candidates[index].matches, std::cmp::Reverse(units.len()), units)
    };
    (0..qualities.len()).filter(|&index| qualities[index] >= floor).min_by_key(order).unwrap_or(0)
}

vectorised! {
    fn highest(values: &[f64]) -> f64 {
        values.iter().copied().fold(f64::NEG_INFINITY, f64::max)
    }
}
