use crate::{Table, printable};

fn escaped(text: &str) -> String {
    let mut markdown = String::new();
    for character in printable(text).chars() {
        if "\\`*_[]<>|&~#$@".contains(character) {
            markdown.push('\\');
        }
        markdown.push(character);
    }
    markdown
}

fn line(cells: impl Iterator<Item = String>) -> String {
    format!("| {} |\n", cells.collect::<Vec<_>>().join(" | "))
}

impl Table {
    pub fn markdown(&self) -> String {
        let titles = line(self.columns.iter().map(|title| escaped(title)));
        let alignment = |column: usize| if self.is_numeric(column) { "--:" } else { ":--" }.to_owned();
        let rule = line((0..self.columns.len()).map(alignment));
        let rows: String = self.rows.iter().map(|row| line(row.iter().map(|cell| escaped(&cell.shown())))).collect();
        format!("{}\n\n{titles}{rule}{rows}", escaped(&self.full_caption()))
    }
}
