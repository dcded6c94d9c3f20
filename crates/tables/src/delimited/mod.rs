//! CSV and its relatives. The `csv` crate defines how they are read; [`fast`] gives the same rows
//! for chunks of a plain shape and declines the rest.

mod fast;
#[cfg(test)]
mod tests;

use csv_nose::{Quote, Sniffer};
use memchr::{memchr_iter, memchr2, memmem};

use crate::chunks::line_end;
use crate::header::{HEAD_ROWS, Header, find_header, is_blank, named_header};
use crate::rows::Rows;
use crate::{Problem, ReadOptions, Result};

#[derive(Clone, Debug)]
pub(crate) struct Delimited {
    pub delimiter: u8,
    pub header: Header,
    pub header_line: u64,
    /// Where the rows start in the first chunk, in bytes and in lines.
    body: (usize, u64),
}

/// A record as the `csv` crate reads it.
struct Record<'a> {
    cells: &'a [&'a str],
    line: u64,
    text: &'a [u8],
    end: usize,
}

/// Calls `visit` on each record of UTF-8 text until it returns false.
fn records(text: &[u8], delimiter: u8, first_line: u64, mut visit: impl FnMut(Record) -> bool) {
    let mut reader = csv::ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(text);
    let (mut record, mut line, mut counted, mut start) = (csv::StringRecord::new(), first_line, 0, 0);
    let ending = line_end(text);
    while reader.read_record(&mut record).unwrap_or(false) {
        start += text[start..].iter().take_while(|byte| matches!(byte, b'\n' | b'\r')).count();
        line += memchr_iter(ending, &text[counted..start]).count() as u64;
        let end = reader.position().byte() as usize;
        if !visit(Record { cells: &record.iter().collect::<Vec<_>>(), line, text: &text[start..end], end }) {
            return;
        }
        (counted, start) = (start, end);
    }
}

/// The first rows, each with its line and its end.
fn head_rows(head: &[u8], delimiter: u8) -> (Vec<Vec<String>>, Vec<(u64, usize)>) {
    let (mut rows, mut places) = (Vec::new(), Vec::new());
    records(head, delimiter, 1, |record| {
        if !record.cells.iter().all(|cell| is_blank(cell)) {
            rows.push(record.cells.iter().map(|&cell| cell.to_owned()).collect());
            places.push((record.line, record.end));
        }
        rows.len() < HEAD_ROWS
    });
    (rows, places)
}

fn find_delimiter(head: &[u8], names: &[String]) -> u8 {
    // Commas are the format's default: the sniffer is asked only if they give no header.
    let (rows, _) = head_rows(head, b',');
    let is_table = rows.first().is_some_and(|first| {
        first.len() > 2 && !first.concat().contains([';', '\t']) && rows.iter().all(|row| row.len() == first.len())
    });
    if is_table || named_header(&rows, names).is_some_and(|header| rows[header].len() > 1) {
        return b',';
    }
    let ending = line_end(head);
    let sample = &head[..memchr_iter(ending, head).nth(HEAD_ROWS).unwrap_or(head.len())];
    Sniffer::new().quote(Quote::Some(b'"')).sniff_bytes(sample).map_or(b',', |found| found.dialect.delimiter)
}

impl Delimited {
    /// `head` is the start of the file, decoded.
    pub fn open(head: &[u8], options: &ReadOptions) -> Result<Self> {
        let delimiter = options.delimiter.unwrap_or_else(|| find_delimiter(head, &options.header_names));
        if !delimiter.is_ascii() {
            return Err(Problem::new("the separator is not clear").remedy("Name it with --delimiter.").into());
        }
        let (mut rows, places) = head_rows(head, delimiter);
        // R's `write.table` quotes its header, and gives the row names no cell in it.
        if let [header, body @ ..] = rows.as_mut_slice()
            && head.starts_with(b"\"")
            && body.iter().all(|row| row.len() == header.len() + 1)
            && body.iter().any(|row| !row[header.len()].is_empty())
            && body.iter().map(|row| row[0].parse::<u64>().ok()).is_sorted_by(|a, b| a.is_some() && a < b)
            && header.len() > 1
        {
            header.insert(0, String::new());
        }
        let index = find_header(&rows, &options.header_names).ok_or(Problem::new("the file is empty"))?;
        let (width, body) = (rows[index].len(), &rows[index + 1..]);
        // Some writers end every row but the header with a separator.
        if !body.is_empty() && body.iter().all(|row| row.len() == width + 1 && row[width].is_empty()) {
            rows[index].push(String::new());
        }
        let (header_line, end) = places[index];
        let end = end + usize::from(head[end - 1..].starts_with(b"\r\n"));
        let lines = memchr_iter(line_end(head), &head[..end]).count() as u64;
        Ok(Self { delimiter, header: Header::new(&rows[index]), header_line, body: (end, lines) })
    }

    /// Parses the chunk in `rows.bytes`, and returns the line of its first row.
    pub fn parse(&self, first_line: u64, needed: &[bool], rows: &mut Rows, separators: &mut Vec<u32>) -> u64 {
        let (skipped_bytes, skipped_lines) = if first_line == 1 { self.body } else { (0, 0) };
        rows.bytes.drain(..skipped_bytes.min(rows.bytes.len()));
        let first_line = first_line + skipped_lines;
        if fast::parse(self, needed, rows, separators).is_none() {
            self.parse_with_csv(first_line, needed, rows);
        }
        first_line
    }

    fn parse_with_csv(&self, first_line: u64, needed: &[bool], rows: &mut Rows) {
        let text = std::mem::take(&mut rows.bytes);
        rows.reset(needed.len());
        records(&text, self.delimiter, first_line, |record| {
            if record.cells.iter().any(|cell| swallows_rows(cell, record.text)) || is_rows(&record, self.delimiter) {
                let problem = Problem::new("a quote opens a cell and does not close, so it takes in the rows after it");
                rows.flaw(problem.remedy("Remove the quote, or quote the whole cell and double the quotes inside it."));
            }
            self.header.admit(record.cells, record.line, needed, rows);
            true
        });
        rows.finish();
    }
}

/// Whether a record spans lines that would each be a full row, as when two stray quotes meet.
fn is_rows(record: &Record, delimiter: u8) -> bool {
    let lines = record.text.trim_ascii_end().split(|&byte| byte == b'\n');
    let is_full = |line: &[u8]| memchr_iter(delimiter, line).count() + 1 == record.cells.len();
    record.cells.len() > 3 && lines.clone().nth(1).is_some() && lines.clone().all(is_full)
}

/// Whether a cell spans lines without being properly quoted in the text of its row.
fn swallows_rows(cell: &str, row: &[u8]) -> bool {
    let quoted = || format!("\"{}\"", cell.replace('"', "\"\""));
    memchr2(b'\n', b'\r', cell.as_bytes()).is_some() && memmem::find(row, quoted().as_bytes()).is_none()
}
