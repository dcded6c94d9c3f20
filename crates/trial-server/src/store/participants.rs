//! The table `participants`.

use std::collections::HashMap;

use rusqlite::{Connection, OptionalExtension, params};

use super::{active_since, answers, now, sessions};
use crate::link::{ANONYMOUS, Link};
use crate::participant::{Participant, Plan};
use crate::{Result, secrets};

/// How many participants hold one order of strategies. The least sorts first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct OrderUsage {
    finished_or_active: i64,
    finished: i64,
}

fn find(db: &Connection, condition: &str, value: &str) -> Result<Option<Participant>> {
    let query = format!(
        "SELECT id, token, code, completion_code, resume_code, ticket, training, tasks, block_size
         FROM participants WHERE {condition}"
    );
    let found = db.prepare_cached(&query)?.query_row([value], |row| {
        Ok(Participant {
            id: row.get(0)?,
            token: row.get(1)?,
            code: row.get(2)?,
            completion_code: row.get(3)?,
            resume_code: row.get(4)?,
            ticket: row.get(5)?,
            plan: Plan { training: row.get(6)?, tasks: row.get(7)?, block_size: row.get(8)? },
            session: None,
            answered: Vec::new(),
        })
    });
    let Some(mut participant) = found.optional()? else { return Ok(None) };
    participant.session = sessions::latest(db, participant.id)?;
    participant.answered = answers::given_after(db, participant.id, participant.position())?;
    Ok(Some(participant))
}

pub(crate) fn with_token(db: &Connection, token: &str) -> Result<Option<Participant>> {
    find(db, "token = ?", token)
}

/// Of records from format 1 that share the code, a finished one, or else the latest.
pub(crate) fn with_code(db: &Connection, code: &str) -> Result<Option<Participant>> {
    find(db, "code = ? ORDER BY finished IS NULL, id DESC", code)
}

pub(crate) fn with_resume_code(db: &Connection, resume_code: &str) -> Result<Option<Participant>> {
    find(db, "resume_code = ?", resume_code)
}

/// The number of participants that there have ever been.
pub(crate) fn highest_id(db: &Connection) -> Result<i64> {
    let query = "SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = 'participants'";
    Ok(db.prepare_cached(query)?.query_row([], |row| row.get(0))?)
}

/// Adds a participant, unless the link's code or the token has a record. Returns the token of the record.
pub(crate) fn add(db: &Connection, token: &str, link: &Link, plan: Plan) -> Result<String> {
    let code = match &link.code {
        Some(code) => code.clone(),
        None => format!("{ANONYMOUS}{}", highest_id(db)? + 1),
    };
    if let Some(holder) = with_token(db, token)?.or(with_code(db, &code)?) {
        return Ok(holder.token);
    }
    let insert = "INSERT INTO participants (token, code, completion_code, resume_code, ticket, prolific_study,
                      prolific_session, training, tasks, block_size, consented, last_seen)
                  VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?11)";
    db.prepare_cached(insert)?.execute(params![
        token,
        code,
        secrets::new_completion_code()?,
        secrets::new_resume_code()?,
        link.ticket,
        link.prolific_study,
        link.prolific_session,
        plan.training,
        plan.tasks,
        plan.block_size,
        now(),
    ])?;
    Ok(token.into())
}

pub(crate) fn mark_seen(db: &Connection, participant: i64) -> Result<()> {
    db.prepare_cached("UPDATE participants SET last_seen = ? WHERE id = ?")?.execute(params![now(), participant])?;
    Ok(())
}

pub(crate) fn mark_finished(db: &Connection, participant: i64) -> Result<()> {
    let update = "UPDATE participants SET finished = ? WHERE id = ? AND finished IS NULL";
    db.prepare_cached(update)?.execute(params![now(), participant])?;
    Ok(())
}

pub(super) fn read_order(json: &str) -> Vec<String> {
    serde_json::from_str(json).unwrap_or_default()
}

/// Empty until one has been assigned.
pub(crate) fn order(db: &Connection, participant: i64) -> Result<Vec<String>> {
    let mut statement = db.prepare_cached("SELECT strategies FROM participants WHERE id = ?")?;
    Ok(read_order(&statement.query_row([participant], |row| row.get::<_, String>(0))?))
}

pub(crate) fn set_order(db: &Connection, participant: i64, order: &[String]) -> Result<()> {
    let update = "UPDATE participants SET strategies = ?, last_seen = ? WHERE id = ?";
    db.prepare_cached(update)?.execute(params![serde_json::json!(order).to_string(), now(), participant])?;
    Ok(())
}

pub(crate) fn order_usage(db: &Connection, active_minutes: f64) -> Result<HashMap<Vec<String>, OrderUsage>> {
    let query = "SELECT strategies, count(*), count(finished) FROM participants
                 WHERE finished IS NOT NULL OR last_seen >= ? GROUP BY strategies";
    let mut statement = db.prepare_cached(query)?;
    let rows = statement.query_map([active_since(active_minutes)], |row| {
        let usage = OrderUsage { finished_or_active: row.get(1)?, finished: row.get(2)? };
        Ok((read_order(&row.get::<_, String>(0)?), usage))
    })?;
    Ok(rows.collect::<rusqlite::Result<_>>()?)
}
