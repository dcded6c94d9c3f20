//! Finds the header among the first rows of a text file or a sheet, and judges later rows against it.

use crate::rows::RowBuffer;
use crate::span::is_padding;
use crate::{Problem, name_key, same_name};

/// How many rows are searched.
pub(crate) const HEAD_ROWS: usize = 100;

/// The type after a name in RecBole's files, as in `item_id:token`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DeclaredType {
    Token,
    /// Words with spaces between them.
    TokenSequence,
    Float,
    FloatSequence,
}

fn split_type(cell: &str) -> Option<(&str, DeclaredType)> {
    let (name, declared) = cell.trim_matches(is_padding).rsplit_once(':')?;
    match declared {
        "token" => Some((name, DeclaredType::Token)),
        "token_seq" => Some((name, DeclaredType::TokenSequence)),
        "float" => Some((name, DeclaredType::Float)),
        "float_seq" => Some((name, DeclaredType::FloatSequence)),
        _ => None,
    }
}

/// A header's cell without its type, and without the `# ` that NumPy puts before the first.
fn bare_name(cell: &str) -> &str {
    let name = split_type(cell).map_or(cell.trim_matches(is_padding), |(name, _)| name);
    name.strip_prefix("# ").unwrap_or(name)
}

pub(crate) fn is_blank(cell: &str) -> bool {
    cell.chars().all(is_padding)
}

fn count_filled(cells: &[String]) -> usize {
    cells.iter().filter(|cell| !is_blank(cell)).count()
}

/// Whether a row's first cell starts as a comment does. `#12` and `#N/A` do not, and `#` may name a column.
pub(crate) fn starts_comment(first_cell: &str) -> bool {
    first_cell.starts_with("# ") || first_cell.starts_with("##") || first_cell.starts_with("#\t")
}

fn is_comment(row: &[String]) -> bool {
    row.first().is_some_and(|first| starts_comment(first))
}

/// The first row that names one of `names` and has more than that one cell, or is the only kind of row.
/// Failing that, the last such comment.
pub(crate) fn named_header(rows: &[Vec<String>], names: &[String]) -> Option<usize> {
    let needed = rows.iter().filter(|row| !is_comment(row)).map(|row| count_filled(row)).max()?.min(2);
    let is_name = |cell: &String| names.contains(&name_key(cell)) || names.contains(&name_key(bare_name(cell)));
    let is_header = |row: &Vec<String>| count_filled(row) >= needed && row.iter().any(is_name);
    let uncommented = rows.iter().position(|row| !is_comment(row) && is_header(row));
    uncommented.or_else(|| rows.iter().rposition(is_header))
}

/// The named header, or else the first full row. An index column has no name, so a first cell may be empty.
pub(crate) fn find_header(rows: &[Vec<String>], names: &[String]) -> Option<usize> {
    let filled = |row: &Vec<String>| count_filled(row.get(1..).unwrap_or_default());
    named_header(rows, names).or_else(|| {
        let mut counts: Vec<usize> = rows.iter().map(filled).filter(|&count| count > 0).collect();
        counts.sort_unstable();
        // One overlong row must not unseat the header.
        let full = counts.get(counts.len() / 2).copied().unwrap_or(0);
        let is_full = |row: &Vec<String>| filled(row) >= full && count_filled(row) > 0;
        let first_full = rows.iter().position(|row| is_full(row) && !is_comment(row))?;
        // A header has no numbers for names, so a full comment just above a row with some is the header.
        let has_numbers = rows[first_full].iter().any(|cell| cell.trim().parse::<f64>().is_ok());
        Some(first_full.checked_sub(1).filter(|&above| has_numbers && is_full(&rows[above])).unwrap_or(first_full))
    })
}

#[derive(Clone, Debug)]
pub(crate) struct Header {
    pub names: Vec<String>,
    /// One for each name, or none.
    pub types: Vec<DeclaredType>,
    /// The cells as they were written, trimmed.
    written: Vec<String>,
}

impl Header {
    pub fn new(cells: &[String]) -> Self {
        let types: Option<Vec<DeclaredType>> = cells.iter().map(|cell| Some(split_type(cell)?.1)).collect();
        let name = |(position, cell): (usize, &String)| {
            let is_decorated = types.is_some() || (position == 0 && starts_comment(cell));
            if is_decorated { bare_name(cell) } else { cell.trim_matches(is_padding) }.to_owned()
        };
        Self {
            names: cells.iter().enumerate().map(name).collect(),
            written: cells.iter().map(|cell| cell.trim_matches(is_padding).into()).collect(),
            types: types.unwrap_or_default(),
        }
    }

    /// As a repeated header would have it.
    pub fn first_cell(&self) -> &str {
        &self.written[0]
    }

    /// Whether a row is the header again. After a byte-order mark, a quoted first cell keeps its quotes.
    pub fn is_repeated_by(&self, cells: &[&str]) -> bool {
        let same = |(cell, name): (&&str, &String)| same_name(cell.trim_matches(is_padding).trim_matches('"'), name);
        let named = self.written.iter().filter(|name| !name.is_empty()).count();
        cells.len() >= named && cells.iter().zip(&self.written).all(same)
    }

    /// Whether a row may have this many cells. It may lack those that have no name at the end.
    pub fn fits(&self, cells: usize) -> bool {
        let named_width = self.names.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1);
        (named_width..=self.names.len()).contains(&cells)
    }

    /// Adds a row to `rows`, unless it is blank or the header again.
    pub fn admit(&self, cells: &[&str], line: u64, needed: &[bool], rows: &mut RowBuffer) {
        if cells.iter().all(|cell| is_blank(cell)) {
            return;
        } else if self.is_repeated_by(cells) {
            rows.repeated_headers += 1;
            return;
        }
        let width = self.names.len();
        if !self.fits(cells.len()) {
            let remedy = if cells.len() < width {
                "Complete the row; the file may have been cut short."
            } else {
                "Put quotes around any cell that holds the separator."
            };
            let cause = format!("the row has {} fields, and the header has {width}", cells.len());
            rows.flaw(Problem::new(cause).remedy(remedy));
        }
        for (column, cell) in cells.iter().enumerate().take(width).filter(|&(column, _)| needed[column]) {
            rows.set(column, cell.as_bytes());
        }
        rows.end_row(line);
    }
}
