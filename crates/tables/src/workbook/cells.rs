//! The text of a sheet's cell.

use calamine::{DataRef, DataType, ExcelDateTime};

use crate::typed::{DAY, SECOND, TimeKind, float_text, time_text};

/// A spreadsheet keeps 15 digits.
const EXACT_BELOW: f64 = 1e15;
/// A time on one of the calendar's first days has no date: it is a time of day that ran past midnight.
const FIRST_DAYS: f64 = 32.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Formula {
    #[default]
    None,
    Run,
    NeverRun,
    /// XlsxWriter gives every formula the value 0.
    PerhapsNeverRun,
}

#[derive(Clone, Debug, Default)]
pub(super) struct SheetCell {
    pub text: String,
    pub is_number: bool,
    pub formula: Formula,
}

impl SheetCell {
    pub fn new(value: &DataRef, has_formula: bool, is_book_uncalculated: bool) -> Self {
        let text = match value {
            DataRef::Float(number) => float_text(*number, EXACT_BELOW),
            DataRef::DateTime(time) => date_time_text(time),
            DataRef::Bool(flag) => flag.to_string(),
            DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => text.clone(),
            DataRef::Error(_) => "#N/A".into(),
            _ => value.as_string().unwrap_or_default(),
        };
        let formula = match value {
            _ if !has_formula => Formula::None,
            DataRef::Empty => Formula::NeverRun,
            DataRef::Float(0.0) if is_book_uncalculated => Formula::PerhapsNeverRun,
            _ => Formula::Run,
        };
        Self { text, is_number: matches!(value, DataRef::Float(_)), formula }
    }
}

/// A sheet counts days in a float, which is exact to about a microsecond, and shows milliseconds.
fn date_time_text(time: &ExcelDateTime) -> String {
    const MILLISECOND: i64 = SECOND / 1000;
    let nanoseconds = i128::from((time.as_f64() * (DAY / MILLISECOND) as f64).round() as i64) * i128::from(MILLISECOND);
    if time.is_duration() {
        time_text(TimeKind::Duration, nanoseconds)
    } else if (0.0..FIRST_DAYS).contains(&time.as_f64()) {
        time_text(TimeKind::TimeOfDay, nanoseconds)
    } else {
        time.as_datetime().map(|time| time.format("%FT%T%.f").to_string()).unwrap_or_default()
    }
}
