//! Finds the compound critiques with enough support, depth first, by intersecting sets of cases.

use crate::cases::{Cases, keep_blocks_whole, ones};
use crate::{Critique, State, Strategy, TIE, Unit};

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
    let ways_to_add = |part: usize| 2.0 * features.saturating_sub(part) as f64 / (part + 1) as f64;
    (2..=max_size).map(|size| (0..size).map(ways_to_add).product::<f64>()).sum()
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Miner {
    candidates: Vec<Offer>,
    levels: Vec<Level>,
}

/// One depth of the search.
#[derive(Clone, Debug)]
struct Level {
    /// The cases that satisfy the critique being extended.
    cases: Cases,
    /// The ways to extend it that keep enough of them.
    extensions: Vec<Extension>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Extension {
    unit: Unit,
    matches: u32,
}

impl Miner {
    /// The candidates. Those of one size are in the order of their unit critiques.
    pub fn mine(&mut self, state: &State, strategy: &Strategy) -> &mut Vec<Offer> {
        let floor = (strategy.min_support * state.left as f64 - TIE).ceil().max(1.0) as u32;
        let empty_level = || Level { cases: Cases::none(state.catalogue.size()), extensions: Vec::new() };
        self.levels.resize_with(strategy.max_size, empty_level);
        let first = &mut self.levels[0];
        first.cases.copy_from(&state.remaining);
        first.extensions.clear();
        let units = state.catalogue.units().map(|unit| Extension { unit, matches: state.support(unit) });
        first.extensions.extend(units.filter(|extension| extension.matches >= floor));
        self.candidates.clear();
        extend(state, floor, Critique::default(), &mut self.levels, &mut self.candidates);
        &mut self.candidates
    }
}

vectorised! {
    /// Adds every frequent critique made of `prefix` and two or more of the first level's units.
    fn extend(state: &State, floor: u32, prefix: Critique, levels: &mut [Level], found: &mut Vec<Offer>) {
        let [level, deeper @ ..] = levels else { return };
        for position in 0..level.extensions.len().saturating_sub(1) {
            let unit = level.extensions[position].unit;
            let later = &level.extensions[position + 1..];
            let Level { cases, extensions } = &mut deeper[0];
            for ((block, &a), &b) in cases.0.iter_mut().zip(&level.cases.0).zip(&state.pattern(unit).0) {
                *block = a & b;
                keep_blocks_whole();
            }
            extensions.resize(later.len(), Extension::default());
            let mut kept = 0;
            // Each is written, and kept or not: a branch on its count could not be predicted.
            for &Extension { unit, .. } in later {
                let matches = ones(cases.0.iter().zip(&state.pattern(unit).0).map(|(&a, &b)| a & b));
                extensions[kept] = Extension { unit, matches };
                kept += usize::from(matches >= floor);
            }
            extensions.truncate(kept);
            let stem = prefix.and(unit);
            found.extend(extensions.iter().map(|last| Offer { critique: stem.and(last.unit), matches: last.matches }));
            if extensions.len() > 1 && deeper.len() > 1 {
                extend(state, floor, stem, deeper, found);
            }
        }
    }
}
