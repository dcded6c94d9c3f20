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

#[derive(Clone, Debug, PartialEq)]
pub struct DataColumn {
    pub name: String,
    pub values: Values,
}

fn key(title: &str) -> String {
    let words = title.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("_").to_lowercase()
}

fn text(cell: &Cell) -> Option<String> {
    match cell {
        Cell::Text(text) | Cell::Group { name: text, .. } => Some(text.clone()),
        Cell::Number { .. } => None,
    }
}

fn count(cell: &Cell) -> Option<i64> {
    match cell {
        Cell::Number { value: Some(value), ci: None, style: Style::Count, .. } => Some(*value as i64),
        _ => None,
    }
}

fn number(cell: &Cell) -> Option<f64> {
    if let Cell::Number { value, .. } = cell { *value } else { None }
}

fn interval(cell: &Cell) -> Option<[f64; 2]> {
    if let Cell::Number { ci, .. } = cell { ci.flatten() } else { None }
}

/// One column of cells: its values, and then their lower and upper bounds if it has intervals.
fn values<'a>(cells: impl Iterator<Item = &'a Cell> + Clone) -> Vec<Values> {
    if let Some(texts) = cells.clone().map(text).collect() {
        return vec![Values::Texts(texts)];
    }
    if let Some(counts) = cells.clone().map(count).collect() {
        return vec![Values::Counts(counts)];
    }
    let mut columns = vec![Values::Numbers(cells.clone().map(number).collect())];
    if cells.clone().any(|cell| matches!(cell, Cell::Number { ci: Some(_), .. })) {
        columns.push(Values::Numbers(cells.clone().map(|cell| interval(cell).map(|[low, _]| low)).collect()));
        columns.push(Values::Numbers(cells.map(|cell| interval(cell).map(|[_, high]| high)).collect()));
    }
    columns
}

impl Table {
    /// No two columns have one name.
    pub fn data(&self) -> Vec<DataColumn> {
        let mut columns: Vec<DataColumn> = Vec::new();
        let mut add = |mut name: String, values: Values| {
            while columns.iter().any(|column| column.name == name) {
                name.push('_');
            }
            columns.push(DataColumn { name, values });
        };
        for (index, title) in self.columns.iter().enumerate() {
            let cells = self.rows.iter().map(|row| &row[index]);
            for (values, ending) in values(cells).into_iter().zip(["", "_low", "_high"]) {
                add(key(title) + ending, values);
            }
        }
        if self.is_simulated {
            add("simulated".into(), Values::Flags(vec![true; self.rows.len()]));
        }
        columns
    }
}
