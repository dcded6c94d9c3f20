//! The text of values that a file stores with a type. It is the same whichever format held them.

use chrono::DateTime;

/// What a stored time counts from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TimeKind {
    /// From the start of 1970, in UTC.
    Instant,
    /// The same, but only the day is known.
    Date,
    /// From midnight.
    TimeOfDay,
    /// From a start that is not stated.
    Duration,
}

pub(crate) const SECOND: i64 = 1_000_000_000;
pub(crate) const DAY: i64 = 86_400 * SECOND;

/// ISO 8601 with every digit that the value has, and no zone.
pub(crate) fn time_text(kind: TimeKind, nanoseconds: i128) -> String {
    let format = match kind {
        TimeKind::Instant => "%FT%T%.f",
        TimeKind::Date => "%F",
        TimeKind::TimeOfDay => "%T%.f",
        TimeKind::Duration => return duration_text(nanoseconds),
    };
    let seconds = i64::try_from(nanoseconds.div_euclid(SECOND.into())).unwrap_or(i64::MAX);
    let fraction = nanoseconds.rem_euclid(SECOND.into()) as u32;
    match DateTime::from_timestamp(seconds, fraction) {
        Some(time) => time.format(format).to_string(),
        None => format!("{seconds} seconds from 1970"),
    }
}

fn duration_text(nanoseconds: i128) -> String {
    let sign = if nanoseconds < 0 { "-" } else { "" };
    let (whole, fraction) = (nanoseconds.abs() / i128::from(SECOND), nanoseconds.abs() % i128::from(SECOND));
    format!("{sign}PT{}S", without_trailing_zeros(&format!("{whole}.{fraction:09}")))
}

/// `168.000` is the id 168.
pub(crate) fn without_trailing_zeros(decimal: &str) -> &str {
    if decimal.contains('.') { decimal.trim_end_matches('0').trim_end_matches('.') } else { decimal }
}

/// A data frame holds whole numbers as floats once one is missing, so 7.0 is written `7`. From `exact_below` on,
/// digits may have been lost, and the number is written as a spreadsheet would: `1.2345E+18`.
pub(crate) fn float_text(number: f64, exact_below: f64) -> String {
    if number.is_nan() {
        String::new()
    } else if number.abs() >= exact_below {
        format!("{number:E}").replace('E', "E+")
    } else {
        // Adding zero turns -0 into 0.
        (number + 0.0).to_string()
    }
}

/// Some writers store text as bytes. Sixteen other bytes are a UUID, and the rest are shown in hexadecimal.
pub(crate) fn bytes_text(bytes: &[u8]) -> String {
    let is_plain = |text: &&str| text.chars().all(|character| !character.is_control() || "\r\n\t".contains(character));
    // Cells are trimmed, which must not make two ids one.
    let is_trimmed = |text: &&str| text.trim() == *text || text.trim().len() > 4;
    if let Some(text) = str::from_utf8(bytes).ok().filter(is_plain).filter(is_trimmed) {
        return text.into();
    }
    let mut text = String::with_capacity(2 * bytes.len() + 4);
    for (position, byte) in bytes.iter().enumerate() {
        if bytes.len() == 16 && [4, 6, 8, 10].contains(&position) {
            text.push('-');
        }
        text.extend([byte >> 4, byte & 15].map(|digit| char::from(b"0123456789abcdef"[usize::from(digit)])));
    }
    text
}

/// What joins the items of a list, and those of the lists inside it: offers, or else the parts of one critique.
pub(crate) fn list_separators(is_offers: bool) -> &'static [&'static str] {
    if is_offers { &[" | ", " & "] } else { &[" & "] }
}
