//! Some rows of a table, column by column, whatever the format that they came from.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::TimeKind;
use crate::short::{RecentCells, ShortCell};

/// Where a cell's text lies in a buffer.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// The cell without the spaces around it.
    #[inline(always)]
    pub fn trimmed(bytes: &[u8], start: usize, end: usize) -> Self {
        // An empty cell is judged by its neighbours and then let through, which spares a branch on the length.
        let edge = |at: usize| bytes.get(at).is_some_and(|&byte| is_graphic(byte));
        let is_trimmed = (edge(start) & edge(end.wrapping_sub(1))) | (start == end);
        if is_trimmed { Self { start: start as u32, end: end as u32 } } else { Self::trim(bytes, start, end) }
    }

    #[cold]
    fn trim(bytes: &[u8], start: usize, end: usize) -> Self {
        let text = str::from_utf8(&bytes[start..end]).unwrap_or_default().trim_start_matches(is_padding);
        let start = end - text.len();
        Self { start: start as u32, end: (start + text.trim_end_matches(is_padding).len()) as u32 }
    }

    /// Appends a text to `bytes`, and gives its trimmed place there.
    #[inline(always)]
    pub fn of_appended(bytes: &mut Vec<u8>, text: &[u8]) -> Self {
        // Trimming the copy instead would wait for it to be written.
        let span = Self::trimmed(text, 0, text.len()).moved(bytes.len());
        bytes.extend_from_slice(text);
        span
    }

    #[inline(always)]
    pub fn moved(self, by: usize) -> Self {
        Self { start: self.start + by as u32, end: self.end + by as u32 }
    }

    #[inline(always)]
    pub fn of(self, bytes: &[u8]) -> &[u8] {
        &bytes[self.start as usize..self.end as usize]
    }
}

#[inline(always)]
fn is_graphic(byte: u8) -> bool {
    byte as i8 > b' ' as i8
}

/// `cat` leaves byte-order marks in the middle of a file.
pub(crate) fn is_padding(character: char) -> bool {
    character.is_whitespace() || character == '\u{feff}'
}

/// One column of a [`Batch`]. Cells are trimmed UTF-8, and a missing value is empty.
#[derive(Clone, Copy, Debug, Default)]
pub struct Column<'a> {
    pub(crate) bytes: &'a [u8],
    /// One for each row, or for each entry of the dictionary.
    pub(crate) spans: &'a [Span],
    pub(crate) codes: Option<Codes<'a>>,
    pub(crate) times: Option<(TimeKind, &'a [i64])>,
    pub(crate) instants: Option<&'a [i64]>,
}

/// Each row's entry in a dictionary.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Codes<'a> {
    pub rows: &'a [u32],
    /// The same for as long as the entries are, though more may be added.
    pub dictionary: u64,
}

pub(crate) fn new_dictionary_id() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Relaxed)
}

/// Remembers what a function gave for the entries of a dictionary, or for recent cells.
#[derive(Clone, Debug, Default)]
pub struct Memo<T> {
    dictionary: Option<u64>,
    entries: Vec<T>,
    recent: RecentCells<T>,
}

impl<'a> Column<'a> {
    #[inline(always)]
    pub fn cell(&self, row: usize) -> &'a [u8] {
        let entry = self.codes.map_or(row, |codes| codes.rows[row] as usize);
        self.spans.get(entry).map_or(&[], |span| span.of(self.bytes))
    }

    /// Whether the batch has no cell at all in this column, as when the table lacks it.
    pub fn is_absent(&self) -> bool {
        self.spans.is_empty() && self.times.is_none()
    }

    /// Each row's time in place of text, if [requested](crate::ColumnRequest::time) and stored with a type.
    /// A missing time is `i64::MIN`.
    pub fn nanoseconds(&self) -> Option<&'a [i64]> {
        self.times.map(|(_, nanoseconds)| nanoseconds)
    }

    /// What its [`nanoseconds`](Self::nanoseconds) count from.
    pub fn time_kind(&self) -> Option<TimeKind> {
        self.times.map(|(kind, _)| kind)
    }

    /// Milliseconds since 1970, for timestamps.
    pub fn instants(&self) -> Option<&'a [i64]> {
        self.instants
    }

    /// Sets `out` to `convert` of each of the batch's `rows` cells, calling it once for each dictionary entry.
    #[inline]
    pub fn map<T: Copy>(&self, rows: usize, memo: &mut Memo<T>, out: &mut Vec<T>, mut convert: impl FnMut(&[u8]) -> T) {
        out.clear();
        match self.codes {
            Some(Codes { rows: codes, dictionary }) => {
                if memo.dictionary.replace(dictionary) != Some(dictionary) {
                    memo.entries.clear();
                }
                let new_entries = &self.spans[memo.entries.len()..];
                memo.entries.extend(new_entries.iter().map(|span| convert(span.of(self.bytes))));
                out.extend(codes.iter().map(|&code| memo.entries[code as usize]));
            }
            None if self.spans.is_empty() => out.resize(rows, convert(&[])),
            None => out.extend(self.spans.iter().map(|span| convert(span.of(self.bytes)))),
        }
    }

    /// As [`Self::map`], for a column in which few texts recur. `convert` is also spared those seen lately.
    #[inline]
    pub fn map_recurring<T: Copy + Default>(
        &self,
        rows: usize,
        memo: &mut Memo<T>,
        out: &mut Vec<T>,
        convert: impl FnMut(&[u8]) -> T,
    ) {
        if self.codes.is_none() && !self.spans.is_empty() {
            memo.recent.map(self.bytes, self.spans, out, convert);
        } else {
            self.map(rows, memo, out, convert);
        }
    }

    /// Sets the flag of each row whose cell differs from the one above.
    #[inline]
    pub fn mark_changes(&self, flags: &mut [bool]) {
        let flags = flags.iter_mut().skip(1);
        if let Some(codes) = self.codes {
            for (flag, pair) in flags.zip(codes.rows.windows(2)) {
                *flag |= pair[0] != pair[1];
            }
            return;
        }
        for (flag, pair) in flags.zip(self.spans.windows(2)) {
            *flag |= match (ShortCell::of(self.bytes, pair[0]), ShortCell::of(self.bytes, pair[1])) {
                (Some(above), Some(cell)) => above.differs(cell),
                _ => pair[0].of(self.bytes) != pair[1].of(self.bytes),
            };
        }
    }
}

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
