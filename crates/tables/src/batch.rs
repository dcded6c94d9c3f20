//! Some rows of a table, column by column, whatever the format that they came from.

use crate::short::{Recent, Short};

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
        match (edge(start) & edge(end.wrapping_sub(1))) | (start == end) {
            true => Self { start: start as u32, end: end as u32 },
            false => Self::trim(bytes, start, end),
        }
    }

    #[cold]
    fn trim(bytes: &[u8], start: usize, end: usize) -> Self {
        let text = str::from_utf8(&bytes[start..end]).unwrap_or_default().trim_start_matches(is_padding);
        let start = end - text.len();
        Self { start: start as u32, end: (start + text.trim_end_matches(is_padding).len()) as u32 }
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
    /// Each row's entry, and a number that identifies the dictionary.
    pub(crate) dictionary: Option<(&'a [u32], u64)>,
    pub(crate) instants: Option<&'a [i64]>,
}

/// Remembers what a function gave for the entries of a dictionary, or for recent cells.
#[derive(Clone, Debug, Default)]
pub struct Memo<T> {
    dictionary: Option<u64>,
    entries: Vec<T>,
    recent: Recent<T>,
}

impl<'a> Column<'a> {
    #[inline(always)]
    pub fn cell(&self, row: usize) -> &'a [u8] {
        let entry = self.dictionary.map_or(row, |(codes, _)| codes[row] as usize);
        self.spans.get(entry).map_or(&[], |span| span.of(self.bytes))
    }

    /// Milliseconds since 1970 in place of text, if [wanted](crate::Want::time) and stored that way.
    pub fn instants(&self) -> Option<&'a [i64]> {
        self.instants
    }

    /// Sets `out` to `convert` of each of the batch's `rows` cells, calling it once for each dictionary entry.
    #[inline]
    pub fn map<T: Copy>(&self, rows: usize, memo: &mut Memo<T>, out: &mut Vec<T>, mut convert: impl FnMut(&[u8]) -> T) {
        out.clear();
        match self.dictionary {
            Some((codes, dictionary)) => {
                if memo.dictionary.replace(dictionary) != Some(dictionary) {
                    memo.entries.clear();
                    memo.entries.extend(self.spans.iter().map(|span| convert(span.of(self.bytes))));
                }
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
        match self.dictionary.is_none() && !self.spans.is_empty() {
            true => memo.recent.map(self.bytes, self.spans, out, convert),
            false => self.map(rows, memo, out, convert),
        }
    }

    /// Sets the flag of each row whose cell differs from the one above.
    #[inline]
    pub fn mark_changes(&self, flags: &mut [bool]) {
        let flags = flags.iter_mut().skip(1);
        match self.dictionary {
            Some((codes, _)) => flags.zip(codes.windows(2)).for_each(|(flag, pair)| *flag |= pair[0] != pair[1]),
            None => flags.zip(self.spans.windows(2)).for_each(|(flag, pair)| {
                *flag |= match (Short::of(self.bytes, pair[0]), Short::of(self.bytes, pair[1])) {
                    (Some(above), Some(own)) => above.differs(own),
                    _ => pair[0].of(self.bytes) != pair[1].of(self.bytes),
                };
            }),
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
    /// One for each column wanted. A column that the table lacks is empty.
    pub columns: Vec<Column<'a>>,
    /// Rows whose shape is wrong. Their cells are whatever stood in each place.
    pub flaws: &'a [Flaw],
    pub(crate) first_line: u64,
    /// Empty if each row takes the next line.
    pub(crate) lines: &'a [u64],
    /// Batches of one table sort by this into the order of the file.
    pub(crate) order: (u64, u64),
}

impl Batch<'_> {
    /// A row's line in a text file or a sheet, or its number elsewhere, from 1.
    pub fn line(&self, row: usize) -> u64 {
        self.lines.get(row).copied().unwrap_or(self.first_line + row as u64)
    }
}
