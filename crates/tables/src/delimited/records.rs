//! Delimited text as the `csv` crate reads it, and the signs that its quotes went wrong.

use memchr::{memchr, memchr_iter, memchr2, memmem};

use crate::chunks::line_end;

pub(super) struct Record<'a> {
    pub cells: &'a [&'a str],
    pub line: u64,
    /// As written, with its line end.
    pub text: &'a [u8],
    /// Where it ends in the whole text.
    pub end: usize,
    delimiter: u8,
    escape: Option<u8>,
}

/// Calls `visit` on each record of UTF-8 text until it returns false.
pub(super) fn each_record(text: &[u8], delimiter: u8, first_line: u64, mut visit: impl FnMut(Record) -> bool) {
    let escape = find_escape(text, delimiter);
    let mut builder = csv::ReaderBuilder::new();
    let mut reader = builder.delimiter(delimiter).escape(escape).has_headers(false).flexible(true).from_reader(text);
    let ending = line_end(text);
    let mut record = csv::StringRecord::new();
    let mut line = first_line;
    // Where the record before started and ended.
    let (mut last_start, mut last_end) = (0, 0);
    while reader.read_record(&mut record).unwrap_or(false) {
        let start = last_end + text[last_end..].iter().take_while(|byte| matches!(byte, b'\n' | b'\r')).count();
        let end = reader.position().byte() as usize;
        line += memchr_iter(ending, &text[last_start..start]).count() as u64;
        let cells: Vec<&str> = record.iter().collect();
        if !visit(Record { cells: &cells, line, text: &text[start..end], end, delimiter, escape }) {
            return;
        }
        (last_start, last_end) = (start, end);
    }
}

/// Spark, PHP and MySQL write a quote inside a cell as `\"`. But `"C:\"` is a whole cell by the standard, so a
/// backslash escapes only where that makes more sense of the text.
fn find_escape(text: &[u8], delimiter: u8) -> Option<u8> {
    memmem::find(text, b"\\\"")?;
    let escape = Some(b'\\');
    let as_standard = Quoting::of(text, delimiter, None);
    escape.filter(|_| Quoting::of(text, delimiter, escape).faults() < as_standard.faults())
}

/// What is wrong with the quoted cells of a text.
#[derive(Default)]
struct Quoting {
    /// Those with more text after their closing quote.
    closed_early: usize,
    ends_open: bool,
}

impl Quoting {
    fn of(text: &[u8], delimiter: u8, escape: Option<u8>) -> Self {
        let is_boundary = |byte: &u8| [delimiter, b'\n', b'\r'].contains(byte);
        let mut quoting = Self::default();
        let mut at = 0;
        while let Some(opening) = memchr(b'"', &text[at..]).map(|distance| at + distance) {
            at = opening + 1;
            if !text[..opening].last().is_none_or(is_boundary) {
                continue;
            }
            let Some(length) = quoted_length(&text[at..], escape) else {
                quoting.ends_open = true;
                break;
            };
            at += length + 1;
            quoting.closed_early += usize::from(!text.get(at).is_none_or(is_boundary));
        }
        quoting
    }

    fn faults(&self) -> usize {
        self.closed_early + usize::from(self.ends_open)
    }
}

/// The distance to the quote that closes a cell.
fn quoted_length(text: &[u8], escape: Option<u8>) -> Option<usize> {
    let mut at = 0;
    loop {
        at += memchr2(b'"', escape.unwrap_or(b'"'), text.get(at..)?)?;
        if text[at] == b'"' && text.get(at + 1) != Some(&b'"') {
            return Some(at);
        }
        at += 2;
    }
}

impl Record<'_> {
    fn spans_lines(&self) -> bool {
        memchr2(b'\n', b'\r', self.text.trim_ascii_end()).is_some()
    }

    /// Whether a quote opens a cell and takes in the rest of the file.
    pub fn never_closes(&self) -> bool {
        self.spans_lines() && Quoting::of(self.text, self.delimiter, self.escape).ends_open
    }

    /// Whether a stray quote has made one record of several rows, or of a last row that was cut short.
    pub fn has_stray_quote(&self) -> bool {
        if !self.cells.iter().any(|cell| memchr2(b'\n', b'\r', cell.as_bytes()).is_some()) {
            return false;
        }
        // Where two stray quotes meet, the cell is well formed, but each of its lines is a full row.
        let mut lines = self.text.trim_ascii_end().split(|&byte| byte == b'\n');
        let is_full = |line: &[u8]| memchr_iter(self.delimiter, line).count() + 1 == self.cells.len();
        let is_rows = self.cells.len() > 3 && self.spans_lines() && lines.all(is_full);
        is_rows || Quoting::of(self.text, self.delimiter, self.escape).faults() > 0
    }
}
