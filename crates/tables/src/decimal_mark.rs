//! What a file's format says of the decimal mark in a column.

use crate::body::Body;
use crate::number::Decimal;
use crate::{Table, Tables};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Storage {
    /// Numbers held as numbers, which the readers spell with a point.
    Numbers,
    /// Text in a format whose writers use a point: with commas between the cells, or made by a program.
    LikelyPoint,
    /// Text between semicolons or tabs, or in a workbook.
    EitherMark,
}

impl Tables {
    /// The mark for those cells of a column that could be read with either. `given` is the user's word, which
    /// applies only to text. For JSON, ask after the scan that read the column.
    pub fn decimal_for(&self, column: &str, given: Option<Decimal>) -> Option<Decimal> {
        let storages: Vec<Storage> = self.each().iter().filter_map(|table| storage(table, column)).collect();
        if storages.contains(&Storage::EitherMark) {
            given
        } else if storages.contains(&Storage::Numbers) {
            Some(Decimal::Point)
        } else {
            given.or(Some(Decimal::Point))
        }
    }
}

/// `None` if the table lacks the column.
fn storage(table: &Table, column: &str) -> Option<Storage> {
    if table.discoveries.has_fractions(&table.key_of(column)) {
        return Some(Storage::Numbers);
    }
    let position = table.find(column).ok()??;
    let is_numeric = |leaf: &crate::arrow::Leaf| leaf.data_type.is_numeric();
    Some(match &table.body {
        _ if position >= table.body_width => Storage::LikelyPoint,
        Body::Delimited(delimited) if delimited.delimiter != b',' => Storage::EitherMark,
        Body::Sheet(sheet) if sheet.has_numbers_as_text(position) => Storage::EitherMark,
        Body::Sheet(_) => Storage::Numbers,
        body if body.arrow_layout().is_some_and(|layout| is_numeric(&layout.leaves[position])) => Storage::Numbers,
        _ => Storage::LikelyPoint,
    })
}
