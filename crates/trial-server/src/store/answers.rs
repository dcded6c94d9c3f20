//! The table `answers`.

use std::collections::BTreeMap;

use rusqlite::{Connection, params};

use crate::{Answer, Occasion, Result};

/// One questionnaire, filled in.
pub(crate) struct Sheet {
    pub participant: i64,
    pub occasion: Occasion,
    pub position: u32,
    /// By column.
    pub answers: BTreeMap<String, Answer>,
    pub failed_checks: u32,
}

/// The questionnaires answered after the session at `position`.
pub(super) fn given_after(db: &Connection, participant: i64, position: u32) -> Result<Vec<Occasion>> {
    let mut statement = db.prepare_cached("SELECT occasion FROM answers WHERE participant = ? AND position = ?")?;
    let names: Vec<String> =
        statement.query_map(params![participant, position], |row| row.get(0))?.collect::<rusqlite::Result<_>>()?;
    Ok(Occasion::ALL.into_iter().filter(|occasion| names.iter().any(|name| name == occasion.name())).collect())
}

pub(crate) fn add(db: &Connection, sheet: &Sheet) -> Result<()> {
    let answers = serde_json::json!(sheet.answers).to_string();
    let values = params![sheet.participant, sheet.occasion.name(), sheet.position, answers];
    if db.prepare_cached("INSERT INTO answers VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING")?.execute(values)? == 1 {
        let update = "UPDATE participants SET failed_checks = failed_checks + ? WHERE id = ?";
        db.prepare_cached(update)?.execute(params![sheet.failed_checks, sheet.participant])?;
    }
    Ok(())
}
