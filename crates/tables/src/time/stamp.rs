//! One cell of a time column, read as far as it can be without the others.

use chrono::NaiveDateTime;

use super::DAY_NANOS;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum StampKind {
    #[default]
    Missing,
    Unreadable,
    /// The value is in nanoseconds: since 1970 for these two, and since midnight or any start for the next two.
    Instant,
    Date,
    TimeOfDay,
    Duration,
    /// A number with no unit: the value is the number itself, or else the bits of an `f64`.
    Whole,
    Fraction,
}

/// The orders in which a date's numbers make sense.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum DateReading {
    #[default]
    Certain,
    DayFirst,
    MonthFirst,
    /// The value has the day first, and is this many days later with the month first.
    Either(i16),
}

/// All of a stamp but its value, as one number that is the same for most of a column.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Form(pub u32);

impl Form {
    pub const INSTANT: Self = Self(StampKind::Instant as u32);

    pub(super) fn new(kind: StampKind, dates: DateReading) -> Self {
        let dates = match dates {
            DateReading::Certain => 0,
            DateReading::DayFirst => 1,
            DateReading::MonthFirst => 2,
            DateReading::Either(days) => 3 | u32::from(days as u16) << 2,
        };
        Self(kind as u32 | dates << 3)
    }

    #[inline]
    pub fn kind(self) -> StampKind {
        use StampKind::*;
        [Missing, Unreadable, Instant, Date, TimeOfDay, Duration, Whole, Fraction][self.0 as usize & 7]
    }

    #[inline]
    pub(super) fn dates(self) -> DateReading {
        match self.0 >> 3 & 3 {
            0 => DateReading::Certain,
            1 => DateReading::DayFirst,
            2 => DateReading::MonthFirst,
            _ => DateReading::Either((self.0 >> 5) as u16 as i16),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stamp {
    pub value: i64,
    pub form: Form,
}

/// Years such as 0001 and 9999 are beyond nanoseconds, and become the furthest that are not.
pub(super) const FURTHEST: i64 = 100_000 * DAY_NANOS;

pub(super) fn nanos(time: NaiveDateTime) -> i64 {
    let time = time.and_utc();
    time.timestamp_nanos_opt().unwrap_or(time.timestamp().signum() * FURTHEST).clamp(-FURTHEST, FURTHEST)
}

impl Stamp {
    #[inline]
    pub fn new(kind: StampKind, value: i64) -> Self {
        Self { value, form: Form(kind as u32) }
    }

    /// A cell of a typed column, in nanoseconds.
    #[inline]
    pub fn typed(kind: StampKind, nanos: i64) -> Self {
        if nanos == super::NO_TIME { Self::default() } else { Self::new(kind, nanos.clamp(-FURTHEST, FURTHEST)) }
    }

    /// `None` unless it is a number with no unit.
    #[inline]
    pub fn number(self) -> Option<f64> {
        match self.form.kind() {
            StampKind::Whole => Some(self.value as f64),
            StampKind::Fraction => Some(f64::from_bits(self.value as u64)),
            _ => None,
        }
    }
}
