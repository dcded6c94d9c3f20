//! Where a session stands, whatever its strategy.

use crate::cases::{self, Cases};
use crate::{Case, Catalogue, Constraint, Critique, Feedback, Offer, PastCycle, Stated, Strategy, Unit, random};

/// What a [`Policy`](crate::Policy) may know of a session. The user's target is no part of it.
#[derive(Clone, Debug)]
pub struct State<'a> {
    pub(crate) catalogue: &'a Catalogue,
    pub(crate) current: Case,
    /// From 1.
    pub(crate) cycle: usize,
    /// The cases not yet shown, and their number.
    pub(crate) remaining: Cases,
    pub(crate) left: usize,
    /// The remaining cases that satisfy the latest critique.
    pub(crate) satisfying: Cases,
    /// The parts of this cycle's critique, once there is one.
    constraints: Vec<Constraint>,
    /// All the cases that satisfy each of those parts, then spare sets.
    satisfying_parts: Vec<Cases>,
    /// For each feature, the remaining cases that satisfy its two unit critiques. Made on demand.
    patterns: Vec<[Cases; 2]>,
    supports: Vec<u32>,
    pub(crate) name: String,
    /// Whose past sessions to pass over.
    pub(crate) user: Option<u64>,
    /// Kept only for outside recommenders.
    pub(crate) past: Vec<PastCycle>,
    pub(crate) excluded: Vec<Case>,
}

impl<'a> State<'a> {
    pub fn catalogue(&self) -> &'a Catalogue {
        self.catalogue
    }

    pub fn current(&self) -> Case {
        self.current
    }

    /// The number of the cycle, from 1.
    pub fn cycle(&self) -> usize {
        self.cycle
    }

    /// The answered cycles. They are kept only for a strategy that [is outside](Strategy::is_outside).
    pub fn past(&self) -> &[PastCycle] {
        &self.past
    }

    /// The cases that were taken out of this session without being shown.
    pub fn excluded(&self) -> &[Case] {
        &self.excluded
    }

    /// Tells this session from others, and says nothing of its name.
    pub fn key(&self, strategy: &Strategy) -> String {
        let names = [&strategy.name, &self.name].map(|name| random::identity(name));
        format!("{:016x}", random::mix([strategy.seed, names[0], names[1]]))
    }

    /// The parts of this cycle's critique. There are none before the user has answered.
    pub fn constraints(&self) -> &[Constraint] {
        &self.constraints
    }

    /// The remaining cases that satisfy this cycle's critique, in the catalogue's order.
    pub fn eligible(&self) -> impl Iterator<Item = Case> {
        self.satisfying.iter()
    }

    pub fn eligible_count(&self) -> usize {
        cases::count(&self.satisfying) as usize
    }

    /// A critique with its matches counted. For use in [`Policy::offer`](crate::Policy::offer).
    pub fn offer(&self, critique: Critique) -> Offer {
        let patterns = critique.units().iter().map(|&unit| self.pattern(unit));
        let mut sets = [&self.remaining; Critique::MAX_PARTS];
        for (set, pattern) in sets.iter_mut().zip(patterns) {
            *set = pattern;
        }
        Offer { critique, matches: cases::count_common(&self.remaining, &sets[..critique.units().len()]) }
    }
}

impl<'a> State<'a> {
    pub(crate) fn new(catalogue: &'a Catalogue) -> Self {
        let none = Cases::none(catalogue.size());
        Self {
            catalogue,
            current: 0,
            cycle: 0,
            remaining: none.clone(),
            left: 0,
            constraints: Vec::new(),
            satisfying_parts: Vec::new(),
            patterns: vec![[none.clone(), none.clone()]; catalogue.features().len()],
            satisfying: none,
            supports: Vec::new(),
            name: String::new(),
            user: None,
            past: Vec::new(),
            excluded: Vec::new(),
        }
    }

    pub(crate) fn restart(&mut self) {
        self.remaining.copy_from(&self.catalogue.everything);
        self.left = self.catalogue.size();
        self.cycle = 0;
        self.constraints.clear();
        self.past.clear();
        self.excluded.clear();
    }

    pub(crate) fn remove(&mut self, case: Case) {
        self.left -= usize::from(self.remaining.contains(case));
        self.remaining.remove(case);
        self.satisfying.clear();
        self.supports.clear();
    }

    pub(crate) fn begin_cycle(&mut self, case: Case) {
        self.current = case;
        self.cycle += 1;
        self.constraints.clear();
    }

    /// Finds the cases that are eligible after some feedback.
    pub(crate) fn take_in(&mut self, feedback: &Feedback<impl Stated>) {
        self.constraints.clear();
        if feedback.is_ending() {
            self.satisfying.clear();
            return;
        }
        if let Feedback::Critique(critique) = feedback {
            self.constraints.extend(critique.constraints(self.catalogue, self.current));
        }
        while self.satisfying_parts.len() < self.constraints.len() {
            self.satisfying_parts.push(Cases::none(self.catalogue.size()));
        }
        self.satisfying.copy_from(&self.remaining);
        for (constraint, satisfying_part) in self.constraints.iter().zip(&mut self.satisfying_parts) {
            self.catalogue.matching(constraint, satisfying_part);
            cases::intersect(&mut self.satisfying, satisfying_part);
        }
    }

    /// Each part of this cycle's critique, with all the cases that satisfy it.
    pub(crate) fn parts(&self) -> impl Iterator<Item = (Constraint, &Cases)> {
        self.constraints.iter().copied().zip(&self.satisfying_parts)
    }

    /// The unit critiques with the features and operators of this cycle's critique.
    pub(crate) fn units_used(&self) -> impl Iterator<Item = Unit> {
        self.constraints.iter().filter_map(|part| self.catalogue.unit(part.feature, part.operator))
    }

    pub(crate) fn breaks_critique(&self, case: Case) -> bool {
        self.parts().any(|(_, satisfying)| !satisfying.contains(case))
    }

    /// Makes [`Self::pattern`] and [`Self::support`] those of the current cycle.
    pub(crate) fn prepare_patterns(&mut self) {
        if !self.supports.is_empty() {
            return;
        }
        for (feature, sides) in self.patterns.iter_mut().enumerate() {
            self.catalogue.both_sides(feature, self.current, &self.remaining, sides);
            self.supports.extend(sides.iter().map(cases::count));
        }
    }

    /// The remaining cases that satisfy a unit critique.
    #[inline(always)]
    pub(crate) fn pattern(&self, unit: Unit) -> &Cases {
        &self.patterns.as_flattened()[unit.index()]
    }

    pub(crate) fn support(&self, unit: Unit) -> u32 {
        self.supports[unit.index()]
    }

    /// The remaining cases that satisfy a critique.
    pub(crate) fn cover(&self, critique: Critique, out: &mut Cases) {
        out.copy_from(&self.remaining);
        for &unit in critique.units() {
            cases::intersect(out, self.pattern(unit));
        }
    }
}
