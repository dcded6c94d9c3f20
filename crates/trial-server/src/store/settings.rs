//! What the database keeps about the trial itself.

use rusqlite::{Connection, OptionalExtension, params};

use crate::fingerprint::{self, Fingerprint};
use crate::{Error, Result, Trial};

/// What analysis and replay need beside the log. The server only stores it.
#[derive(Clone, Debug, Default)]
pub struct Archive {
    pub catalogue_name: String,
    pub catalogue: Vec<u8>,
    /// The `delimiter`, `encoding` and `sheet` of the catalogue, where they were given.
    pub catalogue_reading: serde_json::Map<String, serde_json::Value>,
    /// With the keys of `critlab.toml`.
    pub settings: serde_json::Map<String, serde_json::Value>,
}

pub(super) fn get(db: &Connection, name: &str) -> Result<Option<String>> {
    Ok(db.query_row("SELECT value FROM settings WHERE name = ?", [name], |row| row.get(0)).optional()?)
}

/// Writes nothing if the value is the same, so that a restart needs no room on the disk.
pub(super) fn set(db: &Connection, name: &str, value: &str) -> Result<()> {
    db.execute(
        "INSERT INTO settings VALUES (?1, ?2) ON CONFLICT DO UPDATE SET value = ?2 WHERE value != ?2",
        [name, value],
    )?;
    Ok(())
}

pub(super) fn fingerprint(db: &Connection) -> Result<Fingerprint> {
    serde_json::from_str(&get(db, "fingerprint")?.unwrap_or_default())
        .map_err(|error| Error::Refused(format!("its settings are damaged: {error}")))
}

pub(super) fn save(db: &Connection, trial: &Trial, archive: &Archive) -> Result<()> {
    set(db, "fingerprint", &serde_json::json!(fingerprint::of(trial)).to_string())?;
    set(db, "active-minutes", &trial.design.active_minutes.to_string())?;
    set(db, "completion-code", trial.design.completion_code.as_deref().unwrap_or_default())?;
    set(db, "study", &serde_json::json!(archive.settings).to_string())?;
    set(db, "catalogue-reading", &serde_json::json!(archive.catalogue_reading).to_string())?;
    db.execute(
        "INSERT INTO catalogue VALUES (1, ?1, ?2) ON CONFLICT DO UPDATE SET name = ?1, bytes = ?2
         WHERE name != ?1 OR bytes != ?2",
        params![archive.catalogue_name, archive.catalogue],
    )?;
    Ok(())
}
