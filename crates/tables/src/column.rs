//! One column of a batch, and the fast ways to go through it.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::TimeKind;
use crate::short::{RecentCells, ShortCell};
use crate::span::Span;

/// One column of a [`Batch`]. Cells are trimmed UTF-8, and a missing value is empty.
#[derive(Clone, Copy, Debug, Default)]
pub struct Column<'a> {
    pub(crate) bytes: &'a [u8],
    /// One for each row, or for each entry of the dictionary.
    pub(crate) spans: &'a [Span],
    pub(crate) codes: Option<Codes<'a>>,
    pub(crate) times: Option<(TimeKind, &'a [i64])>,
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
