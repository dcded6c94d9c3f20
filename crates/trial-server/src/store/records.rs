//! Every query. Each change holds only if the state is still the one that the participant saw, so a
//! repeated or stale request changes nothing.

use chrono::{SecondsFormat, Utc};
use rusqlite::{Connection, OptionalExtension, params};

use crate::Result;

/// Starts the code of a participant whose link had none.
pub(crate) const ANONYMOUS: &str = "anonymous-";

#[derive(Clone, Debug)]
pub(crate) struct Participant {
    pub id: i64,
    pub code: String,
    pub completion_code: String,
    /// Their latest.
    pub session: Option<SessionRecord>,
}

#[derive(Clone, Debug)]
pub(crate) struct SessionRecord {
    pub id: i64,
    /// Among the participant's, from 1, training included.
    pub position: u32,
    pub is_training: bool,
    pub strategy: String,
    pub target: Option<String>,
    pub is_answered: bool,
    pub is_ended: bool,
    /// Each cycle's item and critique.
    pub cycles: Vec<(String, Option<String>)>,
}

/// What a cycle shows.
pub(crate) struct Showing {
    pub item: String,
    pub offered: String,
}

pub(crate) struct NewSession {
    pub position: u32,
    pub is_training: bool,
    pub strategy: String,
    pub pair: Option<u32>,
    pub target: Option<String>,
    pub first: Showing,
}

fn now() -> String {
    Utc::now().to_rfc3339_opts(SecondsFormat::Millis, true)
}

pub(crate) fn participant(db: &Connection, token: &str) -> Result<Option<Participant>> {
    let query = "SELECT p.id, p.code, p.completion_code, s.id, s.position, s.phase = 'training', s.strategy, s.target,
                        s.answers IS NOT NULL, c.action IN ('accept', 'abandon'), c.item, c.critique
                 FROM participants p
                 LEFT JOIN sessions s ON s.id = (SELECT id FROM sessions WHERE participant = p.id ORDER BY position DESC LIMIT 1)
                 LEFT JOIN cycles c ON c.session = s.id
                 WHERE p.token = ? ORDER BY c.cycle";
    let (mut statement, mut found) = (db.prepare_cached(query)?, None);
    let mut rows = statement.query([token])?;
    while let Some(row) = rows.next()? {
        let participant = match &mut found {
            Some(participant) => participant,
            none => none.insert(Participant {
                id: row.get(0)?,
                code: row.get(1)?,
                completion_code: row.get(2)?,
                session: None,
            }),
        };
        let Some(id) = row.get(3)? else { break };
        let session = match &mut participant.session {
            Some(session) => session,
            none => {
                let (position, is_training, strategy, target, is_answered) =
                    (row.get(4)?, row.get(5)?, row.get(6)?, row.get(7)?, row.get(8)?);
                none.insert(SessionRecord {
                    id,
                    position,
                    is_training,
                    strategy,
                    target,
                    is_answered,
                    is_ended: false,
                    cycles: Vec::new(),
                })
            }
        };
        session.is_ended = row.get::<_, Option<bool>>(9)?.unwrap_or(false);
        session.cycles.push((row.get(10)?, row.get(11)?));
    }
    Ok(found)
}

pub(crate) fn participants(db: &Connection) -> Result<i64> {
    Ok(db.prepare_cached("SELECT coalesce(max(id), 0) FROM participants")?.query_row([], |row| row.get(0))?)
}

pub(crate) fn add_participant(db: &Connection, token: &str, code: Option<&str>, completion_code: &str) -> Result<()> {
    let code = code
        .map_or_else(|| participants(db).map(|before| format!("{ANONYMOUS}{}", before + 1)), |code| Ok(code.into()))?;
    let insert =
        "INSERT INTO participants (token, code, completion_code, consented) VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING";
    Ok(db.prepare_cached(insert)?.execute(params![token, code, completion_code, now()]).map(drop)?)
}

/// The strategy of anyone with this code: a participant who comes back in another browser keeps theirs.
pub(crate) fn strategy_of(db: &Connection, code: &str) -> Result<Option<String>> {
    let query = "SELECT strategy FROM participants WHERE code = ? AND strategy IS NOT NULL";
    Ok(db.prepare_cached(query)?.query_row([code], |row| row.get(0)).optional()?)
}

pub(crate) fn set_strategy(db: &Connection, participant: i64, strategy: &str) -> Result<()> {
    Ok(db
        .prepare_cached("UPDATE participants SET strategy = ? WHERE id = ?")?
        .execute(params![strategy, participant])
        .map(drop)?)
}

pub(crate) fn times_assigned(db: &Connection, strategy: &str) -> Result<i64> {
    Ok(db
        .prepare_cached("SELECT times FROM assigned WHERE strategy = ?")?
        .query_row([strategy], |row| row.get(0))
        .optional()?
        .unwrap_or(0))
}

pub(crate) fn count_assignment(db: &Connection, strategy: &str) -> Result<()> {
    Ok(db
        .prepare_cached("INSERT INTO assigned VALUES (?, 1) ON CONFLICT DO UPDATE SET times = times + 1")?
        .execute([strategy])
        .map(drop)?)
}

/// The strategy and the pair of each of a participant's sessions. Training has no pair.
pub(crate) fn sessions_of(db: &Connection, participant: i64) -> Result<Vec<(String, Option<u32>)>> {
    let mut statement = db.prepare_cached("SELECT strategy, pair FROM sessions WHERE participant = ?")?;
    Ok(statement.query_map([participant], |row| Ok((row.get(0)?, row.get(1)?)))?.collect::<rusqlite::Result<_>>()?)
}

fn show(db: &Connection, session: i64, cycle: u32, showing: &Showing) -> Result<()> {
    let insert = "INSERT INTO cycles (session, cycle, shown, item, offered) VALUES (?, ?, ?, ?, ?)";
    Ok(db.prepare_cached(insert)?.execute(params![session, cycle, now(), showing.item, showing.offered]).map(drop)?)
}

pub(crate) fn add_session(db: &Connection, participant: i64, session: &NewSession) -> Result<()> {
    let insert =
        "INSERT INTO sessions (participant, position, phase, strategy, pair, target) VALUES (?, ?, ?, ?, ?, ?)";
    let phase = if session.is_training { "training" } else { "trial" };
    let id = db.prepare_cached(insert)?.insert(params![
        participant,
        session.position,
        phase,
        session.strategy,
        session.pair,
        session.target
    ])?;
    show(db, id, 1, &session.first)
}

/// Gives a cycle its action, unless it has one, and then starts the next.
pub(crate) fn act(
    db: &Connection,
    session: i64,
    cycle: u32,
    action: &str,
    next: Option<(String, Showing)>,
) -> Result<()> {
    let update =
        "UPDATE cycles SET answered = ?, action = ?, critique = ? WHERE session = ? AND cycle = ? AND action IS NULL";
    let changed = db.prepare_cached(update)?.execute(params![
        now(),
        action,
        next.as_ref().map(|next| &next.0),
        session,
        cycle
    ])?;
    next.filter(|_| changed == 1).map_or(Ok(()), |(_, showing)| show(db, session, cycle + 1, &showing))
}

pub(crate) fn answer(db: &Connection, session: i64, answers: &str) -> Result<()> {
    Ok(db
        .prepare_cached("UPDATE sessions SET answers = ? WHERE id = ? AND answers IS NULL")?
        .execute(params![answers, session])
        .map(drop)?)
}
