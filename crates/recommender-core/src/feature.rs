use std::collections::HashMap;

use crate::{Error, Operator};

/// The rank of a missing value.
pub(crate) const MISSING: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Numeric,
    /// Named levels in a given order, evenly spaced, to which `<` and `>` apply.
    Ordered,
    Nominal,
}

impl Kind {
    /// Whether its unit critiques are `<` and `>`, and not `=` and `!=`.
    pub fn is_ordered(self) -> bool {
        matches!(self, Self::Numeric | Self::Ordered)
    }
}

/// One column of a catalogue.
#[derive(Clone, Debug)]
pub struct Feature {
    pub name: String,
    /// Its weight in similarity.
    pub weight: f64,
    /// What people see in place of the name.
    pub label: Option<String>,
    pub unit: Option<String>,
    /// Words for its two unit critiques, such as "Cheaper", in the order of [`Feature::operators`].
    pub wording: [Option<String>; 2],
    kind: Kind,
    /// The distinct values, rising. A level's value is its position.
    pub(crate) values: Vec<f64>,
    levels: Vec<String>,
    /// Each case's position in `values`.
    pub(crate) ranks: Vec<u32>,
}

impl Feature {
    /// A numeric feature. A value that is not finite counts as missing.
    pub fn numeric(name: &str, cells: impl IntoIterator<Item = Option<f64>>) -> Self {
        // Adding zero makes -0 and 0 one value.
        let mut filled = Vec::new();
        let mut ranks = Vec::new();
        for (case, cell) in cells.into_iter().enumerate() {
            filled.extend(cell.filter(|value| value.is_finite()).map(|value| (value + 0.0, case)));
            ranks.push(MISSING);
        }
        filled.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let mut values = Vec::new();
        for (value, case) in filled {
            if values.last() != Some(&value) {
                values.push(value);
            }
            ranks[case] = values.len() as u32 - 1;
        }
        Self::with(name, Kind::Numeric, values, Vec::new(), ranks)
    }

    pub fn nominal<'a>(name: &str, cells: impl IntoIterator<Item = Option<&'a str>>) -> Self {
        let mut levels = Vec::new();
        let mut known = HashMap::new();
        let mut rank = |level: &'a str| {
            *known.entry(level).or_insert_with(|| {
                levels.push(level.to_owned());
                levels.len() as u32 - 1
            })
        };
        let ranks = cells.into_iter().map(|cell| cell.map_or(MISSING, &mut rank)).collect();
        Self::levelled(name, Kind::Nominal, levels, ranks)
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

    fn levelled(name: &str, kind: Kind, levels: Vec<String>, ranks: Vec<u32>) -> Self {
        Self::with(name, kind, (0..levels.len()).map(|level| level as f64).collect(), levels, ranks)
    }

    fn with(name: &str, kind: Kind, values: Vec<f64>, levels: Vec<String>, ranks: Vec<u32>) -> Self {
        let name = name.to_owned();
        Self { name, weight: 1.0, label: None, unit: None, wording: [None, None], kind, values, levels, ranks }
    }

    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// The operators of its two unit critiques.
    pub fn operators(&self) -> [Operator; 2] {
        if self.kind.is_ordered() { [Operator::Less, Operator::More] } else { [Operator::Same, Operator::Different] }
    }

    /// The levels of a nominal or ordered feature.
    pub fn levels(&self) -> &[String] {
        &self.levels
    }

    /// A case's number, or the position of its level. NaN if it is missing.
    pub fn value(&self, case: usize) -> f64 {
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

    /// The value that some text stands for. A level that no case has equals nothing.
    pub fn parse(&self, text: &str) -> Option<f64> {
        let loosely = || self.levels.iter().position(|level| level.to_lowercase() == text.to_lowercase());
        let level = || self.levels.iter().position(|level| level == text).or_else(loosely).map(|level| level as f64);
        match self.kind {
            Kind::Numeric => {
                let unit = self.unit.as_deref().unwrap_or("");
                text.trim_start_matches(unit).trim_end_matches(unit).trim().parse().ok()
            }
            Kind::Ordered => level(),
            Kind::Nominal => level().or(Some(-1.0)),
        }
    }

    /// A value as a critique writes it.
    pub(crate) fn text(&self, value: f64) -> String {
        if self.kind == Kind::Numeric { value.to_string() } else { self.display(value) }
    }

    /// A value as people read it, with its unit.
    pub fn display(&self, value: f64) -> String {
        match (self.kind, self.unit.as_deref()) {
            _ if value.is_nan() || (self.kind != Kind::Numeric && value < 0.0) => "unknown".into(),
            (Kind::Numeric, None) => value.to_string(),
            (Kind::Numeric, Some(sign @ ("$" | "€" | "£" | "¥" | "₹"))) => format!("{sign}{value}"),
            (Kind::Numeric, Some(sign @ ("%" | "×" | "\""))) => format!("{value}{sign}"),
            (Kind::Numeric, Some(unit)) => format!("{value} {unit}"),
            _ => self.levels[value as usize].clone(),
        }
    }

    pub fn title(&self) -> &str {
        self.label.as_deref().unwrap_or(&self.name)
    }

    /// One of its two unit critiques in plain words.
    pub fn words(&self, side: usize) -> String {
        self.wording[side].clone().unwrap_or_else(|| {
            let adjective = match self.operators()[side] {
                Operator::Less => "Lower",
                Operator::More => "Higher",
                Operator::Same => "Same",
                Operator::Different => "Different",
            };
            format!("{adjective} {}", self.title())
        })
    }
}
