//! Cases as points, between which similarity is measured.

use std::sync::{Arc, OnceLock};

use crate::cases::{Cases, keep_blocks_whole};
use crate::sets::Sets;
use crate::{Case, Feature};

/// One byte for each of 64 cases.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub(crate) struct Lanes(pub [u8; 64]);

#[derive(Clone, Debug)]
pub(crate) struct Space {
    /// They sum to 1.
    pub weights: Vec<f64>,
    pub is_nominal: Vec<bool>,
    /// Case by case: each value's place in its range, or the number of its level or set, or NaN.
    points: Vec<f64>,
    /// The same feature by feature, 64 cases at a time. Few strategies need it.
    columns: OnceLock<Vec<Vec<[f64; 64]>>>,
    set_features: Vec<SetFeature>,
    /// For each 64 cases, feature by feature: the weighted point in steps of `step`, or the level.
    /// A distance in the sketch never overstates the true one by more than a step a feature.
    pub sketch: Vec<Lanes>,
    pub step: f64,
    /// Cases whose sketch may understate their distance by any amount.
    pub loose: Cases,
}

#[derive(Clone, Debug)]
struct SetFeature {
    feature: usize,
    sets: Arc<Sets>,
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

/// The point of each of a feature's distinct values.
fn points_of_values(feature: &Feature) -> Vec<f64> {
    match feature.range() {
        Some((least, most)) if feature.is_logarithmic => {
            feature.values.iter().map(|value| place(value.ln(), least.ln(), most.ln())).collect()
        }
        Some((least, most)) if feature.kind().is_ordered() => {
            feature.values.iter().map(|&value| place(value, least, most)).collect()
        }
        _ => feature.values.clone(),
    }
}

impl Space {
    pub fn new(features: &[Feature], cases: usize) -> Self {
        let total: f64 = features.iter().map(|feature| feature.weight).sum();
        let weights: Vec<f64> = features.iter().map(|feature| feature.weight / total).collect();
        let step = weights.iter().copied().fold(0.0, f64::max) / 255.0;
        let is_nominal: Vec<bool> = features.iter().map(|feature| !feature.kind().is_ordered()).collect();
        let points_by_rank: Vec<Vec<f64>> = features.iter().map(points_of_values).collect();
        let mut points = Vec::with_capacity(cases * features.len());
        let mut sketch = vec![Lanes([0; 64]); cases.div_ceil(64) * features.len()];
        let set_feature = |feature: usize| Some(SetFeature { feature, sets: features[feature].sets.clone()? });
        let set_features: Vec<SetFeature> = (0..features.len()).filter_map(set_feature).collect();
        // A byte cannot bound an overlap, so the sketch leaves sets out.
        let mut loose = if set_features.is_empty() { Cases::none(cases) } else { Cases::all(cases) };
        for case in 0..cases {
            for (index, feature) in features.iter().enumerate() {
                let point = points_by_rank[index].get(feature.ranks[case] as usize).copied().unwrap_or(f64::NAN);
                if point.is_nan() || (is_nominal[index] && point >= 255.0) {
                    loose.insert(case);
                }
                let coarse = if is_nominal[index] { point } else { point * weights[index] / step };
                points.push(point);
                sketch[case / 64 * features.len() + index].0[case % 64] = coarse as u8;
            }
        }
        Self { weights, is_nominal, points, columns: OnceLock::new(), set_features, sketch, step, loose }
    }

    #[inline(always)]
    pub fn point(&self, case: Case) -> &[f64] {
        &self.points[case * self.weights.len()..][..self.weights.len()]
    }

    pub fn column(&self, feature: usize) -> &[[f64; 64]] {
        let features = self.weights.len();
        let column = |feature: usize| {
            let mut column = vec![[f64::NAN; 64]; self.sketch.len() / features];
            for (slot, point) in column.as_flattened_mut().iter_mut().zip(self.points.chunks(features)) {
                *slot = point[feature];
            }
            column
        };
        &self.columns.get_or_init(|| (0..features).map(column).collect())[feature]
    }

    /// The sets of a feature that has them.
    #[inline]
    pub fn sets(&self, feature: usize) -> Option<&Sets> {
        self.set_features.iter().find(|set| set.feature == feature).map(|set| set.sets.as_ref())
    }

    #[inline]
    pub fn difference(&self, feature: usize, a: Case, b: Case) -> f64 {
        let (a, b) = (self.point(a)[feature], self.point(b)[feature]);
        match self.sets(feature) {
            Some(sets) => 1.0 - sets.overlap(a, b),
            None => gap(a, b),
        }
    }

    #[inline(always)]
    pub fn similarity(&self, weights: &[f64], a: Case, b: Case) -> f64 {
        // Four features at a time, in one order on every processor.
        let (a_fours, a_rest) = self.point(a).as_chunks::<4>();
        let (b_fours, b_rest) = self.point(b).as_chunks::<4>();
        let (weight_fours, weight_rest) = weights.as_chunks::<4>();
        let part = |a: f64, b: f64, weight: f64| weight * (1.0 - gap(a, b));
        let mut sums = [0.0; 4];
        for ((a, b), weights) in a_fours.iter().zip(b_fours).zip(weight_fours) {
            sums = std::array::from_fn(|lane| sums[lane] + part(a[lane], b[lane], weights[lane]));
            keep_blocks_whole();
        }
        let mut sum = (sums[0] + sums[2]) + (sums[1] + sums[3]);
        for ((&a, &b), &weight) in a_rest.iter().zip(b_rest).zip(weight_rest) {
            sum += part(a, b, weight);
        }
        // Equal sets have counted in full above, as levels do, and all others as nothing.
        for SetFeature { feature, sets } in &self.set_features {
            let (a, b) = (self.point(a)[*feature], self.point(b)[*feature]);
            if a != b {
                sum += weights[*feature] * sets.overlap(a, b);
            }
        }
        sum
    }
}

/// Different levels are at least 1 apart, and `min` turns a missing value's NaN into 1.
#[inline(always)]
pub(crate) fn gap(a: f64, b: f64) -> f64 {
    (a - b).abs().min(1.0)
}
