use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Operator {
    Less,
    More,
    Same,
    Different,
}

impl Operator {
    /// Whether `value` stands in this relation to `reference`. NaN, a missing value, stands in none.
    #[inline]
    pub fn holds(self, value: f64, reference: f64) -> bool {
        match self {
            Self::Less => value < reference,
            Self::More => value > reference,
            Self::Same => value == reference,
            Self::Different => value.partial_cmp(&reference).is_some_and(|order| order.is_ne()),
        }
    }
}

impl fmt::Display for Operator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["<", ">", "=", "!="][*self as usize])
    }
}

/// A critique of one feature, relative to the current case. Units sort in the catalogue's order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
pub struct Unit(pub(crate) u16);

impl Unit {
    /// `side` picks one of the feature's two [operators](crate::Feature::operators).
    pub fn new(feature: usize, side: usize) -> Self {
        Self((feature * 2 + side) as u16)
    }

    pub fn feature(self) -> usize {
        self.index() / 2
    }

    pub fn side(self) -> usize {
        self.index() % 2
    }

    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// One or more unit critiques, in the catalogue's order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct Critique {
    units: [Unit; Self::MAX_PARTS],
    len: u16,
}

impl Critique {
    pub const MAX_PARTS: usize = 7;

    /// `None` if there are more than [`Self::MAX_PARTS`].
    pub fn from_units(units: impl IntoIterator<Item = Unit>) -> Option<Self> {
        let mut critique = Self::default();
        for unit in units {
            if !critique.units().contains(&unit) {
                *critique.units.get_mut(usize::from(critique.len))? = unit;
                critique.len += 1;
            }
        }
        critique.units[..critique.len.into()].sort_unstable();
        Some(critique)
    }

    /// This critique and a unit that sorts after all of its parts.
    #[inline(always)]
    pub(crate) fn and(self, unit: Unit) -> Self {
        // Storing one part and then copying the whole would stall the processor.
        let units =
            std::array::from_fn(|part| Unit(self.units[part].0 | if part as u16 == self.len { unit.0 } else { 0 }));
        Self { units, len: self.len + 1 }
    }

    #[inline(always)]
    pub fn units(&self) -> &[Unit] {
        &self.units[..self.len.into()]
    }

    pub fn is_compound(&self) -> bool {
        self.len > 1
    }

    /// The Jaccard overlap of two critiques' parts.
    pub fn overlap(&self, other: &Self) -> f64 {
        let shared = self.units().iter().filter(|unit| other.units().contains(unit)).count();
        shared as f64 / (self.units().len() + other.units().len() - shared) as f64
    }
}

impl From<Unit> for Critique {
    fn from(unit: Unit) -> Self {
        Self::default().and(unit)
    }
}

/// A critique of one feature with its value filled in: `price < 443`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Constraint {
    pub feature: usize,
    pub operator: Operator,
    /// As [`Feature::value`](crate::Feature::value) gives it.
    pub value: f64,
}
