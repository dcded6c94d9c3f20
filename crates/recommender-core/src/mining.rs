//! Finds the compound critiques with enough support, depth first, by intersecting sets of cases.

use crate::cases::{Cases, keep_blocks_whole, ones};
use crate::state::State;
use crate::{Critique, Strategy, TIE, Unit};

/// The most compound critiques that a catalogue and a `max-size` may allow in one cycle.
pub const CANDIDATE_BUDGET: usize = 2_000_000;

/// A compound critique, and the number of remaining cases that satisfy it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Offer {
    pub critique: Critique,
    pub matches: u32,
}

/// The number of critiques of 2 to `max_size` parts, each part on its own feature.
pub(crate) fn possible_candidates(features: usize, max_size: usize) -> f64 {
    let of_size = |size| (0..size).map(|part| 2.0 * features.saturating_sub(part) as f64 / (part + 1) as f64);
    (2..=max_size).map(|size| of_size(size).product::<f64>()).sum()
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Miner {
    /// Those of one size are in the order of their unit critiques.
    pub candidates: Vec<Offer>,
    /// For each depth: the cases of the critique being extended, and the units that can extend it, with their matches.
    levels: Vec<(Cases, Vec<(Unit, u32)>)>,
}

impl Miner {
    pub fn mine(&mut self, state: &State, strategy: &Strategy) {
        let floor = (strategy.min_support * state.left as f64 - TIE).ceil().max(1.0) as u32;
        self.levels.resize_with(strategy.max_size, || (Cases::none(state.catalogue.size()), Vec::new()));
        self.candidates.clear();
        let (cases, frequent) = &mut self.levels[0];
        cases.copy_from(&state.remaining);
        frequent.clear();
        frequent.extend(state.catalogue.units().map(|unit| (unit, state.support(unit))).filter(|own| own.1 >= floor));
        extend(state, floor, Critique::default(), &mut self.levels, &mut self.candidates);
    }
}

vectorised! {
    /// Adds every frequent critique made of `prefix` and two or more of the first level's units.
    fn extend(state: &State, floor: u32, prefix: Critique, levels: &mut [(Cases, Vec<(Unit, u32)>)], found: &mut Vec<Offer>) {
        let [(prefix_cases, units), deeper @ ..] = levels else { return };
        for (position, &(unit, _)) in units.iter().enumerate().take(units.len().saturating_sub(1)) {
            let (cases, frequent) = &mut deeper[0];
            for ((block, &a), &b) in cases.0.iter_mut().zip(&prefix_cases.0).zip(&state.pattern(unit).0) {
                *block = a & b;
                keep_blocks_whole();
            }
            let (stem, later, mut kept) = (prefix.and(unit), &units[position + 1..], 0);
            frequent.resize(later.len(), Default::default());
            // Each is written, and kept or not: a branch on its count could not be predicted.
            for &(last, _) in later {
                let matches = ones(cases.0.iter().zip(&state.pattern(last).0).map(|(&a, &b)| a & b));
                frequent[kept] = (last, matches);
                kept += usize::from(matches >= floor);
            }
            frequent.truncate(kept);
            found.extend(frequent.iter().map(|&(last, matches)| Offer { critique: stem.and(last), matches }));
            if frequent.len() > 1 && deeper.len() > 1 {
                extend(state, floor, stem, deeper, found);
            }
        }
    }
}
