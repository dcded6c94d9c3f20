//! Fits a table to a width without making its type smaller. In turn: intervals go under their values, text
//! wraps, and the columns are dealt into blocks that each repeat those that name a row.

use std::collections::HashSet;

use super::escape::width;
use crate::Table;
use crate::table::Shown;

/// Between two columns.
pub(super) const GAP: f64 = 7.0;
/// Text wraps to no less than its longest word, within these bounds.
const NARROWEST_TEXT: [f64; 2] = [36.0, 56.0];
const MOST_KEY_COLUMNS: usize = 3;

/// The widths that one column can take.
struct Needs {
    is_numeric: bool,
    /// With every cell on one line.
    natural: f64,
    /// With intervals under their values.
    stacked: f64,
    narrowest: f64,
}

#[derive(Clone, Copy)]
pub(super) struct Column {
    /// In the table.
    pub index: usize,
    pub width: f64,
    pub is_numeric: bool,
}

pub(super) struct Block {
    pub columns: Vec<Column>,
    pub is_stacked: bool,
}

impl Block {
    pub fn width(&self) -> f64 {
        self.columns.iter().map(|column| column.width + GAP).sum::<f64>() - GAP
    }
}

/// The pieces that no line break splits.
pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split_inclusive([' ', '-'])
}

fn needs(table: &Table, rows: &[Vec<Shown>], column: usize) -> Needs {
    let longest_word = |text: &str| words(text).map(|word| width(word.trim_end())).fold(0.0, f64::max);
    let title = &table.columns[column];
    // A title takes two lines or so.
    let title_width = longest_word(title).max(0.55 * width(title)).min(NARROWEST_TEXT[1]);
    let widest =
        |measure: &dyn Fn(&Shown) -> f64| rows.iter().map(|row| measure(&row[column])).fold(title_width, f64::max);
    let interval = |cell: &Shown| cell.interval.as_ref().map_or(0.0, |interval| width(interval) + width(" "));
    let stacked = widest(&|cell| width(&cell.value).max(interval(cell) - width(" ")));
    let wrapped = widest(&|cell| longest_word(&cell.value)).clamp(NARROWEST_TEXT[0], NARROWEST_TEXT[1]);
    let is_numeric = table.is_numeric(column);
    Needs {
        is_numeric,
        natural: widest(&|cell| width(&cell.value) + interval(cell)),
        stacked,
        narrowest: if is_numeric { stacked } else { stacked.min(wrapped) },
    }
}

/// The roomiest form of these columns that fits, or else their narrowest.
fn fit(needs: &[Needs], indexes: &[usize], room: f64) -> Block {
    let block = |is_stacked: bool, width: &dyn Fn(&Needs) -> f64| {
        let column =
            |&index: &usize| Column { index, width: width(&needs[index]), is_numeric: needs[index].is_numeric };
        Block { columns: indexes.iter().map(column).collect(), is_stacked }
    };
    let natural = block(false, &|needs| needs.natural);
    if natural.width() <= room {
        return natural;
    }
    let mut widest_text = room;
    loop {
        let wrapped = block(true, &|needs| needs.stacked.min(widest_text).max(needs.narrowest));
        if wrapped.width() <= room || widest_text < NARROWEST_TEXT[0] {
            return wrapped;
        }
        widest_text -= 2.0;
    }
}

/// How many columns at the left it takes to tell the rows apart.
fn key_columns(rows: &[Vec<Shown>], columns: usize) -> usize {
    let tell_apart = |count: &usize| {
        let mut seen = HashSet::new();
        rows.iter().all(|row| seen.insert(Vec::from_iter(row[..*count].iter().map(|cell| &cell.value))))
    };
    (1..=MOST_KEY_COLUMNS.min(columns)).find(tell_apart).unwrap_or(MOST_KEY_COLUMNS.min(columns))
}

pub(super) fn blocks(table: &Table, rows: &[Vec<Shown>], room: f64) -> Vec<Block> {
    let needs: Vec<Needs> = (0..table.columns.len()).map(|column| needs(table, rows, column)).collect();
    let keys = key_columns(rows, needs.len());
    let others: Vec<usize> = (keys..needs.len()).collect();
    // The fewest blocks that fit, with about as many columns in each.
    let mut blocks = vec![fit(&needs, &Vec::from_iter(0..needs.len()), room)];
    for count in 2..=others.len() {
        if blocks.iter().all(|block| block.width() <= room) {
            break;
        }
        let with_keys = |chunk: &[usize]| fit(&needs, &Vec::from_iter((0..keys).chain(chunk.iter().copied())), room);
        blocks = others.chunks(others.len().div_ceil(count)).map(with_keys).collect();
    }
    blocks
}
