//! What the stamps of a column say together. It does not depend on their order.

use super::stamp::DateReading;
use super::{DAY_NANOS, Form, Stamp, StampKind};

#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct TimeEvidence {
    /// A bit for each kind that occurs.
    kinds: u8,
    /// Some instant is not at midnight, so the column is more than dates.
    pub(super) has_clock: bool,
    pub(super) has_day_first: bool,
    pub(super) has_month_first: bool,
    /// Some date is another day when read the other way.
    pub(super) has_either: bool,
    /// The numbers other than zero; those that could be times since 1970; those that could be a spreadsheet's days;
    /// and those of the last that have more decimals than a count of seconds would.
    pub(super) numbers: u64,
    pub(super) epochs: u64,
    pub(super) serial_days: u64,
    pub(super) fine_serial_days: u64,
    pub(super) largest_number: f64,
}

/// The nanoseconds in its unit, if a number is a time from 1995 to 2100 in seconds or a thousandth part of them.
#[inline]
pub(super) fn epoch_unit(number: f64) -> Option<i64> {
    match number {
        7.9e8..4.1e9 => Some(1_000_000_000),
        7.9e11..4.1e12 => Some(1_000_000),
        7.9e14..4.1e15 => Some(1_000),
        7.9e17..4.1e18 => Some(1),
        _ => None,
    }
}

/// The same years as a spreadsheet counts them.
pub(super) const SERIAL_DAYS: std::ops::Range<f64> = 34_700.0..73_000.0;

impl TimeEvidence {
    pub fn note_all(&mut self, stamps: &[Stamp]) {
        for &stamp in stamps {
            if stamp.form != Form::INSTANT || !self.has_clock {
                self.note(stamp);
            }
        }
    }

    #[inline]
    fn note(&mut self, stamp: Stamp) {
        self.kinds |= 1 << stamp.form.kind() as u8;
        if let Some(number) = stamp.number() {
            self.numbers += u64::from(number != 0.0);
            self.epochs += u64::from(epoch_unit(number).is_some());
            self.largest_number = self.largest_number.max(number);
            if SERIAL_DAYS.contains(&number) {
                self.serial_days += 1;
                self.fine_serial_days += u64::from((number * 1e3 - (number * 1e3).round()).abs() > 1e-4);
            }
            return;
        }
        self.has_clock |= stamp.form.kind() == StampKind::Instant && stamp.value % DAY_NANOS != 0;
        match stamp.form.dates() {
            DateReading::Certain => {}
            DateReading::DayFirst => self.has_day_first = true,
            DateReading::MonthFirst => self.has_month_first = true,
            DateReading::Either(_) => self.has_either = true,
        }
    }

    pub fn has(&self, kind: StampKind) -> bool {
        self.kinds & 1 << kind as u8 != 0
    }

    pub fn merge(&mut self, other: &Self) {
        self.kinds |= other.kinds;
        self.has_clock |= other.has_clock;
        self.has_day_first |= other.has_day_first;
        self.has_month_first |= other.has_month_first;
        self.has_either |= other.has_either;
        self.numbers += other.numbers;
        self.epochs += other.epochs;
        self.serial_days += other.serial_days;
        self.fine_serial_days += other.fine_serial_days;
        self.largest_number = self.largest_number.max(other.largest_number);
    }
}
