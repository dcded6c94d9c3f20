use std::borrow::Cow;

use crate::{Cell, Table};

/// Puts an apostrophe before text that a spreadsheet would run as a formula.
pub fn spreadsheet_safe(text: &str) -> Cow<'_, str> {
    let is_formula =
        text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']) || text.starts_with(['\t', '\r']);
    // Where a spreadsheet splits at semicolons or tabs, what follows one starts a cell.
    let is_split =
        text.split([';', '\t', '\n', '\r']).skip(1).any(|rest| rest.trim_start().starts_with(['=', '+', '-', '@']));
    match (is_formula && !text.parse::<f64>().is_ok_and(f64::is_finite), is_split) {
        (false, false) => text.into(),
        (_, false) => format!("'{text}").into(),
        (_, true) => text.split_inclusive([';', '\t', '\n', '\r']).map(spreadsheet_safe).collect::<String>().into(),
    }
}

fn key(title: &str) -> String {
    let words = title.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("_").to_lowercase()
}

impl Table {
    /// Numbers in full, shares from 0 to 1, and each interval as two more columns.
    pub fn csv(&self) -> String {
        let has_interval =
            |column: usize| self.rows.iter().any(|row| matches!(row[column], Cell::Number { ci: Some(_), .. }));
        let widths: Vec<usize> =
            (0..self.columns.len()).map(|column| if has_interval(column) { 3 } else { 1 }).collect();
        let titles = self
            .columns
            .iter()
            .zip(&widths)
            .flat_map(|(title, &width)| ["", "_low", "_high"].map(|end| key(title) + end).into_iter().take(width));
        let written =
            |value: f64| if value != 0.0 && value.abs() < 1e-5 { format!("{value:e}") } else { value.to_string() };
        let fields = |(cell, &width): (&Cell, &usize)| {
            let fields = match cell {
                Cell::Text(text) => [spreadsheet_safe(text).into(), String::new(), String::new()],
                Cell::Number { value, ci, .. } => [*value, ci.flatten().map(|ci| ci[0]), ci.flatten().map(|ci| ci[1])]
                    .map(|value| value.map(written).unwrap_or_default()),
            };
            fields.into_iter().take(width)
        };
        let mark = |word: &str| self.is_simulated.then(|| word.to_owned());
        let mut writer = csv::Writer::from_writer(Vec::new());
        let rows = self
            .rows
            .iter()
            .map(|row| row.iter().zip(&widths).flat_map(fields).chain(mark("true")).collect::<Vec<_>>());
        for record in [titles.chain(mark("simulated")).collect()].into_iter().chain(rows) {
            writer.write_record(record).expect("every row has one cell for each column");
        }
        String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into()
    }
}
