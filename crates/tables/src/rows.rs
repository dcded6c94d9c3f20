//! The buffer that readers fill with rows, and that a [`Batch`](crate::Batch) views.

use crate::batch::{Flaw, Span};
use crate::{Column, Problem};

/// The rows in a batch, where the format leaves a choice.
pub(crate) const BATCH_ROWS: usize = 8192;

#[derive(Clone, Debug, Default)]
pub(crate) struct Rows {
    pub bytes: Vec<u8>,
    /// For each of the table's columns, a span for each row, or none if it is not needed.
    pub columns: Vec<Vec<Span>>,
    pub len: usize,
    pub lines: Vec<u64>,
    pub flaws: Vec<Flaw>,
    pub repeated_headers: u64,
}

impl Rows {
    /// Forgets the rows and keeps `bytes`.
    pub fn reset(&mut self, width: usize) {
        self.columns.resize(width, Vec::new());
        self.columns.iter_mut().for_each(Vec::clear);
        self.lines.clear();
        self.flaws.clear();
        (self.len, self.repeated_headers) = (0, 0);
    }

    /// Sets a cell of the row being built.
    pub fn set(&mut self, column: usize, text: &[u8]) {
        let start = self.bytes.len();
        self.bytes.extend_from_slice(text);
        self.point(column, Span::trimmed(&self.bytes, start, self.bytes.len()));
    }

    /// Sets a cell of the row being built to text that is in `bytes` already.
    #[inline(always)]
    pub fn point(&mut self, column: usize, span: Span) {
        let spans = &mut self.columns[column];
        if spans.len() != self.len {
            spans.resize(self.len, Span::default());
        }
        spans.push(span);
    }

    pub fn flaw(&mut self, problem: Problem) {
        self.flaws.push((self.len, problem));
    }

    #[inline]
    pub fn end_row(&mut self, line: u64) {
        self.lines.push(line);
        self.len += 1;
    }

    /// Gives every column that has a cell one for each row.
    pub fn finish(&mut self) {
        let filled = self.columns.iter_mut().filter(|spans| !spans.is_empty());
        filled.for_each(|spans| spans.resize(self.len, Span::default()));
    }

    pub fn column(&self, index: usize) -> Column<'_> {
        Column { bytes: &self.bytes, spans: self.columns.get(index).map_or(&[], Vec::as_slice), ..Column::default() }
    }
}

/// A whole table in memory, for formats that cannot be read twice cheaply.
#[derive(Debug, Default)]
pub(crate) struct Pages(pub Vec<Rows>);

impl Pages {
    /// The page that the next row goes on.
    pub fn current(&mut self, width: usize) -> &mut Rows {
        if self.0.last().is_none_or(|page| page.len >= BATCH_ROWS || page.bytes.len() > 1 << 26) {
            self.0.push(Rows { columns: vec![Vec::new(); width], ..Rows::default() });
        }
        self.0.last_mut().expect("a page was just added")
    }

    pub fn finish(mut self) -> Self {
        self.0.iter_mut().for_each(Rows::finish);
        self
    }
}
