//! Where a session stands, whatever its strategy.

use crate::cases::{self, Cases};
use crate::{Case, Catalogue, Critique, Kind, Unit, planes};

#[derive(Clone, Debug)]
pub(crate) struct State<'a> {
    pub catalogue: &'a Catalogue,
    pub current: Case,
    /// From 1.
    pub cycle: usize,
    /// The cases not yet shown, and their number.
    pub remaining: Cases,
    pub left: usize,
    /// The remaining cases that satisfy the latest critique.
    pub satisfying: Cases,
    /// For each feature, the remaining cases that satisfy its two unit critiques. Made on demand.
    patterns: Vec<[Cases; 2]>,
    supports: Vec<u32>,
}

impl<'a> State<'a> {
    pub fn new(catalogue: &'a Catalogue) -> Self {
        let none = Cases::none(catalogue.size());
        Self {
            catalogue,
            current: 0,
            cycle: 0,
            remaining: none.clone(),
            left: 0,
            patterns: vec![[none.clone(), none.clone()]; catalogue.features().len()],
            satisfying: none,
            supports: Vec::new(),
        }
    }

    pub fn restart(&mut self) {
        self.remaining.copy_from(&self.catalogue.everything);
        self.left = self.catalogue.size();
        self.cycle = 0;
    }

    pub fn remove(&mut self, case: Case) {
        self.left -= usize::from(self.remaining.contains(case));
        self.remaining.remove(case);
        self.satisfying.clear();
        self.supports.clear();
    }

    /// Makes [`Self::pattern`] and [`Self::support`] those of the current cycle.
    pub fn prepare_patterns(&mut self) {
        if !self.supports.is_empty() {
            return;
        }
        let columns = self.catalogue.features().iter().zip(&self.catalogue.planes);
        for ((feature, planes), sides) in columns.zip(&mut self.patterns) {
            let nominal = feature.kind() == Kind::Nominal;
            planes::both_sides(planes, feature.ranks[self.current], nominal, &self.remaining, sides);
            self.supports.extend(sides.iter().map(cases::count));
        }
    }

    #[inline(always)]
    pub fn pattern(&self, unit: Unit) -> &Cases {
        &self.patterns.as_flattened()[unit.index()]
    }

    pub fn support(&self, unit: Unit) -> u32 {
        self.supports[unit.index()]
    }

    /// The remaining cases that satisfy a critique.
    pub fn cover(&self, critique: Critique, out: &mut Cases) {
        out.copy_from(&self.remaining);
        critique.units().iter().for_each(|&unit| cases::intersect(out, self.pattern(unit)));
    }
}
