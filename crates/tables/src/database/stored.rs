//! The catalogue and the settings that a trial's database holds, so that analysing or replaying it needs nothing else.

use std::collections::BTreeMap;

use rusqlite::{Connection, OptionalExtension};
use serde_json::{Map, Value, json};

use super::{LATEST_FORMAT, read_snapshot, trial_format};
use crate::{Problem, ReadOptions, Result, Source};

type Settings = Map<String, Value>;

/// A database may come from anyone, so none of these names a file, an address or a person.
const STORABLE: [&str; 12] = [
    "id",
    "bad-cells",
    "decimal",
    "features",
    "strategies",
    "k",
    "min-support",
    "max-size",
    "alpha",
    "seed",
    "metric",
    "scales",
];
const STRATEGY_KEYS: [&str; 6] = ["ranking", "selector", "k", "min-support", "max-size", "alpha"];

#[derive(Clone)]
pub struct StoredStudy {
    /// Format 1 has none.
    pub catalogue: Option<Source>,
    /// How to read that catalogue.
    pub read: ReadOptions,
    /// An object with the keys of `critlab.toml`.
    pub settings: Value,
}

/// The part of a study's settings that a database may hold. A strategy with a `url` is left out whole.
pub fn storable(mut settings: Settings) -> Settings {
    settings.retain(|key, _| STORABLE.contains(&key.as_str()));
    if let Some(Value::Object(strategies)) = settings.get_mut("strategies") {
        let is_built_in = |table: &Settings| table.keys().all(|key| STRATEGY_KEYS.contains(&key.as_str()));
        strategies.retain(|_, strategy| strategy.as_object().is_some_and(is_built_in));
    }
    settings
}

fn json_setting<T: serde::de::DeserializeOwned + Default>(db: &Connection, name: &str) -> rusqlite::Result<T> {
    let text: Option<String> =
        db.query_row("SELECT value FROM settings WHERE name = ?", [name], |row| row.get(0)).optional()?;
    Ok(text.and_then(|text| serde_json::from_str(&text).ok()).unwrap_or_default())
}

/// Format 1 kept settings only to compare them, under names such as "the k of strategy `informed`".
fn settings_of_format_1(fingerprint: &BTreeMap<String, String>) -> Value {
    let mut settings = json!({});
    for (name, word) in fingerprint {
        let value = serde_json::from_str(word).unwrap_or_else(|_| Value::from(word.as_str()));
        let Some((part, subject)) = name.strip_prefix("the ").and_then(|rest| rest.split_once(" of ")) else {
            continue;
        };
        let (kind, name) = subject.strip_suffix('`').and_then(|rest| rest.split_once(" `")).unwrap_or((subject, ""));
        match (kind, part) {
            ("strategy", "seed") => settings["seed"] = value,
            ("strategy", _) if STRATEGY_KEYS.contains(&part) => settings["strategies"][name][part] = value,
            ("the catalogue's feature", "weight") if value != 1.0 => settings["features"][name][part] = value,
            ("the catalogue's feature", "type") if value == "nominal" => settings["features"][name][part] = value,
            // As in `[[ease,5],[trust,7]]`. A column's name starts with a letter.
            ("questions and scales", _) if word != "[]" => {
                settings["metric"] =
                    word.split(['[', ']', ',']).filter(|text| text.starts_with(char::is_alphabetic)).collect();
            }
            _ => {}
        }
    }
    settings
}

fn read_study(db: &Connection, format: i64) -> rusqlite::Result<StoredStudy> {
    if format == 1 {
        let settings = settings_of_format_1(&json_setting(db, "fingerprint")?);
        return Ok(StoredStudy { catalogue: None, read: ReadOptions::default(), settings });
    }
    let catalogue = db.query_row("SELECT name, bytes FROM catalogue WHERE length(bytes) > 0", [], |row| {
        Ok(Source::bytes(&row.get::<_, String>(0)?, row.get::<_, Vec<u8>>(1)?))
    });
    let reading: BTreeMap<String, String> = json_setting(db, "catalogue-reading")?;
    let read = ReadOptions {
        delimiter: reading.get("delimiter").and_then(|text| text.bytes().next()),
        encoding: reading.get("encoding").cloned(),
        sheet: reading.get("sheet").cloned(),
        ..ReadOptions::default()
    };
    Ok(StoredStudy { catalogue: catalogue.optional()?, read, settings: storable(json_setting(db, "study")?).into() })
}

/// `None` for anything but the database of a critlab trial. It only reads.
pub fn stored_study(source: &Source) -> Result<Option<StoredStudy>> {
    let Some(path) = source.file() else { return Ok(None) };
    // A file that cannot be read at all is reported by whatever reads its rows.
    let is_sqlite = source.open().and_then(crate::source::first_bytes).is_ok_and(|bytes| bytes == b"SQLite format 3\0");
    if !is_sqlite {
        return Ok(None);
    }
    let unreadable = |error| Problem::new(format!("the trial's settings cannot be read: {error}"));
    let study = read_snapshot(path, |db| match trial_format(db) {
        Ok(Some(format @ 1..=LATEST_FORMAT)) => read_study(db, format).map(Some).map_err(unreadable),
        Ok(Some(_)) => Err(Problem::new("a later version of critlab made this database").remedy("Upgrade critlab.")),
        Ok(None) | Err(_) => Ok(None),
    });
    Ok(study.map_err(|error| error.in_file(&source.name))?.map_err(|problem| problem.file(&source.name))?)
}
