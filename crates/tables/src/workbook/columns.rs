//! What can be told only from a sheet's whole column.

use super::cells::{Formula, SheetCell};
use crate::number::depends_on_mark;
use crate::rows::Pages;

/// How a sheet's date and time without a time of day ends.
const MIDNIGHT: &str = "T00:00:00";

#[derive(Clone, Debug, Default)]
pub(super) struct ColumnNotes {
    /// Some cell is a text whose value depends on the decimal mark.
    pub has_numbers_as_text: bool,
    /// The lines of the numbers that have a fraction.
    fraction_lines: Vec<u64>,
    has_dates: bool,
    /// Some cell is filled, and is not a date at midnight.
    has_more_than_dates: bool,
    first_never_run: Option<u64>,
    first_perhaps_never_run: Option<u64>,
    has_run_formulas: bool,
}

impl ColumnNotes {
    pub fn add(&mut self, cell: &SheetCell, line: u64) {
        if !cell.is_number {
            self.has_numbers_as_text |= depends_on_mark(cell.text.trim());
        } else if cell.text.contains('.') {
            self.fraction_lines.push(line);
        }
        if cell.text.ends_with(MIDNIGHT) {
            self.has_dates = true;
        } else if cell.text.starts_with(|first: char| first.is_ascii_digit()) {
            self.has_more_than_dates = true;
        }
        match cell.formula {
            Formula::None => {}
            Formula::Run => self.has_run_formulas = true,
            Formula::NeverRun => self.first_never_run = self.first_never_run.or(Some(line)),
            Formula::PerhapsNeverRun => self.first_perhaps_never_run = self.first_perhaps_never_run.or(Some(line)),
        }
    }

    pub fn first_formula_never_run(&self) -> Option<u64> {
        self.first_never_run.or(self.first_perhaps_never_run.filter(|_| !self.has_run_formulas))
    }

    /// Rewrites the cells whose spelling would mislead in this column.
    pub fn respell(&self, pages: &mut Pages, column: usize) {
        if self.has_dates && !self.has_more_than_dates {
            // A bare date must not pass for a time.
            pages.rewrite(column, |_, text| text.strip_suffix(MIDNIGHT).map(String::from));
        } else if self.has_numbers_as_text {
            // The texts alone must settle the decimal mark, so the numbers beside them do without one: 2.5 is 25e-1.
            pages.rewrite(column, |line, text| {
                self.fraction_lines.binary_search(&line).ok()?;
                let (whole, fraction) = text.split_once('.').filter(|_| !text.contains('E'))?;
                Some(format!("{whole}{fraction}e-{}", fraction.len()))
            });
        }
    }
}
