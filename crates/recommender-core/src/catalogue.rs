use std::collections::HashMap;

use crate::cases::{self, Cases};
use crate::planes::{self, Planes};
use crate::space::Space;
use crate::{Constraint, Critique, Error, Feature, Operator, Unit};

pub const MAX_CASES: usize = 5_000_000;
pub const MAX_FEATURES: usize = 256;

/// A row of the catalogue, from 0.
pub type Case = usize;

/// The cases that can be recommended.
#[derive(Clone, Debug)]
pub struct Catalogue {
    ids: Vec<String>,
    rows: HashMap<String, u32>,
    features: Vec<Feature>,
    /// Names to show in place of ids: one for each case, or none at all.
    pub names: Vec<String>,
    /// Addresses of pictures: one for each case, or none at all.
    pub images: Vec<String>,
    planes: Vec<Planes>,
    pub(crate) space: Space,
    pub(crate) everything: Cases,
}

impl Catalogue {
    pub fn new(ids: Vec<String>, features: Vec<Feature>) -> Result<Self, Error> {
        if ids.len() < 2 || features.is_empty() {
            return Err(Error::TooSmall);
        } else if ids.len() > MAX_CASES {
            return Err(Error::TooManyCases);
        } else if features.len() > MAX_FEATURES {
            return Err(Error::TooManyFeatures(features.len()));
        } else if let Some(uneven) = features.iter().find(|feature| feature.ranks.len() != ids.len()) {
            return Err(Error::UnevenFeature(uneven.name.clone()));
        }
        for feature in &features {
            feature.check()?;
        }
        let total_weight: f64 = features.iter().map(|feature| feature.weight).sum();
        if !total_weight.is_normal() || features.iter().any(|feature| feature.weight < 0.0) {
            return Err(Error::BadWeights);
        }
        let mut rows = HashMap::with_capacity(ids.len());
        for (row, id) in ids.iter().enumerate() {
            if rows.insert(id.clone(), row as u32).is_some() {
                return Err(Error::RepeatedId(id.clone()));
            }
        }
        Ok(Self {
            planes: features.iter().map(Planes::new).collect(),
            space: Space::new(&features, ids.len()),
            everything: Cases::all(ids.len()),
            names: Vec::new(),
            images: Vec::new(),
            ids,
            rows,
            features,
        })
    }

    /// The number of cases.
    pub fn size(&self) -> usize {
        self.ids.len()
    }

    pub fn id(&self, case: Case) -> &str {
        &self.ids[case]
    }

    /// A case's name, or its id if it has none.
    pub fn name(&self, case: Case) -> &str {
        self.names.get(case).filter(|name| !name.is_empty()).unwrap_or(&self.ids[case])
    }

    pub fn find(&self, id: &str) -> Option<Case> {
        self.rows.get(id).map(|&row| row as Case)
    }

    pub fn features(&self) -> &[Feature] {
        &self.features
    }

    /// The position of the feature with this name, or else with this name in another letter case.
    pub fn find_feature(&self, name: &str) -> Option<usize> {
        let exactly = self.features.iter().position(|feature| feature.name == name);
        exactly.or_else(|| self.features.iter().position(|feature| feature.name.to_lowercase() == name.to_lowercase()))
    }

    /// Every unit critique, in order.
    pub fn units(&self) -> impl Iterator<Item = Unit> + use<> {
        (0..self.features.len() as u16 * 2).map(Unit)
    }

    pub fn operator(&self, unit: Unit) -> Operator {
        self.features[unit.feature()].operators()[unit.side()]
    }

    /// A unit critique of `current`, with its value filled in.
    pub fn constraint(&self, unit: Unit, current: Case) -> Constraint {
        let feature = unit.feature();
        Constraint { feature, operator: self.operator(unit), value: self.features[feature].value(current) }
    }

    /// The unit critique with a constraint's feature and operator, if the feature has one.
    pub fn unit(&self, feature: usize, operator: Operator) -> Option<Unit> {
        let side = self.features[feature].operators().iter().position(|&known| known == operator)?;
        Some(Unit::new(feature, side))
    }

    pub fn satisfies(&self, case: Case, constraint: &Constraint) -> bool {
        let feature = &self.features[constraint.feature];
        feature.holds(feature.value(case), constraint.operator, constraint.value)
    }

    /// Whether `case` satisfies a critique of `current`.
    pub fn fits(&self, case: Case, critique: Critique, current: Case) -> bool {
        critique.units().iter().all(|unit| self.side(unit.feature(), case, current) == Some(unit.side()))
    }

    /// The critique pattern of `case`: the unit critiques of `current` that it satisfies.
    pub fn pattern(&self, case: Case, current: Case) -> impl Iterator<Item = Unit> {
        (0..self.features.len()).filter_map(move |feature| Some(Unit::new(feature, self.side(feature, case, current)?)))
    }

    #[inline]
    fn side(&self, feature: usize, case: Case, current: Case) -> Option<usize> {
        let feature = &self.features[feature];
        let (value, reference) = (feature.value(case), feature.value(current));
        let [first, second] = feature.operators();
        let (is_first, is_second) = (feature.holds(value, first, reference), feature.holds(value, second, reference));
        (is_first | is_second).then_some(usize::from(is_second))
    }

    /// The weighted mean of the features' similarities, from 0 to 1.
    pub fn similarity(&self, a: Case, b: Case) -> f64 {
        self.space.similarity(&self.space.weights, a, b)
    }

    /// How far apart two cases are in one feature, from 0 to 1.
    pub fn difference(&self, feature: usize, a: Case, b: Case) -> f64 {
        self.space.difference(feature, a, b)
    }

    /// Whether a constraint contradicts or implies an older one, judged by values alone.
    pub(crate) fn supersedes(&self, newer: &Constraint, older: &Constraint) -> bool {
        if newer.feature != older.feature {
            return false;
        }
        match (newer.operator, &self.features[newer.feature].sets) {
            (Operator::Less, _) => older.value >= newer.value,
            (Operator::More, _) => older.value <= newer.value,
            (Operator::Same, None) => true,
            (Operator::Different, None) => older.value == newer.value,
            (Operator::Same, Some(sets)) => sets.has(newer.value, older.value),
            (Operator::Different, Some(sets)) => sets.has(older.value, newer.value),
        }
    }

    /// All the cases that satisfy a constraint.
    pub(crate) fn matching(&self, constraint: &Constraint, out: &mut Cases) {
        let Constraint { feature, operator, value } = *constraint;
        let (planes, feature) = (&self.planes[feature], &self.features[feature]);
        if feature.sets.is_none() {
            planes::matching(planes, &feature.values, operator, value, out);
            return;
        }
        let holds: Vec<bool> = feature.values.iter().map(|&set| feature.holds(set, operator, value)).collect();
        out.clear();
        for (case, &rank) in feature.ranks.iter().enumerate() {
            if holds.get(rank as usize) == Some(&true) {
                out.insert(case);
            }
        }
    }

    /// The cases of `among` that satisfy each of a feature's two unit critiques of `current`.
    pub(crate) fn both_sides(&self, feature: usize, current: Case, among: &Cases, sides: &mut [Cases; 2]) {
        if self.features[feature].sets.is_some() {
            for (side, cases) in sides.iter_mut().enumerate() {
                self.matching(&self.constraint(Unit::new(feature, side), current), cases);
                cases::intersect(cases, among);
            }
            return;
        }
        let is_nominal = !self.features[feature].kind().is_ordered();
        planes::both_sides(&self.planes[feature], self.features[feature].ranks[current], is_nominal, among, sides);
    }
}
