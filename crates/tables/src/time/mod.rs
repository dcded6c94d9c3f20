//! Times as people and programs write them. A time with no zone is UTC.
//!
//! What `01/02/2024` or `36000` means depends on the rest of its column. So a [`TimeReader`] first makes a [`Stamp`] of
//! each cell, [`TimeEvidence`] sums the stamps up, and the [`TimeScale`] that follows from it turns each into nanoseconds.

mod evidence;
mod reader;
mod scale;
mod spellings;
mod stamp;
#[cfg(test)]
mod tests;

use chrono::{DateTime, SecondsFormat};

pub use evidence::TimeEvidence;
pub use reader::TimeReader;
pub use scale::{DateOrder, TimeScale, TimeUnit};
pub use stamp::{Form, Stamp, StampKind};

/// An empty cell.
pub const NO_TIME: i64 = i64::MIN;
/// A cell that is no time.
pub const BAD_TIME: i64 = i64::MIN + 1;
/// In milliseconds.
pub const DAY: i64 = 86_400_000;
pub const SECOND_NANOS: i64 = 1_000_000_000;
pub const DAY_NANOS: i64 = 86_400 * SECOND_NANOS;

#[inline]
pub fn is_time(time: i64) -> bool {
    time > BAD_TIME
}

/// Milliseconds since 1970 as ISO 8601 in UTC.
pub fn iso(time: i64) -> Option<String> {
    DateTime::from_timestamp_millis(time).map(|time| time.to_rfc3339_opts(SecondsFormat::AutoSi, true))
}
