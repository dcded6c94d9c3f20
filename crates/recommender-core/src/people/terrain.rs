//! The catalogue as people weigh it: how far one case lies from another in each feature, and which way.

use crate::{Case, Catalogue, Unit};

/// The most cases that stand for the catalogue when an item is judged against the rest.
const MOST_LANDMARKS: usize = 256;

/// How a wish differs from an item in one feature.
#[derive(Clone, Copy, Debug, Default)]
pub struct Gap {
    /// The unit critique of the item that the wish satisfies. Equal numbers and missing values have none.
    pub fitting: Option<Unit>,
    /// As a share of the feature's range. Equal and missing values have 0.
    pub size: f32,
}

pub struct Terrain<'a> {
    pub catalogue: &'a Catalogue,
    /// The size of the gap between two different names.
    name_gap: f32,
    is_ordered: Vec<bool>,
    /// Case by case: each value's place in its range, or its name's number, or NaN if it is missing.
    places: Vec<f32>,
    /// Feature by feature, the places of evenly spaced cases.
    landmarks: Vec<Vec<f32>>,
}

impl<'a> Terrain<'a> {
    pub fn new(catalogue: &'a Catalogue, name_gap: f32) -> Self {
        let (cases, features) = (catalogue.size(), catalogue.features());
        let is_ordered: Vec<bool> = features.iter().map(|feature| feature.kind().is_ordered()).collect();
        let mut places = vec![f32::NAN; cases * features.len()];
        for (index, feature) in features.iter().enumerate() {
            let filled = (0..cases).filter(|&case| !feature.value(case).is_nan());
            let lowest = filled.clone().min_by(|&a, &b| feature.value(a).total_cmp(&feature.value(b))).unwrap_or(0);
            for case in filled {
                let place = match is_ordered[index] {
                    true => catalogue.difference(index, case, lowest),
                    false => feature.value(case),
                };
                places[case * features.len() + index] = place as f32;
            }
        }
        let count = cases.min(MOST_LANDMARKS);
        let column = |feature| (0..count).map(|at| places[at * cases / count * features.len() + feature]).collect();
        let landmarks = (0..features.len()).map(column).collect();
        Self { catalogue, name_gap, is_ordered, places, landmarks }
    }

    pub fn features(&self) -> usize {
        self.is_ordered.len()
    }

    pub fn name_gap(&self) -> f32 {
        self.name_gap
    }

    #[inline]
    pub fn is_ordered(&self, feature: usize) -> bool {
        self.is_ordered[feature]
    }

    #[inline]
    pub fn place(&self, case: Case, feature: usize) -> f32 {
        self.places[case * self.features() + feature]
    }

    #[inline]
    pub fn gap(&self, feature: usize, wish: Case, item: Case) -> Gap {
        let ahead = self.place(wish, feature) - self.place(item, feature);
        if ahead.is_nan() || (ahead == 0.0 && self.is_ordered[feature]) {
            Gap::default()
        } else if self.is_ordered[feature] {
            Gap { fitting: Some(Unit::new(feature, usize::from(ahead > 0.0))), size: ahead.abs() }
        } else {
            let differs = ahead != 0.0;
            Gap { fitting: Some(Unit::new(feature, differs.into())), size: if differs { self.name_gap } else { 0.0 } }
        }
    }

    /// How far the wish lies a unit critique's way; negative if it lies the other way.
    #[inline]
    pub fn gain(&self, unit: Unit, gap: Gap) -> f32 {
        match gap.fitting {
            None => 0.0,
            Some(fitting) if fitting == unit => gap.size,
            Some(_) if self.is_ordered[unit.feature()] => -gap.size,
            Some(_) => -self.name_gap,
        }
    }

    /// A missing value is as far from any other as two names are.
    #[inline(always)]
    pub(crate) fn separation(&self, is_ordered: bool, a: f32, b: f32) -> f32 {
        let apart = (a - b).abs();
        if apart == 0.0 || (is_ordered && !apart.is_nan()) { apart } else { self.name_gap }
    }

    /// The sum over features of weight × gap.
    #[inline]
    pub fn distance(&self, weights: &[f32], wish: Case, item: Case) -> f32 {
        let separation =
            |feature| self.separation(self.is_ordered[feature], self.place(wish, feature), self.place(item, feature));
        weights.iter().enumerate().map(|(feature, weight)| weight * separation(feature)).sum()
    }

    /// The [`distance`](Self::distance) from the wish of each of the cases that stand for the catalogue.
    pub fn landmark_distances(&self, weights: &[f32], wish: Case, distances: &mut Vec<f32>) {
        distances.clear();
        distances.resize(self.landmarks[0].len(), 0.0);
        for (feature, (places, &weight)) in self.landmarks.iter().zip(weights).enumerate() {
            let (is_ordered, wished) = (self.is_ordered[feature], self.place(wish, feature));
            for (distance, &place) in distances.iter_mut().zip(places) {
                *distance += weight * self.separation(is_ordered, wished, place);
            }
        }
    }
}

/// Counts the cycles since a distance last reached a new low.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    nearest: f32,
    pub stalled: usize,
}

impl Default for Progress {
    fn default() -> Self {
        Self { nearest: f32::INFINITY, stalled: 0 }
    }
}

impl Progress {
    pub fn note(&mut self, distance: f32) {
        self.stalled = if distance < self.nearest - 1e-7 { 0 } else { self.stalled + 1 };
        self.nearest = self.nearest.min(distance);
    }
}
