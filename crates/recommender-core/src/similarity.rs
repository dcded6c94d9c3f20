//! Searches by similarity.
//!
//! A byte-wide sketch of every case bounds its distance from the current one, 64 cases at a time. Only
//! cases that the bounds cannot settle are scored exactly, so the sketch changes speed and never results.

use crate::cases::{Cases, bits, mask};
use crate::space::Space;
use crate::{Case, TIE};

/// A case to measure others against.
#[derive(Clone, Debug, Default)]
pub(crate) struct Probe {
    case: Case,
    weights: Vec<f64>,
    numeric: Vec<Sketched>,
    nominal: Vec<Sketched>,
    /// The highest similarity possible.
    ceiling: f64,
}

/// One feature of the probe's case.
#[derive(Clone, Copy, Debug)]
struct Sketched {
    feature: usize,
    byte: u8,
    /// The feature's weight in steps, which is what another nominal level costs.
    cost: u8,
}

/// Sketched distances, in steps, around some similarity.
struct Band {
    surely_closer_below: u16,
    surely_farther_above: u16,
}

impl Probe {
    /// Measures from `case`, over the features that `uses` allows.
    pub fn aim(&mut self, space: &Space, case: Case, uses: impl Fn(usize) -> bool) {
        self.case = case;
        self.ceiling = 0.0;
        self.weights.clear();
        self.numeric.clear();
        self.nominal.clear();
        for (feature, &weight) in space.weights.iter().enumerate() {
            if !uses(feature) || space.point(case)[feature].is_nan() {
                self.weights.push(0.0);
                continue;
            }
            self.weights.push(weight);
            self.ceiling += weight;
            if space.sets(feature).is_some() {
                continue;
            }
            let byte = space.sketch[case / 64 * space.weights.len() + feature].0[case % 64];
            let sketched = Sketched { feature, byte, cost: (weight / space.step) as u8 };
            if space.is_nominal[feature] {
                self.nominal.push(sketched);
            } else {
                self.numeric.push(sketched);
            }
        }
    }

    /// The sketched distances of 64 cases, in steps.
    #[inline(always)]
    fn distances(&self, space: &Space, word: usize) -> [u16; 64] {
        let sketch = &space.sketch[word * space.weights.len()..][..space.weights.len()];
        let mut sums = [0u16; 64];
        for &Sketched { feature, byte, .. } in &self.numeric {
            for (sum, &other) in sums.iter_mut().zip(&sketch[feature].0) {
                // `abs_diff` would be compiled on lanes four times as wide.
                *sum += u16::from(other.saturating_sub(byte) | byte.saturating_sub(other));
            }
        }
        for &Sketched { feature, byte, cost } in &self.nominal {
            for (sum, &other) in sums.iter_mut().zip(&sketch[feature].0) {
                *sum += u16::from(if other == byte { 0 } else { cost });
            }
        }
        sums
    }

    #[inline(always)]
    fn band(&self, space: &Space, similarity: f64) -> Band {
        let steps = (self.ceiling - similarity) / space.step;
        let rounding = (self.numeric.len() + self.nominal.len() + 1) as f64;
        Band { surely_closer_below: (steps - rounding) as u16, surely_farther_above: (steps + rounding) as u16 }
    }
}

/// A score that rises with similarity.
#[derive(Clone, Copy)]
pub(crate) struct Scoring {
    pub base: f64,
    pub slope: f64,
}

impl Scoring {
    pub const SIMILARITY: Self = Self { base: 0.0, slope: 1.0 };

    #[inline(always)]
    pub fn of(self, similarity: f64) -> f64 {
        self.base + self.slope * similarity
    }

    #[inline(always)]
    fn similarity_for(self, score: f64) -> f64 {
        (score - self.base) / self.slope
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Scored {
    pub case: Case,
    pub score: f64,
}

impl Scored {
    /// Whether it is ranked before another. Ties go to the earlier case.
    #[inline(always)]
    pub fn precedes(self, other: Self) -> bool {
        (self.score > other.score + TIE) | ((self.score >= other.score - TIE) & (self.case < other.case))
    }
}

/// The best score so far and the cases that may yet tie with it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Leaders {
    best: f64,
    near: Vec<Scored>,
}

impl Leaders {
    pub fn reset(&mut self) {
        self.best = f64::NEG_INFINITY;
        self.near.clear();
    }

    /// No case that scores less can win.
    #[inline(always)]
    pub fn floor(&self) -> f64 {
        self.best - TIE
    }

    #[inline(always)]
    pub fn enter(&mut self, case: Case, score: f64) {
        if score - TIE > self.best {
            self.near.clear();
        }
        if score >= self.floor() {
            self.best = self.best.max(score);
            self.near.push(Scored { case, score });
        }
    }

    pub fn winner(&self) -> Option<Case> {
        self.near.iter().filter(|near| near.score >= self.floor()).map(|near| near.case).min()
    }
}

vectorised! {
    /// Enters every case of `among` that could win.
    pub(crate) fn search(space: &Space, probe: &Probe, among: &Cases, scoring: Scoring, leaders: &mut Leaders) {
        let reach = |leaders: &Leaders| probe.band(space, scoring.similarity_for(leaders.floor())).surely_farther_above;
        let mut limit = reach(leaders);
        for word in 0..space.sketch.len() / space.weights.len() {
            let members = among.word(word);
            if members == 0 {
                continue;
            }
            let distances = probe.distances(space, word);
            if distances.iter().fold(u16::MAX, |least, &distance| least.min(distance)) > limit {
                continue;
            }
            for bit in bits(members & mask(&distances, |distance| distance <= limit)) {
                if distances[bit] <= limit {
                    let case = word * 64 + bit;
                    leaders.enter(case, scoring.of(space.similarity(&probe.weights, probe.case, case)));
                    limit = reach(leaders);
                }
            }
        }
    }
}

vectorised! {
    /// How many cases of `among` are ranked before a scored case.
    pub(crate) fn count_before(space: &Space, probe: &Probe, among: &Cases, scoring: Scoring, other: Scored) -> u32 {
        let band = probe.band(space, scoring.similarity_for(other.score));
        let mut count = 0;
        for word in 0..space.sketch.len() / space.weights.len() {
            let members = among.word(word);
            if members == 0 {
                continue;
            }
            let distances = probe.distances(space, word);
            let closer = mask(&distances, |distance| distance < band.surely_closer_below);
            let surely = members & !space.loose.word(word) & closer;
            count += surely.count_ones();
            for bit in bits(members & !surely & mask(&distances, |distance| distance <= band.surely_farther_above)) {
                let case = word * 64 + bit;
                let score = scoring.of(space.similarity(&probe.weights, probe.case, case));
                count += u32::from(Scored { case, score }.precedes(other));
            }
        }
        count
    }
}
