//! CSV and its relatives. The `csv` crate defines how they are read; [`fast`] gives the same rows
//! for chunks of a plain shape and declines the rest.

mod fast;
mod head;
mod records;
#[cfg(test)]
mod tests;

use std::borrow::Cow;

use encoding_rs::Encoding;
use memchr::{memchr, memchr_iter};

use crate::chunks::line_end;
use crate::header::{Header, find_header, starts_comment};
use crate::rows::RowBuffer;
use crate::{Problem, ReadOptions, Result, without_guards};
use head::{Head, find_delimiter};
use records::{Record, each_record};

const QUOTE_REMEDY: &str = "Remove the quote, or quote the whole cell and double the quotes inside it.";

#[derive(Clone, Debug)]
pub(crate) struct Delimited {
    pub delimiter: u8,
    pub header: Header,
    pub has_no_rows: bool,
    header_line: u64,
    /// Comments stand above the header, so one among the rows is no surprise.
    is_commented: bool,
    /// What comes before the rows in the first chunk.
    head_bytes: usize,
    head_lines: u64,
}

impl Delimited {
    /// `text` is the start of the file, decoded.
    pub fn open(text: &[u8], is_whole_file: bool, options: &ReadOptions) -> Result<Self> {
        let delimiter = options.delimiter.unwrap_or_else(|| find_delimiter(text, &options.header_names));
        if !delimiter.is_ascii() {
            return Err(Problem::new("the separator is not clear").remedy("Name it with --delimiter.").into());
        }
        let mut head = Head::read(text, delimiter);
        if text.starts_with(b"\"") {
            head.name_row_names();
        }
        let position = find_header(&head.rows, &options.header_names).ok_or(Problem::new("the file is empty"))?;
        head.name_trailing_cells(position);
        let names: Vec<String> = head.rows[position].iter().map(|name| without_guards(name).into()).collect();
        let end = head.ends[position];
        let head_bytes = end + usize::from(text[end - 1..].starts_with(b"\r\n"));
        Ok(Self {
            delimiter,
            header: Header::new(&names),
            has_no_rows: is_whole_file && position + 1 == head.rows.len(),
            header_line: head.lines[position],
            is_commented: head.rows[..=position].iter().any(|row| starts_comment(&row[0])),
            head_bytes,
            head_lines: memchr_iter(line_end(text), &text[..head_bytes]).count() as u64,
        })
    }

    /// How it is read, for `check` and the report.
    pub fn describe(&self, encoding: Option<&'static Encoding>) -> String {
        let separator = match self.delimiter {
            b',' => "commas".into(),
            b';' => "semicolons".into(),
            b'\t' => "tabs".into(),
            other => format!("`{}`", char::from(other)),
        };
        let encoding = encoding.map_or(String::new(), |encoding| format!(", {}", encoding.name()));
        format!("text separated by {separator}{encoding}, header on line {}", self.header_line)
    }

    /// Parses the chunk in `rows.bytes`, which starts on `line`, and returns the line of its first row.
    pub fn parse(&self, line: u64, needed: &[bool], rows: &mut RowBuffer, separators: &mut Vec<u32>) -> Result<u64> {
        let mut first_line = line;
        if line == 1 {
            rows.bytes.drain(..self.head_bytes.min(rows.bytes.len()));
            first_line += self.head_lines;
        }
        let may_have_guards = memchr(b'\'', &rows.bytes).is_some();
        if fast::parse(self, needed, rows, separators).is_none() {
            self.parse_with_csv(first_line, needed, rows)?;
        }
        if may_have_guards {
            remove_guards(rows);
        }
        Ok(first_line)
    }

    fn parse_with_csv(&self, first_line: u64, needed: &[bool], rows: &mut RowBuffer) -> Result<()> {
        let text = std::mem::take(&mut rows.bytes);
        rows.reset(needed.len());
        let mut unclosed_line = None;
        each_record(&text, self.delimiter, first_line, |record| {
            if record.has_stray_quote() {
                let cause = "a quote opens a cell and does not close, so it takes in the rows after it";
                rows.flaw(Problem::new(cause).remedy(QUOTE_REMEDY));
                if record.never_closes() {
                    unclosed_line = Some(record.line);
                }
            } else if self.is_comment(&record) {
                rows.comment_lines += 1;
                return true;
            }
            self.header.admit(record.cells, record.line, needed, rows);
            true
        });
        rows.finish();
        // Leaving out this one row would lose the rest of the file with it.
        if let Some(line) = unclosed_line {
            let cause = "a quote opens a cell and never closes, so it takes in the rest of the file";
            return Err(Problem::new(cause).line(line).remedy(QUOTE_REMEDY).into());
        }
        Ok(())
    }

    /// A line that starts with `#` and has as many cells as a row could be one, such as that of the session `#12`.
    fn is_comment(&self, record: &Record) -> bool {
        let cells = record.cells;
        if !record.text.starts_with(b"#") || self.header.is_repeated_by(cells) {
            false
        } else if self.header.fits(cells.len()) {
            self.is_commented && starts_comment(cells[0])
        } else {
            cells.len() == 1 || starts_comment(cells[0])
        }
    }
}

/// Takes away the apostrophes that keep a spreadsheet from running text as a formula.
fn remove_guards(rows: &mut RowBuffer) {
    for column in 0..rows.columns.len() {
        for row in 0..rows.columns[column].len() {
            let cell = rows.columns[column][row].of(&rows.bytes);
            if cell.contains(&b'\'')
                && let Cow::Owned(text) = without_guards(&String::from_utf8_lossy(cell))
            {
                rows.columns[column][row] = rows.store(text.as_bytes());
            }
        }
    }
}
