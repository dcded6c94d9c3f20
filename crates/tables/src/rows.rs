//! The buffer that readers fill with rows, and that a [`Batch`](crate::Batch) views.

use crate::batch::Flaw;
use crate::span::Span;
use crate::{Column, Problem};

/// The rows in a batch, where the format leaves a choice.
pub(crate) const BATCH_ROWS: usize = 8192;

#[derive(Clone, Debug, Default)]
pub(crate) struct RowBuffer {
    pub bytes: Vec<u8>,
    /// For each column, a span for each row, or none if it is not needed.
    pub columns: Vec<Vec<Span>>,
    pub len: usize,
    pub lines: Vec<u64>,
    pub flaws: Vec<Flaw>,
    /// The rows that stand for a document with no turns.
    pub placeholders: Vec<usize>,
    pub repeated_headers: u64,
    pub comment_lines: u64,
}

impl RowBuffer {
    /// Forgets the rows and keeps `bytes`.
    pub fn reset(&mut self, width: usize) {
        self.columns.resize(width, Vec::new());
        self.truncate(0);
        self.repeated_headers = 0;
        self.comment_lines = 0;
    }

    /// Forgets the rows from `len` on.
    pub fn truncate(&mut self, len: usize) {
        for spans in &mut self.columns {
            spans.truncate(len);
        }
        self.lines.truncate(len);
        self.flaws.truncate(self.flaws.partition_point(|(row, _)| *row < len));
        self.placeholders.truncate(self.placeholders.partition_point(|row| *row < len));
        self.len = len;
    }

    /// Copies a text into `bytes`. Even for an empty one the span is not the default, which marks a cell as unset.
    #[inline(always)]
    pub fn store(&mut self, text: &[u8]) -> Span {
        if self.bytes.is_empty() {
            self.bytes.push(0);
        }
        Span::of_appended(&mut self.bytes, text)
    }

    /// Joins texts that are in `bytes` already.
    pub fn store_joined(&mut self, texts: impl Iterator<Item = Span>, separator: &str) -> Span {
        let start = self.bytes.len();
        for (position, text) in texts.enumerate() {
            if position > 0 {
                self.bytes.extend_from_slice(separator.as_bytes());
            }
            self.bytes.extend_from_within(text.start as usize..text.end as usize);
        }
        Span::trimmed(&self.bytes, start, self.bytes.len())
    }

    /// Sets a cell of the row being built.
    pub fn set(&mut self, column: usize, text: &[u8]) {
        let span = self.store(text);
        self.point(column, span);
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

    /// Sets each cell of a column that is still unset, from `first_row` on.
    pub fn fill_unset(&mut self, column: usize, first_row: usize, span: Span) {
        let spans = &mut self.columns[column];
        if spans.len() < first_row {
            spans.resize(first_row, Span::default());
        }
        for cell in spans[first_row..].iter_mut().filter(|cell| cell.end == 0) {
            *cell = span;
        }
        spans.resize(self.len, span);
    }

    /// Notes what is wrong with the row being built.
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
        for spans in self.columns.iter_mut().filter(|spans| !spans.is_empty()) {
            spans.resize(self.len, Span::default());
        }
    }

    pub fn column(&self, index: usize) -> Column<'_> {
        Column { bytes: &self.bytes, spans: self.columns.get(index).map_or(&[], Vec::as_slice), ..Column::default() }
    }
}

/// A whole table in memory, for formats that cannot be read twice cheaply.
#[derive(Debug, Default)]
pub(crate) struct Pages(pub Vec<RowBuffer>);

impl Pages {
    /// The page that the next row goes on.
    pub fn current(&mut self, width: usize) -> &mut RowBuffer {
        if self.0.last().is_none_or(|page| page.len >= BATCH_ROWS || page.bytes.len() > 1 << 26) {
            self.0.push(RowBuffer { columns: vec![Vec::new(); width], ..RowBuffer::default() });
        }
        self.0.last_mut().expect("a page was just added")
    }

    /// The text of the first rows' cells.
    pub fn first_text(&self) -> &[u8] {
        self.0.first().map_or(&[], |page| &page.bytes)
    }

    /// Replaces each cell of a column for which `change`, given its line and its text, has another text.
    pub fn rewrite(&mut self, column: usize, change: impl Fn(u64, &str) -> Option<String>) {
        for page in &mut self.0 {
            for row in 0..page.columns[column].len() {
                let text = String::from_utf8_lossy(page.columns[column][row].of(&page.bytes));
                if let Some(changed) = change(page.lines[row], &text) {
                    page.columns[column][row] = page.store(changed.as_bytes());
                }
            }
        }
    }

    pub fn finish(mut self) -> Self {
        for page in &mut self.0 {
            page.finish();
        }
        self
    }
}
