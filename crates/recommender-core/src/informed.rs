//! The `informed` ranking and selector. Both work on 64 cases drawn in proportion to the [`Belief`],
//! so that a set of them is one word and its probability is a bit count.

use crate::belief::Belief;
use crate::cases::mask;
use crate::feature::MISSING;
use crate::state::State;
use crate::{Case, Critique, Kind, Strategy, Unit};

const DRAWS: usize = 64;
/// What the chance of being the wanted case is worth, against the mean split of its features.
const HIT_WEIGHT: f32 = 2.0;

#[derive(Clone, Debug, Default)]
pub(crate) struct Informed {
    pub belief: Belief,
    drawn: Vec<Case>,
    /// For each feature, the ranks of the drawn cases.
    ranks: Vec<[u32; DRAWS]>,
    /// The unit critiques of the current case, each with the drawn cases that satisfy it.
    units: Vec<(Unit, u64)>,
}

impl Informed {
    fn draw(&mut self, state: &State) {
        self.drawn.resize(DRAWS, 0);
        let filled = self.belief.sample(&mut self.drawn);
        self.drawn.truncate(filled);
        self.ranks.clear();
        for feature in state.catalogue.features() {
            let mut ranks = [MISSING; DRAWS];
            ranks.iter_mut().zip(&self.drawn).for_each(|(rank, &case)| *rank = feature.ranks[case]);
            self.ranks.push(ranks);
        }
    }

    pub fn best(&mut self, state: &State) -> Option<Case> {
        self.draw(state);
        let splits = mean_splits(state, &self.drawn, &self.ranks);
        let score = |lane: usize| splits[lane] + HIT_WEIGHT * self.belief.probability(self.drawn[lane]) as f32;
        let eligible = (0..self.drawn.len()).filter(|&lane| state.satisfying.contains(self.drawn[lane]));
        let best = eligible.map(|lane| (lane, score(lane))).reduce(|a, b| if b.1 > a.1 { b } else { a });
        best.map(|(lane, _)| self.drawn[lane]).or_else(|| self.belief.likeliest(&state.satisfying))
    }

    /// Hands over up to `k` critiques. Users take the first offer that fits, so each aims at an equal part
    /// of the probability that earlier ones leave. Two parts stay uncovered, for a unit critique to halve.
    pub fn offer(&mut self, state: &State, strategy: &Strategy, mut accept: impl FnMut(Critique)) {
        self.draw(state);
        self.units.clear();
        patterns(state, &self.ranks, &mut self.units);
        let mut picked = [Critique::default(); Strategy::MAX_OFFERS];
        let mut uncovered = u64::MAX.checked_shr((DRAWS - self.drawn.len()) as u32).unwrap_or(0);
        for pick in 0..strategy.k {
            let aim = uncovered.count_ones().div_ceil((strategy.k - pick + 2) as u32);
            let mut search = Search { aim, uncovered, picked: &picked[..pick], best: None, miss: u32::MAX };
            // Shorter critiques are tried first, and a longer one must do better.
            for size in 2..=strategy.max_size {
                descend(&mut search, &self.units, Critique::default(), u64::MAX, size);
            }
            let Some((critique, covers)) = search.best else { return };
            uncovered &= !covers;
            picked[pick] = critique;
            accept(critique);
        }
    }
}

vectorised! {
    /// For each drawn case, the mean over features of the chance that two draws fall on different sides of it.
    fn mean_splits(state: &State, drawn: &[Case], ranks: &[[u32; DRAWS]]) -> [f32; DRAWS] {
        let mut sums = [0u32; DRAWS];
        let all = drawn.len() as u32;
        for (feature, ranks) in state.catalogue.features().iter().zip(ranks) {
            let (mut below, mut above, mut lane) = ([0u32; DRAWS], [0u32; DRAWS], 0);
            for copies in drawn.chunk_by(|a, b| a == b) {
                let (other, times) = (ranks[lane], copies.len() as u32);
                lane += copies.len();
                if other != MISSING {
                    for own in 0..DRAWS {
                        below[own] += if other < ranks[own] { times } else { 0 };
                        above[own] += if other > ranks[own] { times } else { 0 };
                    }
                }
            }
            let ordered = u32::from(feature.kind() != Kind::Nominal);
            for own in 0..DRAWS {
                let differing = below[own] + above[own];
                let pairs = differing * (all - differing) + ordered * below[own] * above[own];
                sums[own] += if ranks[own] == MISSING { 0 } else { pairs };
            }
        }
        sums.map(|pairs| 2.0 * pairs as f32 / (DRAWS * DRAWS * ranks.len()) as f32)
    }
}

vectorised! {
    fn patterns(state: &State, ranks: &[[u32; DRAWS]], units: &mut Vec<(Unit, u64)>) {
        for (index, (feature, ranks)) in state.catalogue.features().iter().zip(ranks).enumerate() {
            let own = feature.ranks[state.current];
            let below = mask(ranks, |rank| rank < own);
            let above = mask(ranks, |rank| rank > own && rank != MISSING);
            let sides = match feature.kind() {
                _ if own == MISSING => [0, 0],
                Kind::Nominal => [mask(ranks, |rank| rank == own), below | above],
                _ => [below, above],
            };
            units.extend((0..2).filter(|&side| sides[side] != 0).map(|side| (Unit::new(index, side), sides[side])));
        }
    }
}

/// The search for a critique that covers `aim` of the uncovered draws.
struct Search<'a> {
    aim: u32,
    uncovered: u64,
    picked: &'a [Critique],
    best: Option<(Critique, u64)>,
    miss: u32,
}

vectorised! {
    /// Tries every critique that adds `parts` of `units` to `prefix`.
    fn descend(search: &mut Search, units: &[(Unit, u64)], prefix: Critique, prefix_covers: u64, parts: usize) {
        for (position, &(unit, unit_covers)) in units.iter().enumerate() {
            if search.miss == 0 {
                return;
            }
            let covers = prefix_covers & unit_covers;
            let gain = (covers & search.uncovered).count_ones();
            if parts > 1 {
                // More parts only cover less.
                if covers != 0 && search.aim.saturating_sub(gain) < search.miss {
                    descend(search, &units[position + 1..], prefix.and(unit), covers, parts - 1);
                }
                continue;
            }
            let miss = if gain == 0 && search.aim > 0 { DRAWS as u32 } else { gain.abs_diff(search.aim) };
            if miss < search.miss && covers != 0 && !search.picked.contains(&prefix.and(unit)) {
                (search.miss, search.best) = (miss, Some((prefix.and(unit), covers)));
            }
        }
    }
}
