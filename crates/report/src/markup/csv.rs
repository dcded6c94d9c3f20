use critlab_tables::spreadsheet_safe;

use crate::{Table, Values};

impl Table {
    pub fn csv(&self) -> String {
        let (columns, mut writer) = (self.data(), csv::Writer::from_writer(Vec::new()));
        let written =
            |value: f64| if value != 0.0 && value.abs() < 1e-5 { format!("{value:e}") } else { value.to_string() };
        let field = |values: &Values, row: usize| match values {
            Values::Texts(texts) => spreadsheet_safe(&texts[row]).into(),
            Values::Counts(counts) => counts[row].to_string(),
            Values::Numbers(numbers) => numbers[row].map(written).unwrap_or_default(),
            Values::Flags(flags) => flags[row].to_string(),
        };
        let titles: Vec<String> = columns.iter().map(|column| column.0.clone()).collect();
        let rows = (0..self.rows.len()).map(|row| columns.iter().map(|column| field(&column.1, row)).collect());
        for record in [titles].into_iter().chain(rows) {
            writer.write_record(record).expect("every row has one cell for each column");
        }
        String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into()
    }
}
