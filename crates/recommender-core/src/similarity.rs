//! Similarity, and searches by it.
//!
//! A byte-wide sketch of every case bounds its distance from the current one, 64 cases at a time. Only
//! cases that the bounds cannot settle are scored exactly, so the sketch changes speed and never results.

use crate::cases::{Cases, bits, keep_blocks_whole, mask};
use crate::feature::MISSING;
use crate::{Case, Feature, Kind, TIE};

#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
struct Lanes([u8; 64]);

#[derive(Clone, Debug)]
pub(crate) struct Space {
    /// They sum to 1.
    pub weights: Vec<f64>,
    nominal: Vec<bool>,
    /// Case by case: each value's place in its range, or a nominal level's number, or NaN.
    points: Vec<f64>,
    /// For each 64 cases, feature by feature: the weighted point in steps of `step`, or the level.
    sketch: Vec<Lanes>,
    step: f64,
    /// Cases whose sketch may understate their distance by any amount.
    loose: Cases,
}

/// A value's place between the least and the greatest, from 0 to 1. NaN stays NaN.
fn place(value: f64, least: f64, most: f64) -> f64 {
    if most == least {
        value - least
    } else if (most - least).is_finite() {
        (value - least) / (most - least)
    } else {
        // Halves keep the range finite.
        (value / 2.0 - least / 2.0) / (most / 2.0 - least / 2.0)
    }
}

impl Space {
    pub fn new(features: &[Feature], cases: usize) -> Self {
        let total: f64 = features.iter().map(|feature| feature.weight).sum();
        let weights: Vec<f64> = features.iter().map(|feature| feature.weight / total).collect();
        let step = weights.iter().copied().fold(0.0, f64::max) / 255.0;
        let nominal: Vec<bool> = features.iter().map(|feature| feature.kind() == Kind::Nominal).collect();
        let ranges: Vec<Option<(f64, f64)>> = features.iter().map(Feature::range).collect();
        let mut points = Vec::with_capacity(cases * features.len());
        let mut sketch = vec![Lanes([0; 64]); cases.div_ceil(64) * features.len()];
        let mut loose = Cases::none(cases);
        for case in 0..cases {
            for (index, feature) in features.iter().enumerate() {
                let point = match ranges[index] {
                    Some((least, most)) if !nominal[index] => place(feature.value(case), least, most),
                    _ => feature.value(case),
                };
                let coarse = if nominal[index] { point } else { point * weights[index] / step };
                if feature.ranks[case] == MISSING || (nominal[index] && point >= 255.0) {
                    loose.insert(case);
                }
                points.push(point);
                sketch[case / 64 * features.len() + index].0[case % 64] = coarse as u8;
            }
        }
        Self { weights, nominal, points, sketch, step, loose }
    }

    #[inline(always)]
    fn point(&self, case: Case) -> &[f64] {
        &self.points[case * self.weights.len()..][..self.weights.len()]
    }

    pub fn difference(&self, feature: usize, a: Case, b: Case) -> f64 {
        gap(self.point(a)[feature], self.point(b)[feature])
    }

    #[inline(always)]
    pub fn similarity(&self, weights: &[f64], a: Case, b: Case) -> f64 {
        // Four features at a time, in one order on every processor.
        let (a, b, weights) =
            (self.point(a).as_chunks::<4>(), self.point(b).as_chunks::<4>(), weights.as_chunks::<4>());
        let part = |a: f64, b: f64, weight: f64| weight * (1.0 - gap(a, b));
        let mut sums = [0.0; 4];
        for ((a, b), weights) in a.0.iter().zip(b.0).zip(weights.0) {
            sums = std::array::from_fn(|lane| sums[lane] + part(a[lane], b[lane], weights[lane]));
            keep_blocks_whole();
        }
        let rest = a.1.iter().zip(b.1).zip(weights.1);
        rest.fold((sums[0] + sums[2]) + (sums[1] + sums[3]), |sum, ((&a, &b), &weight)| sum + part(a, b, weight))
    }
}

/// Different levels are at least 1 apart, and `min` turns a missing value's NaN into 1.
#[inline(always)]
fn gap(a: f64, b: f64) -> f64 {
    (a - b).abs().min(1.0)
}

/// A case to measure others against.
#[derive(Clone, Debug, Default)]
pub(crate) struct Probe {
    case: Case,
    weights: Vec<f64>,
    numeric: Vec<(usize, u8)>,
    /// The feature, the level, and the steps that another level costs.
    nominal: Vec<(usize, u8, u8)>,
    /// The highest similarity possible.
    ceiling: f64,
}

impl Probe {
    pub fn aim(&mut self, space: &Space, case: Case, uses: impl Fn(usize) -> bool) {
        self.case = case;
        self.ceiling = 0.0;
        self.weights.clear();
        self.numeric.clear();
        self.nominal.clear();
        for (feature, &weight) in space.weights.iter().enumerate() {
            let counts = uses(feature) && !space.point(case)[feature].is_nan();
            self.weights.push(if counts { weight } else { 0.0 });
            self.ceiling += self.weights[feature];
            let coarse = space.sketch[case / 64 * space.weights.len() + feature].0[case % 64];
            match (counts, space.nominal[feature]) {
                (true, true) => self.nominal.push((feature, coarse, (weight / space.step) as u8)),
                (true, false) => self.numeric.push((feature, coarse)),
                (false, _) => {}
            }
        }
    }

    /// The sketched distances of 64 cases, in steps.
    #[inline(always)]
    fn distances(&self, space: &Space, word: usize) -> [u16; 64] {
        let sketch = &space.sketch[word * space.weights.len()..][..space.weights.len()];
        let mut sums = [0u16; 64];
        for &(feature, own) in &self.numeric {
            for (sum, &other) in sums.iter_mut().zip(&sketch[feature].0) {
                // `abs_diff` would be compiled on lanes four times as wide.
                *sum += u16::from(other.saturating_sub(own) | own.saturating_sub(other));
            }
        }
        for &(feature, own, cost) in &self.nominal {
            for (sum, &other) in sums.iter_mut().zip(&sketch[feature].0) {
                *sum += u16::from(if other == own { 0 } else { cost });
            }
        }
        sums
    }

    /// Sketched distances below the first are surely more similar than this, and above the second, less.
    #[inline(always)]
    fn band(&self, space: &Space, similarity: f64) -> (u16, u16) {
        let steps = (self.ceiling - similarity) / space.step;
        let rounding = (self.numeric.len() + self.nominal.len() + 1) as f64;
        ((steps - rounding) as u16, (steps + rounding) as u16)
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

/// The best score so far and the cases that may yet tie with it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Leaders {
    best: f64,
    near: Vec<(Case, f64)>,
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
            self.near.push((case, score));
        }
    }

    pub fn winner(&self) -> Option<Case> {
        self.near.iter().filter(|(_, score)| *score >= self.floor()).map(|&(case, _)| case).min()
    }
}

/// Whether one scored case is ranked before another.
#[inline(always)]
pub(crate) fn precedes((case, score): (Case, f64), (other, other_score): (Case, f64)) -> bool {
    (score > other_score + TIE) | ((score >= other_score - TIE) & (case < other))
}

vectorised! {
    /// Enters every case of `among` that could win.
    pub(crate) fn search(space: &Space, probe: &Probe, among: &Cases, scoring: Scoring, leaders: &mut Leaders) {
        let reach = |leaders: &Leaders| probe.band(space, scoring.similarity_for(leaders.floor())).1;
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
    pub(crate) fn count_before(space: &Space, probe: &Probe, among: &Cases, scoring: Scoring, other: (Case, f64)) -> u32 {
        let (sure, limit) = probe.band(space, scoring.similarity_for(other.1));
        let mut count = 0;
        for word in 0..space.sketch.len() / space.weights.len() {
            let members = among.word(word);
            if members == 0 {
                continue;
            }
            let distances = probe.distances(space, word);
            let surely = members & !space.loose.word(word) & mask(&distances, |distance| distance < sure);
            count += surely.count_ones();
            for bit in bits(members & !surely & mask(&distances, |distance| distance <= limit)) {
                let case = word * 64 + bit;
                let score = scoring.of(space.similarity(&probe.weights, probe.case, case));
                count += u32::from(precedes((case, score), other));
            }
        }
        count
    }
}
