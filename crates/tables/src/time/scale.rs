//! How a column's stamps are read, settled once for all of them.

use chrono::{DateTime, Datelike, SecondsFormat, Timelike};

use super::evidence::{SERIAL_DAYS, epoch_unit};
use super::stamp::{DateReading, FURTHEST};
use super::{BAD_TIME, DAY_NANOS, Form, NO_TIME, SECOND_NANOS, Stamp, StampKind, TimeEvidence, is_time};
use crate::Texts;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum DateOrder {
    #[default]
    DayFirst,
    MonthFirst,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum TimeUnit {
    #[serde(alias = "d", alias = "day")]
    Days,
    #[serde(alias = "h", alias = "hour")]
    Hours,
    #[serde(alias = "min", alias = "minute")]
    Minutes,
    #[serde(alias = "s", alias = "sec", alias = "second")]
    Seconds,
    #[serde(alias = "ms", alias = "millisecond")]
    Milliseconds,
    #[serde(alias = "us", alias = "µs", alias = "microsecond")]
    Microseconds,
    /// Tenths of a microsecond, as .NET and Windows count.
    Ticks,
    #[serde(alias = "ns", alias = "nanosecond")]
    Nanoseconds,
}

impl TimeUnit {
    fn nanos(self) -> i64 {
        match self {
            Self::Days => DAY_NANOS,
            Self::Hours => 3600 * SECOND_NANOS,
            Self::Minutes => 60 * SECOND_NANOS,
            Self::Seconds => SECOND_NANOS,
            Self::Milliseconds => 1_000_000,
            Self::Microseconds => 1_000,
            Self::Ticks => 100,
            Self::Nanoseconds => 1,
        }
    }

    /// The nanoseconds from the start of the calendar that reaches `largest` in our day, to 1970.
    fn origin(self, largest: f64) -> i128 {
        let days = match self {
            Self::Days if SERIAL_DAYS.contains(&largest) => 25_569.0,
            // Julian days start at noon.
            Self::Days if largest > 2e6 => 2_440_587.5,
            Self::Ticks if largest > 5e17 => 719_162.0,
            Self::Ticks if largest > 1e17 => 134_774.0,
            _ => 0.0,
        };
        (days * 2.0) as i128 * i128::from(DAY_NANOS / 2)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Numbers {
    /// Since 1970, each in the unit that its size shows.
    Epochs,
    Counted {
        unit: TimeUnit,
        origin: i128,
    },
    /// They only give an order. With no fraction among them, they keep every digit.
    Unknown {
        has_fractions: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TimeScale {
    order: DateOrder,
    numbers: Numbers,
    /// Differences between times are nanoseconds. If not, times only put rows in order.
    pub gives_seconds: bool,
    /// Some dates have no time of day, and so give no seconds.
    pub has_bare_dates: bool,
    /// Times are nanoseconds since 1970.
    pub is_calendar: bool,
    pub is_time_of_day: bool,
    /// Some dates have two readings, and nothing tells which is meant.
    pub dates_unsettled: bool,
    /// No session pauses for longer than this: such a time is a slip.
    pub longest_gap: i64,
}

impl TimeScale {
    /// `order` and `unit` are the user's word.
    pub fn new(evidence: &TimeEvidence, order: Option<DateOrder>, unit: Option<TimeUnit>) -> Self {
        let has = |kind| evidence.has(kind);
        let has_numbers = has(StampKind::Whole) || has(StampKind::Fraction);
        let looks_like_days =
            evidence.serial_days == evidence.numbers && evidence.fine_serial_days * 3 > evidence.numbers;
        let numbers = match unit.or(looks_like_days.then_some(TimeUnit::Days)) {
            Some(unit) => Numbers::Counted { unit, origin: unit.origin(evidence.largest_number) },
            None if !has_numbers || evidence.has_clock => Numbers::Epochs,
            None if evidence.epochs > 0 && evidence.epochs * 5 >= evidence.numbers * 4 => Numbers::Epochs,
            None => Numbers::Unknown { has_fractions: has(StampKind::Fraction) },
        };
        let is_month_first = evidence.has_month_first && !evidence.has_day_first;
        let has_dates = has(StampKind::Instant) || has(StampKind::Date);
        let dates_give_seconds = unit == Some(TimeUnit::Days);
        let is_only_dates = has_dates && !evidence.has_clock && !has_numbers;
        let mut scale = Self {
            order: order.unwrap_or(if is_month_first { DateOrder::MonthFirst } else { DateOrder::DayFirst }),
            numbers,
            gives_seconds: !matches!(numbers, Numbers::Unknown { .. }) && (dates_give_seconds || !is_only_dates),
            has_bare_dates: has(StampKind::Date) && !dates_give_seconds,
            is_calendar: has_dates,
            is_time_of_day: has(StampKind::TimeOfDay) && !has_dates,
            dates_unsettled: order.is_none() && evidence.has_either && !evidence.has_day_first && !is_month_first,
            longest_gap: match unit {
                Some(TimeUnit::Days) => i64::MAX,
                // Seconds of the day can look like a spreadsheet's days, and would be days apart.
                None if looks_like_days => DAY_NANOS,
                _ => 7 * DAY_NANOS,
            },
        };
        if has_numbers && scale.gives_seconds {
            let largest = scale.resolve(Stamp::new(StampKind::Fraction, evidence.largest_number.to_bits() as i64));
            scale.is_calendar |= numbers == Numbers::Epochs || epoch_unit(largest as f64) == Some(1);
        }
        scale
    }

    /// The same, with the month first in dates that have two readings.
    pub fn month_first(self) -> Self {
        Self { order: DateOrder::MonthFirst, ..self }
    }

    /// A number that rises with the time, or [`NO_TIME`] or [`BAD_TIME`].
    #[inline(always)]
    pub fn resolve(&self, stamp: Stamp) -> i64 {
        match stamp.form.kind() {
            _ if stamp.form == Form::INSTANT => stamp.value,
            StampKind::Missing => NO_TIME,
            StampKind::Unreadable => BAD_TIME,
            StampKind::Whole | StampKind::Fraction => self.resolve_number(stamp),
            _ => match (stamp.form.dates(), self.order) {
                (DateReading::Either(days), DateOrder::MonthFirst) => stamp.value + i64::from(days) * DAY_NANOS,
                (DateReading::DayFirst, DateOrder::MonthFirst) | (DateReading::MonthFirst, DateOrder::DayFirst) => {
                    BAD_TIME
                }
                _ => stamp.value,
            },
        }
    }

    #[inline]
    fn resolve_number(&self, stamp: Stamp) -> i64 {
        let number = stamp.number().unwrap_or_default();
        let is_whole = stamp.form.kind() == StampKind::Whole;
        let (unit, origin) = match self.numbers {
            Numbers::Unknown { has_fractions: false } => return stamp.value,
            Numbers::Unknown { has_fractions: true } => return number.abs().to_bits() as i64 * number.signum() as i64,
            Numbers::Epochs => (epoch_unit(number).unwrap_or(SECOND_NANOS), 0),
            Numbers::Counted { unit, origin } => (unit.nanos(), origin),
        };
        let nanos = if is_whole {
            i128::from(stamp.value) * i128::from(unit)
        } else {
            // A float has no more digits than these: anything finer is its rounding.
            let step = if unit == DAY_NANOS { 1_000_000 } else { (unit / 1_000_000).max(1) };
            let fraction = (number.fract() * (unit / step) as f64).round() as i64 * step;
            i128::from(number.trunc() as i64) * i128::from(unit) + i128::from(fraction)
        };
        (nanos - origin).clamp((-FURTHEST).into(), FURTHEST.into()) as i64
    }

    /// A stamp as text that means the same with no options. `None` if it is missing or unreadable.
    pub fn write(&self, stamp: Stamp) -> Option<String> {
        let time = Some(self.resolve(stamp)).filter(|&time| is_time(time))?;
        let moment = DateTime::from_timestamp_nanos(time);
        let is_ambiguous = self.dates_unsettled && matches!(stamp.form.dates(), DateReading::Either(_));
        Some(match stamp.form.kind() {
            StampKind::Whole if !self.gives_seconds => stamp.value.to_string(),
            StampKind::Fraction if !self.gives_seconds => stamp.number()?.to_string(),
            StampKind::Date if is_ambiguous => moment.format("%d/%m/%Y").to_string(),
            StampKind::Date => moment.format("%F").to_string(),
            StampKind::TimeOfDay => moment.format("%T%.f").to_string(),
            _ if is_ambiguous => moment.format("%d/%m/%Y %T%.f").to_string(),
            StampKind::Instant | StampKind::Whole | StampKind::Fraction if self.is_calendar => {
                moment.to_rfc3339_opts(SecondsFormat::AutoSi, true)
            }
            _ => format!("{}PT{}S", if time < 0 { "-" } else { "" }, time.abs() as f64 / 1e9),
        })
    }

    /// Adds [`Self::write_or_quote`] to `out`, quickly where the time is a whole second.
    #[inline]
    pub fn write_to(&self, stamp: Stamp, unreadable: &Texts, out: &mut String) {
        if stamp.form != Form::INSTANT || stamp.value % SECOND_NANOS != 0 {
            return out.push_str(&self.write_or_quote(stamp, unreadable));
        }
        let moment = DateTime::from_timestamp_nanos(stamp.value).naive_utc();
        let year = moment.year() as u32;
        let pairs =
            [year / 100, year % 100, moment.month(), moment.day(), moment.hour(), moment.minute(), moment.second()];
        let mut text = *b"0000-00-00T00:00:00Z";
        for (pair, at) in pairs.into_iter().zip([0, 2, 5, 8, 11, 14, 17]) {
            text[at] += (pair / 10) as u8;
            text[at + 1] += (pair % 10) as u8;
        }
        out.push_str(str::from_utf8(&text).unwrap_or_default());
    }

    /// As [`Self::write`], for any stamp. The value of an unreadable one is the position of its text among the `unreadable`.
    pub fn write_or_quote(&self, stamp: Stamp, unreadable: &Texts) -> String {
        match stamp.form.kind() {
            StampKind::Missing => String::new(),
            StampKind::Unreadable => unreadable.get(stamp.value as u32).into(),
            _ => self.write(stamp).unwrap_or_else(|| {
                // Its day and month are in the order that the rest of the column does not have.
                let order = if self.order == DateOrder::DayFirst { "%m/%d/%Y %T%.f" } else { "%d/%m/%Y %T%.f" };
                format!("{} (?)", DateTime::from_timestamp_nanos(stamp.value).format(order))
            }),
        }
    }
}
