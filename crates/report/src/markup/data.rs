//! A table as plain columns, for programs: numbers in full, shares from 0 to 1, and each interval as two more.

use critlab_analysis::words::Style;

use crate::{Cell, Table};

#[derive(Clone, Debug, PartialEq)]
pub enum Values {
    Texts(Vec<String>),
    Counts(Vec<i64>),
    Numbers(Vec<Option<f64>>),
    Flags(Vec<bool>),
}

fn key(title: &str) -> String {
    let words = title.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("_").to_lowercase()
}

fn values<'a>(cells: impl Iterator<Item = &'a Cell> + Clone) -> Vec<Values> {
    let text = |cell: &Cell| if let Cell::Text(text) = cell { Some(text.clone()) } else { None };
    let count = |cell: &Cell| match cell {
        Cell::Number { value, ci: None, style: Style::Count, .. } => value.map(|value| value as i64),
        _ => None,
    };
    let number = |part: usize| {
        Values::Numbers(Vec::from_iter(cells.clone().map(|cell| match *cell {
            Cell::Number { value, .. } if part == 0 => value,
            Cell::Number { ci: Some(Some(ci)), .. } => Some(ci[part - 1]),
            _ => None,
        })))
    };
    if let Some(texts) = cells.clone().map(text).collect() {
        return vec![Values::Texts(texts)];
    } else if let Some(counts) = cells.clone().map(count).collect() {
        return vec![Values::Counts(counts)];
    }
    let has_intervals = cells.clone().any(|cell| matches!(cell, Cell::Number { ci: Some(_), .. }));
    (0..if has_intervals { 3 } else { 1 }).map(number).collect()
}

impl Table {
    /// Each column has a name of its own.
    pub fn data(&self) -> Vec<(String, Values)> {
        let mut columns = Vec::<(String, Values)>::new();
        let mut add = |mut name: String, values| {
            while columns.iter().any(|column| column.0 == name) {
                name.push('_');
            }
            columns.push((name, values));
        };
        for (at, title) in self.columns.iter().enumerate() {
            let parts = values(self.rows.iter().map(|row| &row[at])).into_iter().zip(["", "_low", "_high"]);
            parts.for_each(|(values, ending)| add(key(title) + ending, values));
        }
        if self.is_simulated {
            add("simulated".into(), Values::Flags(vec![true; self.rows.len()]));
        }
        columns
    }
}
