//! Makes a stamp of each cell. ISO 8601 and whole numbers are read here, and all else in [`spellings`].

use chrono::{NaiveDate, NaiveDateTime};

use super::stamp::nanos;
use super::{SECOND_NANOS, Stamp, StampKind, spellings};
use crate::{Missing, same_bytes};

#[derive(Clone, Debug, Default)]
pub struct TimeReader {
    /// The user's own `strftime` format, which is tried before all others.
    format: Option<String>,
    /// The latest ISO date, and its midnight.
    today: Option<([u8; 10], i64)>,
    /// The spelling of dates that fitted last, to try first.
    latest_spelling: usize,
}

/// As a number, `20240305100000` could only be a time in the 26th century.
const RUN_TOGETHER: std::ops::Range<i64> = 19_700_000_000_000..21_000_000_000_000;

impl TimeReader {
    pub fn new(format: Option<&str>) -> Self {
        // Python's `%f` is chrono's `%.f`, less the point.
        Self { format: format.map(|format| format.replace(".%f", "%.f")), ..Self::default() }
    }

    #[inline(always)]
    pub fn read(&mut self, cell: &[u8]) -> Stamp {
        if self.format.is_none() {
            if let Some(time) = self.read_iso_of_today(cell) {
                return Stamp::new(StampKind::Instant, time);
            } else if let Some(number) = whole_number(cell).filter(|number| !RUN_TOGETHER.contains(number)) {
                return Stamp::new(StampKind::Whole, number);
            }
        }
        if Missing::is_in_values(cell) {
            return Stamp::default();
        }
        let stamp = str::from_utf8(cell).ok().and_then(|text| self.read_any(text));
        stamp.unwrap_or(Stamp::new(StampKind::Unreadable, 0))
    }

    /// Nearly every time in a large log is ISO 8601, on the date of the one before.
    #[inline(always)]
    fn read_iso_of_today(&self, cell: &[u8]) -> Option<i64> {
        let (today, midnight) = self.today.as_ref()?;
        let (date, clock) = cell.split_first_chunk::<10>()?;
        let [b'T' | b' ', h1, h2, b':', m1, m2, b':', s1, s2, rest @ ..] = clock else { return None };
        let seconds = (two_digits(h1, h2, 24)? * 60 + two_digits(m1, m2, 60)?) * 60 + two_digits(s1, s2, 60)?;
        let mut fraction = 0;
        let mut zone = rest;
        if let [b'.', after_point @ ..] = rest {
            let mut worth = SECOND_NANOS;
            zone = after_point;
            while let [digit @ b'0'..=b'9', after @ ..] = zone {
                worth /= 10;
                fraction += i64::from(digit - b'0') * worth;
                zone = after;
            }
        }
        let minutes_east = match zone {
            [] | [b'Z'] => 0,
            [sign @ (b'+' | b'-'), h1, h2, minutes @ ..] => {
                let minutes = match minutes {
                    [] => 0,
                    [b':', m1, m2] | [m1, m2] => two_digits(m1, m2, 60)?,
                    _ => return None,
                };
                (two_digits(h1, h2, 24)? * 60 + minutes) * if *sign == b'+' { 1 } else { -1 }
            }
            _ => return None,
        };
        same_bytes(date, today).then_some(midnight + (seconds - 60 * minutes_east) * SECOND_NANOS + fraction)
    }

    #[inline(never)]
    fn read_any(&mut self, text: &str) -> Option<Stamp> {
        if let Some(stamp) = self.format.as_ref().and_then(|format| spellings::read_formatted(text, format)) {
            return Some(stamp);
        }
        if let Some(date) = text.as_bytes().first_chunk::<10>().filter(|date| date[4] == b'-')
            && let Some(Ok(day)) = text.get(..10).map(str::parse::<NaiveDate>)
        {
            self.today = Some((*date, nanos(day.into())));
            if let Some(time) = self.read_iso_of_today(text.as_bytes()) {
                return Some(Stamp::new(StampKind::Instant, time));
            }
        }
        read_number(text)
            .or_else(|| spellings::read_calendar_time(text, &mut self.latest_spelling))
            .or_else(|| spellings::read_duration(text))
    }
}

#[inline(always)]
fn two_digits(tens: &u8, ones: &u8, below: i64) -> Option<i64> {
    let [tens, ones] = [tens, ones].map(|digit| i64::from(digit.wrapping_sub(b'0')));
    ((ones < 10) & (tens * 10 + ones < below)).then_some(tens * 10 + ones)
}

#[inline(always)]
fn whole_number(cell: &[u8]) -> Option<i64> {
    let is_whole = (1..=19).contains(&cell.len()) && cell.iter().fold(true, |all, byte| all & byte.is_ascii_digit());
    let number = is_whole.then(|| cell.iter().fold(0, |number, digit| number * 10 + u64::from(digit - b'0')))?;
    number.try_into().ok()
}

fn read_number(text: &str) -> Option<Stamp> {
    let number: f64 = text.parse().or_else(|_| text.replacen(',', ".", 1).parse()).ok()?;
    if !number.is_finite() {
        return None;
    } else if number.fract() != 0.0 || number.abs() > 9e18 {
        return Some(Stamp::new(StampKind::Fraction, number.to_bits() as i64));
    }
    let whole = whole_number(text.as_bytes()).unwrap_or(number as i64);
    let run_together = || NaiveDateTime::parse_from_str(&whole.to_string(), "%Y%m%d%H%M%S").ok();
    Some(match RUN_TOGETHER.contains(&whole).then(run_together).flatten() {
        Some(time) => Stamp::new(StampKind::Instant, nanos(time)),
        None => Stamp::new(StampKind::Whole, whole),
    })
}
