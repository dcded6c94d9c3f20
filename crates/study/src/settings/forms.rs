//! The ways in which a setting's value may be written.

use critlab_logs::Population;
use serde::de::{DeserializeOwned, Error as _};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use crate::config::{items, text};

/// A list, or one value by itself.
pub(super) fn one_or_many<'de, D: Deserializer<'de>, T: DeserializeOwned>(given: D) -> Result<Vec<T>, D::Error> {
    Vec::deserialize(Value::Array(items(Value::deserialize(given)?))).map_err(D::Error::custom)
}

/// The same for names and ids, which may look like numbers.
pub(super) fn texts<'de, D: Deserializer<'de>>(given: D) -> Result<Vec<String>, D::Error> {
    Ok(items(Value::deserialize(given)?).into_iter().map(text).collect())
}

/// The population for `analyse`, and the number of sessions for `simulate`.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(untagged, expecting = "accepted, all, or a number of sessions")]
pub(crate) enum Sessions {
    Population(Population),
    Count(usize),
}

/// A fraction, or a percentage: `0.15`, `15%` or `15`.
#[derive(Clone, Debug, Deserialize)]
#[serde(untagged, expecting = "a fraction or a percentage")]
pub(crate) enum Share {
    Number(f64),
    Text(String),
}

impl Share {
    pub fn fraction(&self) -> f64 {
        let bare = |number: f64| if number.abs() >= 1.0 { number / 100.0 } else { number };
        match self {
            Self::Number(number) => bare(*number),
            Self::Text(text) => match text.trim().strip_suffix('%') {
                Some(percent) => percent.trim().parse().map_or(f64::NAN, |number: f64| number / 100.0),
                None => text.trim().parse().map_or(f64::NAN, bare),
            },
        }
    }
}
