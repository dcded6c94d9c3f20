//! Times as people and programs write them, read as milliseconds since 1970. A time with no zone is UTC.
//!
//! Some spellings can be read in two ways. A [`Clock`] reads them one way and notes what it saw, so that
//! the reading is settled for the whole column.

use chrono::{DateTime, NaiveDate, NaiveDateTime, NaiveTime, SecondsFormat, Timelike};

use crate::same_bytes;

/// An empty cell.
pub const NO_TIME: i64 = i64::MIN;
/// A cell that is no time.
pub const BAD_TIME: i64 = i64::MIN + 1;
pub const DAY: i64 = 86_400_000;

#[inline]
pub fn is_time(time: i64) -> bool {
    time > BAD_TIME
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum DateOrder {
    #[default]
    DayFirst,
    MonthFirst,
}

/// How a column's spellings with two readings are read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Convention {
    pub order: DateOrder,
    /// Numbers are a spreadsheet's days since 1900, not seconds.
    pub serial_days: bool,
}

/// What the cells read so far say of the convention.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Evidence {
    pub day_first: bool,
    pub month_first: bool,
    /// A date that is another day when read the other way.
    pub ambiguous: bool,
    /// A time of day with no date.
    pub clock_only: bool,
    serial: bool,
    not_serial: bool,
}

impl Evidence {
    pub fn merge(self, other: Self) -> Self {
        Self {
            day_first: self.day_first | other.day_first,
            month_first: self.month_first | other.month_first,
            ambiguous: self.ambiguous | other.ambiguous,
            clock_only: self.clock_only | other.clock_only,
            serial: self.serial | other.serial,
            not_serial: self.not_serial | other.not_serial,
        }
    }

    /// The convention that fits. `given` is the user's word on the order.
    pub fn convention(self, given: Option<DateOrder>) -> Convention {
        let seen = if self.month_first && !self.day_first { DateOrder::MonthFirst } else { DateOrder::DayFirst };
        Convention { order: given.unwrap_or(seen), serial_days: self.serial && !self.not_serial }
    }

    /// Whether times of day from `earliest` to `latest` are better read as running past midnight.
    pub fn passes_midnight(self, earliest: i64, latest: i64) -> bool {
        self.clock_only && (0..DAY).contains(&earliest) && (earliest + DAY / 2..DAY).contains(&latest)
    }

    /// Whether some dates have two readings and nothing in the column tells which is meant.
    pub fn is_unsettled(self) -> bool {
        self.ambiguous && !self.day_first && !self.month_first
    }
}

#[derive(Clone, Debug, Default)]
pub struct Clock {
    convention: Convention,
    pub evidence: Evidence,
    /// The latest ISO date, and its midnight.
    today: Option<([u8; 10], i64)>,
    /// The format that fitted last, to try first.
    format: usize,
}

const ZONED: [&str; 4] = ["%F %T%.f %#z", "%FT%T%.f%#z", "%FT%R%#z", "%d/%b/%Y:%T %#z"];
const DATES: [&str; 12] = [
    "%F",
    "%Y/%m/%d",
    "%Y.%m.%d",
    "%d/%b/%Y",
    "%d-%b-%y",
    "%d-%b-%Y",
    "%d %B %Y",
    "%B %d, %Y",
    "%B %d %Y",
    "%a, %d %B %Y",
    "%A, %B %d, %Y",
    "%Y%m%d",
];
const TIMES: [&str; 6] = ["%T%.f", "%R", "%I:%M:%S%.f %p", "%I:%M %p", "%H.%M.%S", "%H%M%S"];

impl Clock {
    pub fn new(convention: Convention) -> Self {
        Self { convention, ..Self::default() }
    }

    #[inline(always)]
    pub fn read(&mut self, cell: &[u8]) -> i64 {
        match self.read_iso_of_today(cell) {
            Some(time) => time,
            None if cell.is_empty() => NO_TIME,
            None if let Some(number) = whole_number(cell) => self.read_number(number as f64).unwrap_or(BAD_TIME),
            None if matches!(cell, b"NA" | b"NaT" | b"null" | b"NULL") => NO_TIME,
            None => str::from_utf8(cell).ok().and_then(|text| self.read_any(text)).unwrap_or(BAD_TIME),
        }
    }

    /// Nearly every time in a large log is ISO 8601, on the date of the one before.
    #[inline(always)]
    fn read_iso_of_today(&self, cell: &[u8]) -> Option<i64> {
        let (today, midnight) = self.today.as_ref()?;
        let (date, [b'T' | b' ', h1, h2, b':', m1, m2, b':', s1, s2, rest @ ..]) = cell.split_first_chunk::<10>()?
        else {
            return None;
        };
        let two = |tens: &u8, ones: &u8, below: i64| {
            let (tens, ones) = (i64::from(tens.wrapping_sub(b'0')), i64::from(ones.wrapping_sub(b'0')));
            ((ones < 10) & (tens * 10 + ones < below)).then_some(tens * 10 + ones)
        };
        let mut time = midnight + ((two(h1, h2, 24)? * 60 + two(m1, m2, 60)?) * 60 + two(s1, s2, 60)?) * 1000;
        let mut zone = rest;
        if let [b'.', fraction @ ..] = rest {
            let digits;
            (digits, zone) = fraction.split_at(fraction.iter().take_while(|byte| byte.is_ascii_digit()).count());
            time += digits.iter().zip([100, 10, 1]).map(|(digit, worth)| i64::from(digit - b'0') * worth).sum::<i64>();
        }
        let offset = match zone {
            [] | [b'Z'] => 0,
            [sign @ (b'+' | b'-'), h1, h2, b':', m1, m2] | [sign @ (b'+' | b'-'), h1, h2, m1, m2] => {
                (two(h1, h2, 24)? * 60 + two(m1, m2, 60)?) * if *sign == b'+' { 60_000 } else { -60_000 }
            }
            _ => return None,
        };
        same_bytes(date, today).then_some(time - offset)
    }

    #[inline(never)]
    fn read_any(&mut self, text: &str) -> Option<i64> {
        if let Some(date) = text.as_bytes().first_chunk::<10>().filter(|date| date[4] == b'-')
            && let Ok(day) = text.get(..10)?.parse::<NaiveDate>()
        {
            self.today = Some((*date, millis(day.into())));
            if let Some(time) = self.read_iso_of_today(text.as_bytes()) {
                return Some(time);
            }
        }
        if let Ok(number) = text.parse::<f64>().or_else(|_| text.replacen(',', ".", 1).parse()) {
            return self.read_number(number);
        }
        let text = text
            .trim_end_matches("UTC")
            .trim_end_matches("GMT")
            .trim_end_matches('Z')
            .trim_end()
            .replace('\u{202f}', " ");
        self.read_local(&text).map(millis).or_else(|| {
            let zoned = ZONED.iter().find_map(|format| DateTime::parse_from_str(&text, format).ok());
            zoned.or_else(|| DateTime::parse_from_rfc2822(&text).ok()).map(|time| time.timestamp_millis())
        })
    }

    #[inline]
    fn read_number(&mut self, number: f64) -> Option<i64> {
        // Days from 1954 to 2119, or else seconds, milliseconds, microseconds or nanoseconds by size.
        let could_be_days = (20_000.0..80_000.0).contains(&number);
        self.evidence.serial |= could_be_days;
        self.evidence.not_serial |= !could_be_days;
        let millis = match number.abs() {
            _ if self.convention.serial_days => (number - 25_569.0) * DAY as f64,
            ..1e11 => number * 1e3,
            // As milliseconds, these would be in the 26th century.
            19e12..22e12 => millis(NaiveDateTime::parse_from_str(&number.to_string(), "%Y%m%d%H%M%S").ok()?) as f64,
            ..1e14 => number,
            ..1e17 => number / 1e3,
            _ => number / 1e6,
        };
        (millis.abs() < 2.5e14).then(|| (millis + 0.5f64.copysign(millis)) as i64)
    }

    fn read_local(&mut self, text: &str) -> Option<NaiveDateTime> {
        let dated = self.read_numeric_date(text).or_else(|| {
            let order = (0..DATES.len()).map(|step| (self.format + step) % DATES.len());
            let parse = |format: usize| Some((format, NaiveDate::parse_and_remainder(text, DATES[format]).ok()?));
            let ends_cleanly =
                |(_, (_, rest)): &(usize, (NaiveDate, &str))| !rest.starts_with(|next: char| next.is_ascii_digit());
            let (format, dated) = order.filter_map(parse).find(ends_cleanly)?;
            self.format = format;
            Some(dated)
        });
        let (date, rest) = dated.unwrap_or((NaiveDate::default(), text));
        let rest = rest.trim_start_matches([' ', 'T', ',', ':']).trim_start_matches("at ").replace(',', ".");
        let time = TIMES.iter().find_map(|format| NaiveTime::parse_from_str(&rest, format).ok());
        let time = time.or((dated.is_some() && rest.is_empty()).then_some(NaiveTime::MIN))?;
        self.evidence.clock_only |= dated.is_none();
        Some(date.and_time(time.with_nanosecond(time.nanosecond().min(999_999_999))?))
    }

    /// `30/11/2004`, `11-30-04` or `30.11.2004`, and what follows it.
    fn read_numeric_date<'t>(&mut self, text: &'t str) -> Option<(NaiveDate, &'t str)> {
        let (date, rest) = text.split_at(text.find([' ', 'T', ',']).unwrap_or(text.len()));
        let mut parts = date.split(['/', '-', '.']);
        let mut number = |most: usize| parts.next().filter(|part| part.len() <= most)?.parse::<u32>().ok();
        let (first, second, year) = (number(2)?, number(2)?, number(4)?);
        let year = (year + [2000, 1900, 0][usize::from(year >= 70) + usize::from(year >= 100)]) as i32;
        let [day_first, month_first] =
            [(second, first), (first, second)].map(|(month, day)| NaiveDate::from_ymd_opt(year, month, day));
        // Nobody writes the month first with dots.
        self.evidence.day_first |= day_first.is_some() && (month_first.is_none() || date.contains('.'));
        self.evidence.month_first |= month_first.is_some() && day_first.is_none();
        self.evidence.ambiguous |= day_first.zip(month_first).is_some_and(|(a, b)| a != b);
        let date = if self.convention.order == DateOrder::DayFirst { day_first } else { month_first };
        Some((date?, rest))
    }
}

#[inline(always)]
fn whole_number(cell: &[u8]) -> Option<u64> {
    let is_whole = cell.len() <= 19 && cell.iter().fold(true, |all, byte| all & byte.is_ascii_digit());
    is_whole.then(|| cell.iter().fold(0, |number, digit| number * 10 + u64::from(digit - b'0')))
}

fn millis(time: NaiveDateTime) -> i64 {
    time.and_utc().timestamp_millis()
}

/// ISO 8601 in UTC, with milliseconds if there are any.
pub fn iso(time: i64) -> Option<String> {
    DateTime::from_timestamp_millis(time).map(|time| time.to_rfc3339_opts(SecondsFormat::AutoSi, true))
}
