use unicode_width::UnicodeWidthStr;

use crate::{Table, printable};

const GAP: usize = 2;
/// Text columns wrap to fit, but not below this width.
const NARROWEST: usize = 14;

/// A table as lines of text.
pub(crate) struct TerminalTable {
    pub header: Vec<String>,
    pub rows: Vec<String>,
}

struct Column {
    title: String,
    cells: Vec<String>,
    is_numeric: bool,
    width: usize,
}

impl Column {
    fn new(table: &Table, index: usize) -> Self {
        let shown: Vec<_> = table.rows.iter().map(|row| row[index].parts()).collect();
        // Values line up, and so do the intervals after them.
        let intervals: Vec<String> =
            shown.iter().map(|cell| cell.interval.as_ref().map_or(String::new(), |text| format!(" {text}"))).collect();
        let interval_width = intervals.iter().map(|interval| interval.width()).max().unwrap_or(0);
        let cells: Vec<String> = shown
            .iter()
            .zip(intervals)
            .map(|(cell, interval)| format!("{}{interval:interval_width$}", cell.value))
            .collect();
        let title = printable(&table.columns[index]).into_owned();
        let width = cells.iter().map(|cell| cell.width()).fold(title.width(), usize::max);
        Self { title, cells, is_numeric: table.is_numeric(index), width }
    }

    fn width_with_title_wrapped(&self) -> usize {
        self.cells.iter().map(String::as_str).chain(self.title.split(' ')).map(str::width).max().unwrap_or(0)
    }

    fn width_with_text_wrapped(&self) -> usize {
        if self.is_numeric { self.width } else { NARROWEST }
    }

    fn wrap(&self, text: &str) -> Vec<String> {
        if text.width() <= self.width {
            return vec![text.into()];
        }
        textwrap::wrap(text, self.width).into_iter().map(String::from).collect()
    }

    fn pad(&self, text: &str) -> String {
        let padding = " ".repeat(self.width.saturating_sub(text.width()));
        if self.is_numeric { padding + text } else { text.to_owned() + &padding }
    }
}

/// Narrows the column with the most to spare, until all fit or none is above its `floor`.
fn narrow(columns: &mut [Column], room: usize, floor: fn(&Column) -> usize) {
    let floors: Vec<usize> = columns.iter().map(floor).collect();
    while columns.iter().map(|column| column.width + GAP).sum::<usize>() > room + GAP {
        let spare = |index: &usize| columns[*index].width.saturating_sub(floors[*index]);
        let Some(widest) = (0..columns.len()).filter(|index| spare(index) > 0).max_by_key(spare) else { return };
        // A huge cell gives way in larger steps.
        columns[widest].width -= (columns[widest].width / 200).clamp(1, spare(&widest));
    }
}

/// One row, whose cells may take several lines. Titles stand on the last line, and other cells hang from the first.
fn lines<'a>(columns: &'a [Column], text: impl Fn(&'a Column) -> &'a str, is_header: bool) -> Vec<String> {
    let wrapped: Vec<Vec<String>> = columns.iter().map(|column| column.wrap(text(column))).collect();
    let height = wrapped.iter().map(Vec::len).max().unwrap_or(0);
    let line = |row: usize| {
        let cell = |(column, lines): (&Column, &Vec<String>)| {
            let blank_above = if is_header { height - lines.len() } else { 0 };
            column.pad(row.checked_sub(blank_above).and_then(|index| lines.get(index)).map_or("", String::as_str))
        };
        columns.iter().zip(&wrapped).map(cell).collect::<Vec<_>>().join(&" ".repeat(GAP)).trim_end().to_owned()
    };
    (0..height).map(line).collect()
}

impl Table {
    /// Its lines fit `width` where text can wrap enough.
    pub(crate) fn terminal(&self, width: usize) -> TerminalTable {
        let mut columns: Vec<Column> = (0..self.columns.len()).map(|index| Column::new(self, index)).collect();
        narrow(&mut columns, width, Column::width_with_title_wrapped);
        narrow(&mut columns, width, Column::width_with_text_wrapped);
        TerminalTable {
            header: lines(&columns, |column| &column.title, true),
            rows: (0..self.rows.len()).flat_map(|row| lines(&columns, |column| &column.cells[row], false)).collect(),
        }
    }
}
