//! 64 cases drawn in proportion to a [`Belief`], so that a set of them is one word and its probability is a bit count.

use crate::belief::Belief;
use crate::cases::{Cases, mask};
use crate::feature::MISSING;
use crate::{Case, Catalogue, Critique, State, Strategy, Unit};

pub(crate) const DRAWS: usize = 64;

#[derive(Clone, Debug, Default)]
pub(crate) struct Draws {
    /// In the catalogue's order, so the copies of a case stand together.
    cases: Vec<Case>,
    /// For each feature, the ranks of the drawn cases.
    ranks: Vec<[u32; DRAWS]>,
    patterns: Vec<Pattern>,
}

/// A unit critique of the current case, and the drawn cases that satisfy it.
#[derive(Clone, Copy, Debug)]
struct Pattern {
    unit: Unit,
    covers: u64,
}

impl Draws {
    pub fn draw(&mut self, belief: &Belief, catalogue: &Catalogue) {
        self.cases.resize(DRAWS, 0);
        let filled = belief.sample(&mut self.cases);
        self.cases.truncate(filled);
        self.gather_ranks(catalogue);
    }

    fn gather_ranks(&mut self, catalogue: &Catalogue) {
        self.ranks.clear();
        for feature in catalogue.features() {
            let mut ranks = [MISSING; DRAWS];
            for (rank, &case) in ranks.iter_mut().zip(&self.cases) {
                *rank = feature.ranks[case];
            }
            self.ranks.push(ranks);
        }
    }

    pub fn cases(&self) -> &[Case] {
        &self.cases
    }

    /// Of the drawn cases that are `eligible`, the first with the highest score. `score` gets a case and its lane.
    pub fn best_among(&self, eligible: &Cases, score: impl Fn(usize, Case) -> f32) -> Option<Case> {
        let mut best = None;
        let mut best_score = f32::NEG_INFINITY;
        for (lane, &case) in self.cases.iter().enumerate() {
            let score = score(lane, case);
            if score > best_score && eligible.contains(case) {
                best = Some(case);
                best_score = score;
            }
        }
        best
    }

    /// For each drawn case, the mean over features of the chance that two draws fall on different sides of it.
    pub fn splits(&self, catalogue: &Catalogue) -> [f32; DRAWS] {
        mean_splits(catalogue, &self.cases, &self.ranks)
    }

    /// Hands over up to `k` critiques. Users take the first offer that fits, so each aims at an equal part
    /// of the probability that earlier ones leave. Two parts stay uncovered, for a unit critique to halve.
    pub fn offers(&mut self, state: &State, k: usize, max_size: usize, mut accept: impl FnMut(Critique)) {
        self.patterns.clear();
        find_patterns(state, &self.ranks, &mut self.patterns);
        let mut picked = [Critique::default(); Strategy::MAX_OFFERS];
        let mut uncovered = u64::MAX.checked_shr((DRAWS - self.cases.len()) as u32).unwrap_or(0);
        for pick in 0..k {
            let aim = uncovered.count_ones().div_ceil((k - pick + 2) as u32);
            let mut search = Search { aim, uncovered, picked: &picked[..pick], best: None, miss: u32::MAX };
            // Shorter critiques are tried first, and a longer one must do better.
            for size in 2..=max_size {
                descend(&mut search, &self.patterns, Critique::default(), u64::MAX, size);
            }
            let Some((critique, covers)) = search.best else { return };
            uncovered &= !covers;
            picked[pick] = critique;
            accept(critique);
        }
    }
}

vectorised! {
    fn mean_splits(catalogue: &Catalogue, drawn: &[Case], ranks: &[[u32; DRAWS]]) -> [f32; DRAWS] {
        let mut sums = [0u32; DRAWS];
        let all = drawn.len() as u32;
        for (feature, ranks) in catalogue.features().iter().zip(ranks) {
            let mut below = [0u32; DRAWS];
            let mut above = [0u32; DRAWS];
            let mut first_copy = 0;
            for copies in drawn.chunk_by(|a, b| a == b) {
                let other = ranks[first_copy];
                let times = copies.len() as u32;
                first_copy += copies.len();
                if other != MISSING {
                    for lane in 0..DRAWS {
                        below[lane] += if other < ranks[lane] { times } else { 0 };
                        above[lane] += if other > ranks[lane] { times } else { 0 };
                    }
                }
            }
            let is_ordered = u32::from(feature.kind().is_ordered());
            for lane in 0..DRAWS {
                let differing = below[lane] + above[lane];
                let pairs = differing * (all - differing) + is_ordered * below[lane] * above[lane];
                sums[lane] += if ranks[lane] == MISSING { 0 } else { pairs };
            }
        }
        sums.map(|pairs| 2.0 * pairs as f32 / (DRAWS * DRAWS * ranks.len()) as f32)
    }
}

vectorised! {
    fn find_patterns(state: &State, ranks: &[[u32; DRAWS]], patterns: &mut Vec<Pattern>) {
        for (index, (feature, ranks)) in state.catalogue.features().iter().zip(ranks).enumerate() {
            let current = feature.ranks[state.current];
            if current == MISSING {
                continue;
            }
            let below = mask(ranks, |rank| rank < current);
            let above = mask(ranks, |rank| rank > current && rank != MISSING);
            let sides = if feature.kind().is_ordered() {
                [below, above]
            } else if let Some(sets) = &feature.sets {
                let filled = mask(ranks, |rank| rank != MISSING);
                let has = mask(ranks, |rank| rank != MISSING && sets.has(rank.into(), current.into()));
                [has, filled & !has]
            } else {
                [mask(ranks, |rank| rank == current), below | above]
            };
            for (side, covers) in sides.into_iter().enumerate() {
                if covers != 0 {
                    patterns.push(Pattern { unit: Unit::new(index, side), covers });
                }
            }
        }
    }
}

/// The search for a critique that covers `aim` of the uncovered draws.
struct Search<'a> {
    aim: u32,
    uncovered: u64,
    picked: &'a [Critique],
    /// The best so far with the draws that it covers, and how far it is from the aim.
    best: Option<(Critique, u64)>,
    miss: u32,
}

vectorised! {
    /// Tries every critique that adds `parts` of `patterns` to `prefix`.
    fn descend(search: &mut Search, patterns: &[Pattern], prefix: Critique, prefix_covers: u64, parts: usize) {
        for (position, pattern) in patterns.iter().enumerate() {
            if search.miss == 0 {
                return;
            }
            let covers = prefix_covers & pattern.covers;
            let gain = (covers & search.uncovered).count_ones();
            if parts > 1 {
                // More parts only cover less.
                if covers != 0 && search.aim.saturating_sub(gain) < search.miss {
                    descend(search, &patterns[position + 1..], prefix.and(pattern.unit), covers, parts - 1);
                }
                continue;
            }
            let miss = if gain == 0 && search.aim > 0 { DRAWS as u32 } else { gain.abs_diff(search.aim) };
            if miss < search.miss && covers != 0 && !search.picked.contains(&prefix.and(pattern.unit)) {
                search.miss = miss;
                search.best = Some((prefix.and(pattern.unit), covers));
            }
        }
    }
}
