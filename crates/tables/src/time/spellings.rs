//! Dates, times of day, zones and durations in words and numbers.

use chrono::{DateTime, NaiveDate, NaiveDateTime, NaiveTime, Timelike};

use super::stamp::{DateReading, FURTHEST, nanos};
use super::{Form, SECOND_NANOS, Stamp, StampKind};

const DATES: [&str; 13] = [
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
    "%a %b %d %Y",
    "%Y%m%d",
];
const CLOCKS: [&str; 6] = ["%T%.f", "%R", "%I:%M:%S%.f %p", "%I:%M %p", "%H.%M.%S", "%H%M%S"];
/// Minutes east of UTC. A name with several meanings has its commonest; durations are the same under any.
#[rustfmt::skip]
const ZONES: [(&str, i64); 34] = [
    ("UTC", 0), ("GMT", 0), ("Z", 0), ("WET", 0), ("WEST", 60), ("BST", 60), ("CET", 60), ("CEST", 120), ("MEZ", 60),
    ("MESZ", 120), ("EET", 120), ("EEST", 180), ("MSK", 180), ("IST", 330), ("SGT", 480), ("HKT", 480), ("JST", 540),
    ("KST", 540), ("AEST", 600), ("AEDT", 660), ("NZST", 720), ("NZDT", 780), ("BRT", -180), ("EDT", -240),
    ("EST", -300), ("CDT", -300), ("CST", -360), ("MDT", -360), ("MST", -420), ("PDT", -420), ("PST", -480),
    ("AKDT", -480), ("AKST", -540), ("HST", -600),
];

fn time_of_day(time: NaiveTime) -> i64 {
    i64::from(time.num_seconds_from_midnight()) * SECOND_NANOS + i64::from(time.nanosecond().min(999_999_999))
}

/// By a `strftime` format.
pub(super) fn read_formatted(text: &str, format: &str) -> Option<Stamp> {
    let zoned = DateTime::parse_from_str(text, format).map(|time| time.naive_utc());
    if let Ok(time) = zoned.or_else(|_| NaiveDateTime::parse_from_str(text, format)) {
        Some(Stamp::new(StampKind::Instant, nanos(time)))
    } else if let Ok(date) = NaiveDate::parse_from_str(text, format) {
        Some(Stamp::new(StampKind::Date, nanos(date.into())))
    } else {
        Some(Stamp::new(StampKind::TimeOfDay, time_of_day(NaiveTime::parse_from_str(text, format).ok()?)))
    }
}

/// A time of day without its zone, and the zone's minutes east of UTC: `GMT+0100`, `+01`, `CET`, or none.
fn split_zone(clock: &str) -> Option<(&str, i64)> {
    let (clock, offset) = clock.split_at(clock.find(['+', '-']).unwrap_or(clock.len()));
    let clock = clock.trim_end();
    let is_named = |&&(name, _): &&(&str, i64)| {
        clock.strip_suffix(name).is_some_and(|before| !before.ends_with(|letter: char| letter.is_ascii_alphabetic()))
    };
    let (name, named_minutes) = ZONES.iter().find(is_named).copied().unwrap_or(("", 0));
    let clock = clock[..clock.len() - name.len()].trim_end();
    if offset.is_empty() {
        return Some((clock, named_minutes));
    }
    // Go writes the offset and then the name.
    let digits = offset[1..].split(' ').next()?.replace(':', "");
    let number: i64 = digits.parse::<u16>().ok()?.into();
    let minutes = if digits.len() <= 2 { number * 60 } else { number / 100 * 60 + number % 100 };
    Some((clock, if offset.starts_with('+') { minutes } else { -minutes }))
}

struct Dated<'t> {
    date: NaiveDate,
    reading: DateReading,
    rest: &'t str,
}

/// `30/11/2004`, `11-30-04` or `30.11.2004`.
fn read_numeric_date(text: &str) -> Option<Dated<'_>> {
    let (date, rest) = text.split_at(text.find([' ', 'T', ',']).unwrap_or(text.len()));
    let mut parts = date.split(['/', '-', '.']);
    let mut number = |most_digits: usize| parts.next().filter(|part| part.len() <= most_digits)?.parse::<u32>().ok();
    let (first, second, year) = (number(2)?, number(2)?, number(4)?);
    let year = match year {
        0..70 => year + 2000,
        70..100 => year + 1900,
        _ => year,
    } as i32;
    let day_first = NaiveDate::from_ymd_opt(year, second, first);
    let month_first = NaiveDate::from_ymd_opt(year, first, second);
    let (date, reading) = match (day_first, month_first) {
        (Some(day), Some(other)) if day == other => (day, DateReading::Certain),
        // Nobody writes the month first with dots.
        (Some(day), Some(other)) if !date.contains('.') => (day, DateReading::Either((other - day).num_days() as i16)),
        (Some(day), _) => (day, DateReading::DayFirst),
        (None, other) => (other?, DateReading::MonthFirst),
    };
    Some(Dated { date, reading, rest })
}

fn read_date<'t>(text: &'t str, latest_spelling: &mut usize) -> Option<Dated<'t>> {
    if let Some(dated) = read_numeric_date(text) {
        return Some(dated);
    }
    for spelling in (0..DATES.len()).map(|step| (*latest_spelling + step) % DATES.len()) {
        if let Ok((date, rest)) = NaiveDate::parse_and_remainder(text, DATES[spelling])
            && !rest.starts_with(|next: char| next.is_ascii_digit())
        {
            *latest_spelling = spelling;
            return Some(Dated { date, reading: DateReading::Certain, rest });
        }
    }
    None
}

/// Drops the place that JavaScript and Java add in brackets, and moves a year at the end to its date.
fn in_usual_order(text: &str) -> String {
    let text = text.split(['(', '[']).next().unwrap_or(text).replace('\u{202f}', " ");
    let mut words: Vec<&str> = text.split_whitespace().collect();
    if words.len() >= 5
        && words[3].contains(':')
        && words.last().is_some_and(|last| last.len() == 4 && last.starts_with(['1', '2']))
    {
        words[3..].rotate_right(1);
    }
    words.join(" ")
}

/// A date, a time of day, or both.
pub(super) fn read_calendar_time(text: &str, latest_spelling: &mut usize) -> Option<Stamp> {
    let text = in_usual_order(text);
    let dated = read_date(&text, latest_spelling);
    let rest = dated.as_ref().map_or(text.as_str(), |dated| dated.rest);
    let rest = rest.trim_start_matches([' ', 'T', ',', ':']).trim_start_matches("at ").replace(',', ".");
    let (clock, minutes_east) = split_zone(&rest)?;
    let time = CLOCKS.iter().find_map(|format| NaiveTime::parse_from_str(clock, format).ok()).map(time_of_day);
    let Some(Dated { date, reading, .. }) = dated else { return Some(Stamp::new(StampKind::TimeOfDay, time?)) };
    let (kind, since_midnight) = match time {
        Some(time) => (StampKind::Instant, time - minutes_east * 60 * SECOND_NANOS),
        None if clock.is_empty() => (StampKind::Date, 0),
        None => return None,
    };
    Some(Stamp { value: nanos(date.into()) + since_midnight, form: Form::new(kind, reading) })
}

/// `PT1M30.5S`, `0 days 00:01:30.5`, `25:00:00` or `90 secs`.
pub(super) fn read_duration(text: &str) -> Option<Stamp> {
    let text = text.to_lowercase();
    let (sign, unsigned) = text.strip_prefix('-').map_or((1.0, text.as_str()), |rest| (-1.0, rest));
    // Before its `T`, ISO 8601 means months by `M`.
    if unsigned.starts_with('p') && unsigned.split('t').next()?.contains('m') {
        return None;
    }
    let mut rest = unsigned.trim_start_matches(['p', 't']);
    let mut seconds = None;
    while !rest.is_empty() {
        let is_numeral = |character: char| character.is_ascii_digit() || ".:".contains(character);
        let (number, after) = rest.split_at(rest.find(|character| !is_numeral(character)).unwrap_or(rest.len()));
        let (unit, after) = after.split_at(after.find(is_numeral).unwrap_or(after.len()));
        let worth = match unit.trim_matches([' ', ',']) {
            "" if number.matches(':').count() == 2 => 1.0,
            _ if number.contains(':') => return None,
            "d" | "dt" | "day" | "days" => 86_400.0,
            "h" | "hour" | "hours" => 3600.0,
            "m" | "min" | "mins" | "minute" | "minutes" => 60.0,
            "s" | "sec" | "secs" | "second" | "seconds" => 1.0,
            "ms" => 1e-3,
            "us" | "µs" => 1e-6,
            "ns" => 1e-9,
            _ => return None,
        };
        let count = number.split(':').try_fold(0.0, |sum, part| Some(sum * 60.0 + part.parse::<f64>().ok()?))?;
        seconds = Some(seconds.unwrap_or(0.0) + count * worth);
        rest = after;
    }
    let nanos = (sign * seconds? * 1e9).round() as i64;
    Some(Stamp::new(StampKind::Duration, nanos.clamp(-FURTHEST, FURTHEST)))
}
