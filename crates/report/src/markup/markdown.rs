use crate::{Cell, Table, printable};

fn escaped(text: &str) -> String {
    let text = printable(text);
    let escape = |character: char| "\\`*_[]<>|&~#$@".contains(character).then_some('\\').into_iter().chain([character]);
    text.chars().flat_map(escape).collect()
}

impl Table {
    pub fn markdown(&self) -> String {
        let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
        let titles = line(self.columns.iter().map(|title| escaped(title)).collect());
        let rule = line(
            (0..self.columns.len()).map(|column| if self.is_numeric(column) { "--:" } else { ":--" }.into()).collect(),
        );
        let rows: String = self
            .rows
            .iter()
            .map(|row| line(row.iter().map(Cell::shown).map(|text| escaped(&text)).collect()))
            .collect();
        format!("{}\n\n{titles}{rule}{rows}", escaped(&self.full_caption()))
    }
}
