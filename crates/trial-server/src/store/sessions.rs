//! The tables `sessions`, `cycles` and `failures`.

use std::time::Duration;

use rusqlite::{Connection, OptionalExtension, params};

use super::now;
use crate::Result;
use crate::conversation::Showing;
use crate::participant::{CycleRecord, SessionRecord};

pub(crate) struct NewSession {
    pub participant: i64,
    pub position: u32,
    pub strategy: String,
    /// These two are `None` in training.
    pub pair: Option<u32>,
    pub block_end: Option<u32>,
    pub target: Option<String>,
    pub first: Showing,
}

/// A participant's answer to one cycle.
pub(crate) struct Click {
    pub session: i64,
    pub cycle: u32,
    /// When it arrived, which is before the recommender was asked.
    pub time: String,
    pub action: &'static str,
    pub critique: Option<String>,
    /// `None` if it ends the session.
    pub next: Option<Showing>,
}

pub(crate) struct FailedCall {
    pub participant: i64,
    pub position: u32,
    pub cycle: u32,
    pub waited: Duration,
    pub message: String,
}

pub(super) fn latest(db: &Connection, participant: i64) -> Result<Option<SessionRecord>> {
    let query = "SELECT id, position, phase = 'training', strategy, target FROM sessions
                 WHERE participant = ? ORDER BY position DESC LIMIT 1";
    let found = db.prepare_cached(query)?.query_row([participant], |row| {
        Ok(SessionRecord {
            id: row.get(0)?,
            position: row.get(1)?,
            is_training: row.get(2)?,
            strategy: row.get(3)?,
            target: row.get(4)?,
            is_ended: false,
            cycles: Vec::new(),
        })
    });
    let Some(mut session) = found.optional()? else { return Ok(None) };
    let query = "SELECT item, offered, critique, action IS NOT NULL FROM cycles WHERE session = ? ORDER BY cycle";
    let mut statement = db.prepare_cached(query)?;
    let mut rows = statement.query([session.id])?;
    while let Some(row) = rows.next()? {
        session.cycles.push(CycleRecord { item: row.get(0)?, offered: row.get(1)?, critique: row.get(2)? });
        // A critique always adds a cycle, so only an ending can be the last cycle's action.
        session.is_ended = row.get(3)?;
    }
    Ok(Some(session))
}

pub(crate) fn pairs_done(db: &Connection, participant: i64) -> Result<Vec<u32>> {
    let mut statement = db.prepare_cached("SELECT pair FROM sessions WHERE participant = ? AND pair IS NOT NULL")?;
    Ok(statement.query_map([participant], |row| row.get(0))?.collect::<rusqlite::Result<_>>()?)
}

fn show(db: &Connection, session: i64, cycle: u32, showing: &Showing) -> Result<()> {
    let insert = "INSERT INTO cycles (session, cycle, shown, item, offered, waited) VALUES (?, ?, ?, ?, ?, ?)";
    let waited = showing.waited.as_millis() as i64;
    db.prepare_cached(insert)?.execute(params![session, cycle, now(), showing.item, showing.offered, waited])?;
    Ok(())
}

pub(crate) fn add(db: &Connection, session: &NewSession) -> Result<()> {
    let insert = "INSERT INTO sessions (participant, position, phase, strategy, pair, target, block_end)
                  VALUES (?, ?, ?, ?, ?, ?, ?)";
    let id = db.prepare_cached(insert)?.insert(params![
        session.participant,
        session.position,
        if session.pair.is_some() { "trial" } else { "training" },
        session.strategy,
        session.pair,
        session.target,
        session.block_end,
    ])?;
    show(db, id, 1, &session.first)
}

/// Gives a cycle its action, unless it has one, and then starts the next.
pub(crate) fn add_click(db: &Connection, click: &Click) -> Result<()> {
    let update =
        "UPDATE cycles SET answered = ?, action = ?, critique = ? WHERE session = ? AND cycle = ? AND action IS NULL";
    let values = params![click.time, click.action, click.critique, click.session, click.cycle];
    let is_first = db.prepare_cached(update)?.execute(values)? == 1;
    match &click.next {
        Some(showing) if is_first => show(db, click.session, click.cycle + 1, showing),
        _ => Ok(()),
    }
}

pub(crate) fn add_failure(db: &Connection, call: &FailedCall) -> Result<()> {
    let waited = call.waited.as_millis() as i64;
    let values = params![call.participant, call.position, call.cycle, now(), waited, call.message];
    db.prepare_cached("INSERT INTO failures VALUES (?, ?, ?, ?, ?, ?)")?.execute(values)?;
    Ok(())
}
