//! The first rows of delimited text, which tell its separator and its header.

use csv_nose::{Quote, Sniffer};

use super::records::each_record;
use crate::chunks::line_end;
use crate::header::{HEAD_ROWS, is_blank, named_header};

#[derive(Default)]
pub(super) struct Head {
    /// Those that are not blank.
    pub rows: Vec<Vec<String>>,
    pub lines: Vec<u64>,
    /// Where each row ends in the text.
    pub ends: Vec<usize>,
}

impl Head {
    pub fn read(text: &[u8], delimiter: u8) -> Self {
        let mut head = Self::default();
        each_record(text, delimiter, 1, |record| {
            if !record.cells.iter().all(|cell| is_blank(cell)) {
                head.rows.push(record.cells.iter().map(|&cell| cell.to_owned()).collect());
                head.lines.push(record.line);
                head.ends.push(record.end);
            }
            head.rows.len() < HEAD_ROWS
        });
        head
    }

    /// R's `write.table` gives the row names no cell in the header. This gives them an empty one.
    pub fn name_row_names(&mut self) {
        let [header, body @ ..] = self.rows.as_mut_slice() else { return };
        let width = header.len();
        let is_one_wider = body.iter().all(|row| row.len() == width + 1);
        let first_cells = body.iter().map(|row| row[0].parse::<u64>().ok());
        let is_numbered = first_cells.is_sorted_by(|above, below| above.is_some() && above < below);
        if width > 1 && is_one_wider && is_numbered && body.iter().any(|row| !row[width].is_empty()) {
            header.insert(0, String::new());
        }
    }

    /// Some writers end every row but the header with a separator. This ends the header with an empty cell.
    pub fn name_trailing_cells(&mut self, header: usize) {
        let width = self.rows[header].len();
        let body = &self.rows[header + 1..];
        if !body.is_empty() && body.iter().all(|row| row.len() == width + 1 && row[width].is_empty()) {
            self.rows[header].push(String::new());
        }
    }
}

pub(super) fn find_delimiter(text: &[u8], names: &[String]) -> u8 {
    // Commas are the format's default: the sniffer is asked only if they give no header.
    let rows = Head::read(text, b',').rows;
    let is_table = rows.first().is_some_and(|first| {
        first.len() > 2 && !first.concat().contains([';', '\t']) && rows.iter().all(|row| row.len() == first.len())
    });
    if is_table || named_header(&rows, names).is_some_and(|header| rows[header].len() > 1) {
        return b',';
    }
    let ending = line_end(text);
    let lines = text.split_inclusive(|&byte| byte == ending).filter(|line| !line.starts_with(b"# "));
    let sample = lines.take(HEAD_ROWS + 1).collect::<Vec<_>>().concat();
    Sniffer::new().quote(Quote::Some(b'"')).sniff_bytes(&sample).map_or(b',', |found| found.dialect.delimiter)
}
