//! The ways in which programs write the same values.

use critlab_recommender_core::random::Stream;
use rand::RngExt;
use rand::seq::IndexedRandom;
use serde_json::{Value, json};

use super::log::Cell;

/// The midnight that starts 25 March 2024.
pub const EPOCH_SECONDS: f64 = 1_711_324_800.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Times {
    Utc,
    Offset,
    DayFirst,
    EpochSeconds,
    EpochMilliseconds,
}

#[derive(Clone, Copy, Debug)]
pub struct Spelling {
    pub missing: &'static str,
    /// `7.0`, as a data frame writes a column that has gaps.
    pub has_float_ids: bool,
    pub has_decimal_commas: bool,
    pub has_capital_names: bool,
    pub times: Times,
}

impl Spelling {
    pub const PLAIN: Self = Self {
        missing: "",
        has_float_ids: false,
        has_decimal_commas: false,
        has_capital_names: false,
        times: Times::Utc,
    };

    pub fn random(stream: &mut Stream) -> Self {
        let times = [Times::Utc, Times::Offset, Times::DayFirst, Times::EpochSeconds, Times::EpochMilliseconds];
        Self {
            missing: ["", "NA", "NULL", "nan", "\\N", "#N/A"].choose(stream).unwrap(),
            has_float_ids: stream.random(),
            has_decimal_commas: stream.random(),
            has_capital_names: stream.random(),
            times: *times.choose(stream).unwrap(),
        }
    }

    pub fn name(&self, column: &str) -> String {
        if self.has_capital_names { column.to_uppercase() } else { column.into() }
    }

    pub fn text(&self, cell: &Cell) -> String {
        match cell {
            Cell::Missing => self.missing.into(),
            Cell::Text(text) => (*text).into(),
            Cell::Whole(number) if self.has_float_ids => format!("{number}.0"),
            Cell::Whole(number) => number.to_string(),
            Cell::Number(number) if self.has_decimal_commas => number.to_string().replace('.', ","),
            Cell::Number(number) => number.to_string(),
            Cell::Time(time) => self.time(*time),
            Cell::Offers(offers) => offers.join(" | "),
        }
    }

    fn time(&self, time: u32) -> String {
        let clock = |hours_ahead: u32| {
            let seconds = time / 1000;
            format!(
                "{:02}:{:02}:{:02}.{:03}",
                seconds / 3600 + hours_ahead,
                seconds / 60 % 60,
                seconds % 60,
                time % 1000
            )
        };
        match self.times {
            Times::Utc => format!("2024-03-25T{}Z", clock(0)),
            Times::Offset => format!("2024-03-25 {}+02:00", clock(2)),
            Times::DayFirst => format!("25.03.2024 {}", clock(0)),
            Times::EpochSeconds => (EPOCH_SECONDS + f64::from(time) / 1000.0).to_string(),
            Times::EpochMilliseconds => (EPOCH_SECONDS * 1000.0 + f64::from(time)).to_string(),
        }
    }

    /// Numbers and lists keep their types.
    pub fn json(&self, cell: &Cell) -> Value {
        match cell {
            Cell::Missing if self.missing.is_empty() => Value::Null,
            Cell::Whole(number) if self.has_float_ids => json!(f64::from(*number)),
            Cell::Whole(number) => json!(number),
            Cell::Number(number) => json!(number),
            Cell::Offers(offers) => offers.iter().map(|offer| offer.split(" & ").collect::<Value>()).collect(),
            _ => self.text(cell).into(),
        }
    }
}
