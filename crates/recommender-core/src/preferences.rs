//! The user model of `utility` and `trade-off`: a weight for each feature, and a preferred value or direction.

use crate::cases::{Cases, bits, mask};
use crate::similarity::{Leaders, Scored};
use crate::space::gap;
use crate::{Better, Case, Catalogue, Kind, Operator, State};

pub(crate) struct Preferences<'a> {
    catalogue: &'a Catalogue,
    features: Vec<Preference>,
    /// The case that the user last moved on from, or the first one.
    reference: Option<Case>,
    /// Each case's utility, 64 cases at a time. It is empty while it is out of date.
    utilities: Vec<[f64; 64]>,
    leaders: Leaders,
}

struct Preference {
    /// They sum to 1.
    weight: f64,
    /// The operator of the feature's latest critique, and the cases that satisfy that critique.
    critiqued: Option<Operator>,
    satisfying: Cases,
}

impl<'a> Preferences<'a> {
    pub fn new(catalogue: &'a Catalogue) -> Self {
        let blank = |_| Preference { weight: 0.0, critiqued: None, satisfying: Cases::none(catalogue.size()) };
        let features = catalogue.features().iter().map(blank).collect();
        Self { catalogue, features, reference: None, utilities: Vec::new(), leaders: Leaders::default() }
    }

    pub fn restart(&mut self) {
        let equal_share = 1.0 / self.features.len() as f64;
        for preference in &mut self.features {
            preference.weight = equal_share;
            preference.critiqued = None;
        }
        self.reference = None;
        self.utilities.clear();
    }

    /// Takes in this cycle's feedback: each feature critiqued doubles its weight and gets a direction.
    pub fn observe(&mut self, state: &State) {
        for (constraint, satisfying) in state.parts() {
            let preference = &mut self.features[constraint.feature];
            preference.weight *= 2.0;
            preference.critiqued = Some(constraint.operator);
            preference.satisfying.copy_from(satisfying);
        }
        let total: f64 = self.features.iter().map(|preference| preference.weight).sum();
        for preference in &mut self.features {
            preference.weight /= total;
        }
        self.reference = Some(state.current);
        self.utilities.clear();
    }

    pub fn weight(&self, feature: usize) -> f64 {
        self.features[feature].weight
    }

    /// The way in which the user would like a feature to go. Without a critique or a `better`, that is nowhere.
    pub fn direction(&self, feature: usize) -> Operator {
        match (self.features[feature].critiqued, self.catalogue.features()[feature].better) {
            (Some(operator), _) => operator,
            (None, Some(Better::Lower)) => Operator::Less,
            (None, Some(Better::Higher)) => Operator::More,
            (None, None) => Operator::Same,
        }
    }

    /// How well a case suits a feature, from 0 to 1, is a sum of these terms.
    fn suiting(&self, feature: usize) -> Suiting {
        let nothing = Suiting { closeness: 0.0, satisfying: 0.0, place: 0.0, filled: 0.0 };
        match (self.features[feature].critiqued, self.catalogue.features()[feature].better) {
            // The farther the better would send every session to the catalogue's extremes.
            (Some(_), _) => Suiting { closeness: 0.5, satisfying: 0.5, ..nothing },
            (None, Some(Better::Lower)) => Suiting { filled: 1.0, place: -1.0, ..nothing },
            (None, Some(Better::Higher)) => Suiting { place: 1.0, ..nothing },
            (None, None) => Suiting { closeness: 1.0, ..nothing },
        }
    }

    /// One case's utility: the weighted sum of how well it suits each feature.
    pub fn utility(&self, state: &State, case: Case) -> f64 {
        let (space, reference) = (&self.catalogue.space, self.reference.unwrap_or(state.current));
        let weighted = |(feature, preference): (usize, &Preference)| {
            let difference = space.difference(feature, reference, case);
            let satisfies = preference.satisfying.contains(case);
            preference.weight * self.suiting(feature).of(space.point(case)[feature], difference, satisfies)
        };
        self.features.iter().enumerate().map(weighted).sum()
    }

    /// Works out the same for every case, which the methods below need.
    pub fn prepare(&mut self, state: &State) {
        if !self.utilities.is_empty() {
            return;
        }
        let (space, reference) = (&self.catalogue.space, *self.reference.get_or_insert(state.current));
        self.utilities.resize(self.catalogue.size().div_ceil(64), [0.0; 64]);
        for (feature, preference) in self.features.iter().enumerate() {
            let suiting = self.suiting(feature);
            if self.catalogue.features()[feature].kind() == Kind::Set {
                for (case, utility) in self.utilities.as_flattened_mut()[..self.catalogue.size()].iter_mut().enumerate()
                {
                    let difference = space.difference(feature, reference, case);
                    *utility += preference.weight * suiting.of(0.0, difference, preference.satisfying.contains(case));
                }
            } else {
                let reference = space.point(reference)[feature];
                add_feature(&mut self.utilities, space.column(feature), reference, suiting, preference);
            }
        }
    }

    /// The case of `among` with the highest utility.
    pub fn best(&mut self, among: &Cases) -> Option<Case> {
        self.leaders.reset();
        enter_leaders(&self.utilities, among, &mut self.leaders);
        self.leaders.winner()
    }

    /// A case's place by utility in `among`, from 1.
    pub fn rank(&self, among: &Cases, case: Case) -> u32 {
        let scored = |case: Case| Scored { case, score: self.utilities.as_flattened()[case] };
        1 + among.iter().filter(|&other| scored(other).precedes(scored(case))).count() as u32
    }

    pub fn total_utility(&self, cases: &Cases) -> f64 {
        sum_over(&self.utilities, cases)
    }
}

#[derive(Clone, Copy)]
struct Suiting {
    /// Times its closeness to the reference.
    closeness: f64,
    /// If it satisfies the feature's latest critique.
    satisfying: f64,
    /// Times its place in the feature's range.
    place: f64,
    /// If it has a value at all.
    filled: f64,
}

impl Suiting {
    #[inline(always)]
    fn of(self, place: f64, difference: f64, satisfies: bool) -> f64 {
        let suits = self.filled + self.place * place + self.closeness * (1.0 - difference);
        let suits = suits + if satisfies { self.satisfying } else { 0.0 };
        // A missing value has made it NaN.
        if suits > 0.0 { suits } else { 0.0 }
    }
}

vectorised! {
    fn add_feature(utilities: &mut [[f64; 64]], column: &[[f64; 64]], reference: f64, suiting: Suiting, preference: &Preference) {
        let weight = preference.weight;
        for (word, (utilities, points)) in utilities.iter_mut().zip(column).enumerate() {
            let satisfying = preference.satisfying.word(word);
            for lane in 0..64 {
                let satisfies = satisfying & (1 << lane) != 0;
                utilities[lane] += weight * suiting.of(points[lane], gap(points[lane], reference), satisfies);
            }
        }
    }
}

vectorised! {
    fn enter_leaders(utilities: &[[f64; 64]], among: &Cases, leaders: &mut Leaders) {
        for (word, utilities) in utilities.iter().enumerate() {
            let floor = leaders.floor();
            for bit in bits(among.word(word) & mask(utilities, |utility| utility >= floor)) {
                leaders.enter(word * 64 + bit, utilities[bit]);
            }
        }
    }
}

vectorised! {
    /// Sums in 64 lanes, in one order on every processor.
    fn sum_over(utilities: &[[f64; 64]], cases: &Cases) -> f64 {
        let mut sums = [0.0; 64];
        for (word, utilities) in utilities.iter().enumerate() {
            let members = cases.word(word);
            for lane in 0..64 {
                sums[lane] += if members & (1 << lane) != 0 { utilities[lane] } else { 0.0 };
            }
        }
        sums.iter().sum()
    }
}
