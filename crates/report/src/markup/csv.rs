use critlab_tables::spreadsheet_safe;

use crate::{Table, Values};

/// In full, but with an exponent where a row of zeros would be hard to read.
fn number(value: f64) -> String {
    if value != 0.0 && value.abs() < 1e-5 { format!("{value:e}") } else { value.to_string() }
}

fn field(values: &Values, row: usize) -> String {
    match values {
        Values::Texts(texts) => spreadsheet_safe(&texts[row]).into(),
        Values::Counts(counts) => counts[row].to_string(),
        Values::Numbers(numbers) => numbers[row].map(number).unwrap_or_default(),
        Values::Flags(flags) => flags[row].to_string(),
    }
}

impl Table {
    pub fn csv(&self) -> String {
        let columns = self.data();
        let titles: Vec<String> = columns.iter().map(|column| column.name.clone()).collect();
        let rows = (0..self.rows.len()).map(|row| columns.iter().map(|column| field(&column.values, row)).collect());
        let mut writer = csv::Writer::from_writer(Vec::new());
        for record in [titles].into_iter().chain(rows) {
            writer.write_record(record).expect("every row has one cell for each column");
        }
        String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into()
    }
}
