//! One column of a catalogue.

use std::collections::HashMap;
use std::sync::Arc;

use crate::sets::Sets;
use crate::{Case, Error, Operator};

/// The rank of a missing value.
pub(crate) const MISSING: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Numeric,
    /// Named levels in a given order, evenly spaced, to which `<` and `>` apply.
    Ordered,
    Nominal,
    /// Several levels at once. `=` means "has", and similarity is overlap.
    Set,
}

impl Kind {
    /// Whether its unit critiques are `<` and `>`, and not `=` and `!=`.
    pub fn is_ordered(self) -> bool {
        matches!(self, Self::Numeric | Self::Ordered)
    }
}

/// The way in which nearly everyone would like a feature to go.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Better {
    Lower,
    Higher,
}

#[derive(Clone, Debug)]
pub struct Feature {
    pub name: String,
    /// Its weight in similarity.
    pub weight: f64,
    pub better: Option<Better>,
    /// Whether similarity goes by the ratio of two numbers, and not by their difference.
    pub is_logarithmic: bool,
    /// What people see in place of the name.
    pub label: Option<String>,
    pub unit: Option<String>,
    /// Words for its two unit critiques, such as "Cheaper", in the order of [`Feature::operators`].
    pub wording: [Option<String>; 2],
    kind: Kind,
    /// The distinct values, rising. A level's value is its position, and a set's is its number.
    pub(crate) values: Vec<f64>,
    levels: Vec<String>,
    pub(crate) sets: Option<Arc<Sets>>,
    /// Each case's position in `values`.
    pub(crate) ranks: Vec<u32>,
}

/// Numbers texts in the order in which they first appear.
#[derive(Default)]
struct Levels<'a> {
    names: Vec<String>,
    numbers: HashMap<&'a str, u32>,
}

impl<'a> Levels<'a> {
    fn number(&mut self, level: &'a str) -> u32 {
        *self.numbers.entry(level).or_insert_with(|| {
            self.names.push(level.to_owned());
            self.names.len() as u32 - 1
        })
    }
}

impl Feature {
    /// A numeric feature. A value that is not finite counts as missing.
    pub fn numeric(name: &str, cells: impl IntoIterator<Item = Option<f64>>) -> Self {
        let mut filled = Vec::new();
        let mut ranks = Vec::new();
        for (case, cell) in cells.into_iter().enumerate() {
            if let Some(value) = cell.filter(|value| value.is_finite()) {
                // Adding zero makes -0 and 0 one value.
                filled.push((value + 0.0, case));
            }
            ranks.push(MISSING);
        }
        filled.sort_unstable_by(|(a, _), (b, _)| a.total_cmp(b));
        let mut values = Vec::new();
        for (value, case) in filled {
            if values.last() != Some(&value) {
                values.push(value);
            }
            ranks[case] = values.len() as u32 - 1;
        }
        Self { values, ..Self::levelled(name, Kind::Numeric, Vec::new(), ranks) }
    }

    pub fn nominal<'a>(name: &str, cells: impl IntoIterator<Item = Option<&'a str>>) -> Self {
        let mut levels = Levels::default();
        let ranks = cells.into_iter().map(|cell| cell.map_or(MISSING, |level| levels.number(level))).collect();
        Self::levelled(name, Kind::Nominal, levels.names, ranks)
    }

    /// A feature whose `levels` are given from lowest to highest.
    pub fn ordered<'a>(
        name: &str,
        levels: &[String],
        cells: impl IntoIterator<Item = Option<&'a str>>,
    ) -> Result<Self, Error> {
        let rank = |cell: &str| match levels.iter().position(|level| level == cell) {
            Some(rank) => Ok(rank as u32),
            None => Err(Error::UnknownLevel { feature: name.into(), value: cell.into() }),
        };
        let ranks = cells.into_iter().map(|cell| cell.map_or(Ok(MISSING), rank)).collect::<Result<_, _>>()?;
        Ok(Self::levelled(name, Kind::Ordered, levels.to_vec(), ranks))
    }

    /// A feature whose cells are sets. A cell with no members counts as missing.
    pub fn set<'a>(name: &str, cells: impl IntoIterator<Item = impl IntoIterator<Item = &'a str>>) -> Self {
        let mut levels = Levels::default();
        let mut numbered: Vec<Vec<u32>> = Vec::new();
        for cell in cells {
            numbered.push(cell.into_iter().map(|member| levels.number(member)).collect());
        }
        let mut sets = Sets::of_single_members(levels.names.len());
        let ranks = numbered.into_iter().map(|cell| if cell.is_empty() { MISSING } else { sets.add(cell) }).collect();
        let values = (0..sets.count()).map(|set| set as f64).collect();
        Self { values, sets: Some(Arc::new(sets)), ..Self::levelled(name, Kind::Set, levels.names, ranks) }
    }

    fn levelled(name: &str, kind: Kind, levels: Vec<String>, ranks: Vec<u32>) -> Self {
        Self {
            name: name.to_owned(),
            weight: 1.0,
            better: None,
            is_logarithmic: false,
            label: None,
            unit: None,
            wording: [None, None],
            kind,
            values: (0..levels.len()).map(|level| level as f64).collect(),
            levels,
            sets: None,
            ranks,
        }
    }

    /// Refuses settings that do not fit its kind or its values.
    pub fn check(&self) -> Result<(), Error> {
        let refuse = |cause| Err(Error::BadFeature { feature: self.name.clone(), cause });
        if self.better.is_some() && !self.kind.is_ordered() {
            return refuse("`better` needs numbers or `levels`");
        }
        if self.is_logarithmic && (self.kind != Kind::Numeric || self.values.first().is_some_and(|&least| least <= 0.0))
        {
            return refuse("a log scale needs numbers that are all above 0");
        }
        Ok(())
    }

    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// The operators of its two unit critiques.
    pub fn operators(&self) -> [Operator; 2] {
        if self.kind.is_ordered() { [Operator::Less, Operator::More] } else { [Operator::Same, Operator::Different] }
    }

    /// Whether one of its values stands in a relation to another. A missing value stands in none.
    #[inline]
    pub fn holds(&self, value: f64, operator: Operator, reference: f64) -> bool {
        match &self.sets {
            None => operator.holds(value, reference),
            Some(_) if value.is_nan() || reference.is_nan() => false,
            Some(sets) => operator == if sets.has(value, reference) { Operator::Same } else { Operator::Different },
        }
    }

    /// The levels of a nominal or ordered feature, or all the members of a set feature.
    pub fn levels(&self) -> &[String] {
        &self.levels
    }

    /// The members of a value of a set feature.
    pub fn members(&self, value: f64) -> impl Iterator<Item = &str> {
        let members = self.sets.as_ref().map_or(&[][..], |sets| sets.members(value));
        members.iter().map(|&member| self.levels[member as usize].as_str())
    }

    /// A case's number, the position of its level, or the number of its set. NaN if it is missing.
    pub fn value(&self, case: Case) -> f64 {
        self.values.get(self.ranks[case] as usize).copied().unwrap_or(f64::NAN)
    }

    /// The least and the greatest value of any case.
    pub fn range(&self) -> Option<(f64, f64)> {
        let filled = || self.ranks.iter().filter(|&&rank| rank != MISSING);
        Some((self.values[*filled().min()? as usize], self.values[*filled().max()? as usize]))
    }

    pub fn missing(&self) -> usize {
        self.ranks.iter().filter(|&&rank| rank == MISSING).count()
    }
}
