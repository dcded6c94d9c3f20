//! A pandas index, which Parquet and Arrow describe in their metadata.

use serde::Deserialize;

#[derive(Deserialize)]
#[serde(untagged)]
pub(super) enum Index {
    /// The name of the field that holds it.
    Stored(String),
    /// Evenly spaced numbers, which are not stored.
    Range { name: Option<String>, start: i64, stop: i64, step: i64 },
}

#[derive(Deserialize)]
struct Metadata {
    index_columns: Vec<Index>,
}

impl Index {
    /// The index of a table of `rows` rows, if it has one level.
    pub fn from_metadata(json: &str, rows: usize) -> Option<Self> {
        let [index] = serde_json::from_str::<Metadata>(json).ok()?.index_columns.try_into().ok()?;
        if let Self::Range { start, stop, step, .. } = index {
            // The metadata outlives a filter on the rows, and is then out of date.
            let length = (stop as f64 - start as f64) / step as f64;
            if length.ceil() != rows as f64 {
                return None;
            }
        }
        Some(index)
    }
}
