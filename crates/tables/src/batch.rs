//! Some rows of a table, column by column, whatever the format that they came from.

use crate::Column;

/// What is wrong with the shape of a row.
pub(crate) type Flaw = (usize, crate::Problem);

#[derive(Debug)]
pub struct Batch<'a> {
    /// The position of its table among those opened.
    pub table: usize,
    pub len: usize,
    /// One for each column requested. A column that the table lacks is empty.
    pub columns: Vec<Column<'a>>,
    /// Rows whose shape is wrong. Their cells are whatever stood in each place.
    pub flaws: &'a [Flaw],
    pub(crate) placeholders: &'a [usize],
    pub(crate) first_line: u64,
    /// Empty if each row takes the next line.
    pub(crate) lines: &'a [u64],
    pub(crate) position: BatchPosition,
}

/// Sorts batches into the order of the input, over all tables. It is the same in every scan.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct BatchPosition {
    /// The piece of input that one thread read.
    pub piece: u32,
    /// The rows of that piece before this batch.
    pub first_row: u32,
}

impl<'a> Batch<'a> {
    /// A row's line in a text file or a sheet, or its number elsewhere, from 1.
    pub fn line(&self, row: usize) -> u64 {
        self.lines.get(row).copied().unwrap_or(self.first_line + row as u64)
    }

    /// Each row's line, or `None` if each takes the line after the one before.
    pub fn lines(&self) -> Option<&'a [u64]> {
        Some(self.lines).filter(|lines| !lines.is_empty())
    }

    pub fn position(&self) -> BatchPosition {
        self.position
    }

    /// The rows that are no turn, but stand for a document that has none and carry its fields. They are in order,
    /// and there are some only [on request](crate::ReadOptions::placeholders).
    pub fn placeholders(&self) -> &'a [usize] {
        self.placeholders
    }
}
