//! Finds the header among the first rows of a text file or a sheet, and judges later rows against it.

use crate::batch::is_padding;
use crate::rows::Rows;
use crate::{Problem, name_key, same_name};

/// How many rows are searched.
pub(crate) const HEAD_ROWS: usize = 100;

pub(crate) fn is_blank(cell: &str) -> bool {
    cell.chars().all(is_padding)
}

/// The first row that names one of `names` and has more than that one cell, or is the only kind of row.
pub(crate) fn named_header(rows: &[Vec<String>], names: &[String]) -> Option<usize> {
    let filled = |row: &Vec<String>| row.iter().filter(|cell| !is_blank(cell)).count();
    let needed = rows.iter().map(filled).max()?.min(2);
    let names_one = |row: &Vec<String>| row.iter().any(|cell| names.contains(&name_key(cell)));
    rows.iter().position(|row| filled(row) >= needed && names_one(row))
}

/// The named header, or else the first full row. An index column has no name, so a first cell may be empty.
pub(crate) fn find_header(rows: &[Vec<String>], names: &[String]) -> Option<usize> {
    let filled = |row: &Vec<String>| row.iter().skip(1).filter(|cell| !is_blank(cell)).count();
    named_header(rows, names).or_else(|| {
        let mut counts: Vec<usize> = rows.iter().map(filled).filter(|&count| count > 0).collect();
        counts.sort_unstable();
        // One overlong row must not unseat the header.
        let full = counts.get(counts.len() / 2).copied().unwrap_or(0);
        rows.iter().position(|row| filled(row) >= full && row.iter().any(|cell| !is_blank(cell)))
    })
}

#[derive(Clone, Debug)]
pub(crate) struct Header {
    pub names: Vec<String>,
    keys: Vec<String>,
}

impl Header {
    pub fn new(cells: &[String]) -> Self {
        let names: Vec<String> = cells.iter().map(|cell| cell.trim_matches(is_padding).to_owned()).collect();
        Self { keys: names.iter().map(|name| name_key(name)).collect(), names }
    }

    /// Whether a row is the header again. After a byte-order mark, a quoted first cell keeps its quotes.
    fn is_repeated_by(&self, cells: &[&str]) -> bool {
        let same = |(cell, key): (&&str, &String)| same_name(cell.trim_matches(is_padding).trim_matches('"'), key);
        cells.len() >= self.keys.iter().filter(|key| !key.is_empty()).count() && cells.iter().zip(&self.keys).all(same)
    }

    /// Adds a row to `rows`, unless it is blank or the header again.
    pub fn admit(&self, cells: &[&str], line: u64, needed: &[bool], rows: &mut Rows) {
        if cells.iter().all(|cell| is_blank(cell)) {
            return;
        } else if self.is_repeated_by(cells) {
            rows.repeated_headers += 1;
            return;
        }
        let width = self.names.len();
        let named_width = self.names.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1);
        if !(named_width..=width).contains(&cells.len()) {
            rows.flaw(Problem::new(format!("the row has {} fields, and the header has {width}", cells.len())).remedy(
                match cells.len() < width {
                    true => "Complete the row; the file may have been cut short.",
                    false => "Put quotes around any cell that holds the separator.",
                },
            ));
        }
        for (column, cell) in cells.iter().enumerate().take(width).filter(|&(column, _)| needed[column]) {
            rows.set(column, cell.as_bytes());
        }
        rows.end_row(line);
    }
}
