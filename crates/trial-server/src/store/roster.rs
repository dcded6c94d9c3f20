//! Who has taken part, and how far they have come.

use std::time::Duration;

use rusqlite::backup::Backup;
use rusqlite::{Connection, Row};
use serde::Serialize;

use super::{active_since, migration, participants, schema, settings};
use crate::participant::Plan;
use crate::{Design, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Finished,
    Active,
    /// Unfinished, and not seen for `active-minutes`. They may still come back.
    Inactive,
}

#[derive(Clone, Debug, Serialize)]
pub struct RosterEntry {
    pub code: String,
    pub status: Status,
    /// Such as `task 2 of 4`.
    pub stage: String,
    pub tasks_done: u32,
    pub tasks: u32,
    /// Of the tasks done.
    pub given_up: u32,
    pub failed_checks: u32,
    /// Only once they have been shown it.
    pub completion_code: Option<String>,
    /// A database in format 1 has none.
    pub resume_code: Option<String>,
    pub strategies: Vec<String>,
    pub consented: String,
    pub last_seen: String,
    pub finished: Option<String>,
    pub prolific_study: Option<String>,
    pub prolific_session: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Roster {
    /// In the order of their consent.
    pub participants: Vec<RosterEntry>,
    /// The number of tasks that everyone was taken to have, if the database is in format 1 and does not say.
    pub assumed_tasks: Option<u32>,
}

const QUERY: &str = "
    SELECT p.*, count(s.id) AS begun,
           count(c.session) FILTER (WHERE s.phase = 'trial') AS tasks_done,
           count(c.session) FILTER (WHERE s.phase = 'trial' AND c.action = 'abandon') AS given_up
    FROM participants p
    LEFT JOIN sessions s ON s.participant = p.id
    LEFT JOIN cycles c ON c.session = s.id AND c.action IN ('accept', 'abandon')
    GROUP BY p.id ORDER BY p.id";

fn stage(row: &Row, status: Status) -> rusqlite::Result<String> {
    let begun: u32 = row.get("begun")?;
    let training: u32 = row.get("training")?;
    let tasks: u32 = row.get("tasks")?;
    let tasks_done: u32 = row.get("tasks_done")?;
    Ok(if status == Status::Finished {
        "finished".into()
    } else if begun == 0 {
        "consented".into()
    } else if begun <= training {
        "practice".into()
    } else if tasks_done == tasks {
        "last questions".into()
    } else if begun == training + tasks_done {
        format!("after task {tasks_done} of {tasks}")
    } else {
        format!("task {} of {tasks}", tasks_done + 1)
    })
}

fn entries(db: &Connection, active_minutes: f64, shared_code: Option<String>) -> Result<Vec<RosterEntry>> {
    let active_since = active_since(active_minutes);
    let entry = |row: &Row| {
        let finished: Option<String> = row.get("finished")?;
        let last_seen: String = row.get("last_seen")?;
        let status = match finished {
            Some(_) => Status::Finished,
            None if last_seen >= active_since => Status::Active,
            None => Status::Inactive,
        };
        let completion_code = shared_code.clone().unwrap_or(row.get("completion_code")?);
        Ok(RosterEntry {
            code: row.get("code")?,
            status,
            stage: stage(row, status)?,
            tasks_done: row.get("tasks_done")?,
            tasks: row.get("tasks")?,
            given_up: row.get("given_up")?,
            failed_checks: row.get("failed_checks")?,
            completion_code: finished.is_some().then_some(completion_code),
            resume_code: row.get("resume_code")?,
            strategies: participants::read_order(&row.get::<_, String>("strategies")?),
            consented: row.get("consented")?,
            last_seen,
            finished,
            prolific_study: row.get("prolific_study")?,
            prolific_session: row.get("prolific_session")?,
        })
    };
    Ok(db.prepare(QUERY)?.query_map([], entry)?.collect::<rusqlite::Result<_>>()?)
}

/// Migrates a copy in memory, so that the file stays as it is.
fn roster_of_format_1(db: &Connection, design: Option<&Design>) -> Result<Roster> {
    let mut copy = Connection::open_in_memory()?;
    Backup::new(db, &mut copy)?.run_to_completion(i32::MAX, Duration::from_millis(10), None)?;
    let plan = match design {
        Some(design) => Plan { training: design.training, tasks: design.tasks, block_size: 1 },
        None => migration::longest_plan_begun(&copy)?,
    };
    migration::from_format_1(&copy, plan)?;
    let design = design.cloned().unwrap_or_default();
    let mut participants = entries(&copy, design.active_minutes, design.completion_code)?;
    for participant in &mut participants {
        participant.resume_code = None;
    }
    Ok(Roster { participants, assumed_tasks: Some(plan.tasks) })
}

/// Only reads. `design` supplies what format 1 did not store.
pub fn roster(db: &Connection, design: Option<&Design>) -> Result<Roster> {
    if schema::format_of(db)? == 1 {
        return roster_of_format_1(db, design);
    }
    let active_minutes = settings::get(db, "active-minutes")?.and_then(|text| text.parse().ok());
    let shared_code = settings::get(db, "completion-code")?.filter(|code| !code.is_empty());
    let participants = entries(db, active_minutes.unwrap_or(Design::default().active_minutes), shared_code)?;
    Ok(Roster { participants, assumed_tasks: None })
}
