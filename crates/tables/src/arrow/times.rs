//! Arrow's types of time, as nanoseconds. A zone says only how an instant is shown, so none is looked up.

use arrow_array::cast::AsArray;
use arrow_array::types::{IntervalDayTimeType, IntervalMonthDayNanoType};
use arrow_array::{Array, StringArray};
use arrow_schema::{DataType, IntervalUnit, TimeUnit};

use crate::typed::{DAY, SECOND, TimeKind, time_text};

const MILLISECOND: i64 = SECOND / 1000;

pub(super) fn kind(data_type: &DataType) -> Option<TimeKind> {
    match data_type {
        DataType::Timestamp(..) => Some(TimeKind::Instant),
        DataType::Date32 | DataType::Date64 => Some(TimeKind::Date),
        DataType::Time32(_) | DataType::Time64(_) => Some(TimeKind::TimeOfDay),
        DataType::Duration(_) | DataType::Interval(IntervalUnit::DayTime | IntervalUnit::MonthDayNano) => {
            Some(TimeKind::Duration)
        }
        _ => None,
    }
}

/// The nanoseconds in one step of the stored integer.
fn tick(data_type: &DataType) -> i64 {
    match data_type {
        DataType::Timestamp(unit, _) | DataType::Time32(unit) | DataType::Time64(unit) | DataType::Duration(unit) => {
            match unit {
                TimeUnit::Second => SECOND,
                TimeUnit::Millisecond => MILLISECOND,
                TimeUnit::Microsecond => 1000,
                TimeUnit::Nanosecond => 1,
            }
        }
        DataType::Date32 => DAY,
        _ => MILLISECOND,
    }
}

/// Converts the nanoseconds of each row, whether or not it is null, into `out`.
fn map_nanoseconds<T>(array: &dyn Array, out: &mut Vec<T>, convert: impl Fn(i128) -> T) {
    let times = |count: i64, worth: i64| i128::from(count) * i128::from(worth);
    let (data, tick) = (array.to_data(), tick(array.data_type()));
    out.clear();
    match array.data_type() {
        DataType::Interval(IntervalUnit::DayTime) => {
            for interval in array.as_primitive::<IntervalDayTimeType>().values() {
                out.push(convert(times(interval.days.into(), DAY) + times(interval.milliseconds.into(), MILLISECOND)));
            }
        }
        DataType::Interval(_) => {
            for interval in array.as_primitive::<IntervalMonthDayNanoType>().values() {
                // DuckDB and Postgres, which write these, take a month for 30 days.
                let days = i64::from(interval.months) * 30 + i64::from(interval.days);
                out.push(convert(times(days, DAY) + i128::from(interval.nanoseconds)));
            }
        }
        DataType::Date32 | DataType::Time32(_) => {
            out.extend(data.buffer::<i32>(0)[..array.len()].iter().map(|&count| convert(times(count.into(), tick))));
        }
        _ => out.extend(data.buffer::<i64>(0)[..array.len()].iter().map(|&count| convert(times(count, tick)))),
    }
}

/// Sets `out` to each row's nanoseconds. A null is `i64::MIN`, and no other value is.
pub(super) fn nanoseconds(array: &dyn Array, out: &mut Vec<i64>) {
    let saturated = |time: i128| if time < 0 { -i64::MAX } else { i64::MAX };
    map_nanoseconds(array, out, |time| {
        i64::try_from(time).map_or_else(|_| saturated(time), |time| time.max(-i64::MAX))
    });
    super::set_nulls(array, out, i64::MIN);
}

pub(super) fn as_text(array: &dyn Array, kind: TimeKind) -> StringArray {
    let zone = if matches!(array.data_type(), DataType::Timestamp(_, Some(_))) { "Z" } else { "" };
    let mut texts = Vec::new();
    map_nanoseconds(array, &mut texts, |time| time_text(kind, time) + zone);
    texts.iter().enumerate().map(|(row, text)| array.is_valid(row).then_some(text)).collect()
}
