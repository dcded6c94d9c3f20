//! From format 1 to format 2. Every row, number, cookie and completion code stays as it was.

use rusqlite::{Connection, named_params};

use super::{schema, settings};
use crate::participant::Plan;
use crate::{Result, fingerprint, secrets};

const SET_ASIDE: &str = "
    DROP VIEW log;
    DROP TABLE assigned;
    DROP INDEX participants_by_code;
    ALTER TABLE cycles RENAME TO old_cycles;
    ALTER TABLE sessions RENAME TO old_sessions;
    ALTER TABLE participants RENAME TO old_participants;";

/// Nobody's plan is shorter than what they have begun, and nobody who has begun a task goes back to practice.
/// The token stands in for the resume code until one is drawn.
const COPY_PARTICIPANTS: &str = "
    INSERT INTO participants
        (id, token, code, completion_code, resume_code, consented, last_seen, training, tasks, block_size, strategies)
    SELECT id, token, code, completion_code, token, consented, consented,
           iif(tasks_begun > 0, training_begun, max(training_begun, :training)), max(tasks_begun, :tasks), 1,
           iif(strategy IS NOT NULL, json_array(strategy), (
               SELECT json_group_array(strategy ORDER BY first_met) FROM (
                   SELECT strategy, min(position) AS first_met FROM old_sessions
                   WHERE participant = p.id AND phase = 'trial' GROUP BY strategy)))
    FROM (SELECT *,
                 (SELECT count(*) FROM old_sessions WHERE participant = o.id AND phase = 'training') AS training_begun,
                 (SELECT count(*) FROM old_sessions WHERE participant = o.id AND phase = 'trial') AS tasks_begun
          FROM old_participants o) p";

const COPY_THE_REST: &str = "
    INSERT INTO sessions (id, participant, position, phase, strategy, pair, target, block_end)
    SELECT id, participant, position, phase, strategy, pair, target, iif(phase = 'trial', position, NULL) FROM old_sessions;
    INSERT INTO cycles (session, cycle, shown, item, offered, answered, action, critique)
    SELECT session, cycle, shown, item, offered, answered, action, critique FROM old_cycles;
    INSERT INTO answers SELECT participant, 'task', position, answers FROM old_sessions WHERE answers IS NOT NULL;
    UPDATE participants SET last_seen = coalesce((
        SELECT max(coalesce(c.answered, c.shown)) FROM sessions s JOIN cycles c ON c.session = s.id
        WHERE s.participant = participants.id), consented);";

const MARK_FINISHED: &str = "
    UPDATE participants SET finished = last_seen WHERE EXISTS (
        SELECT 1 FROM old_sessions s JOIN cycles c ON c.session = s.id
        WHERE s.participant = participants.id AND s.position = participants.training + participants.tasks
          AND c.action IN ('accept', 'abandon') AND (s.answers IS NOT NULL OR NOT :has_questions))";

/// Format 1 did not store how many sessions a participant was to do, so everyone is given `plan`.
/// The caller makes the view `log` again.
pub(super) fn from_format_1(db: &Connection, plan: Plan) -> Result<()> {
    db.execute_batch(SET_ASIDE)?;
    schema::create_tables(db)?;
    db.execute(COPY_PARTICIPANTS, named_params! { ":training": plan.training, ":tasks": plan.tasks })?;
    db.execute_batch(COPY_THE_REST)?;
    let has_questions = fingerprint::has_questions(&settings::fingerprint(db)?);
    db.execute(MARK_FINISHED, named_params! { ":has_questions": has_questions })?;
    let ids: Vec<i64> =
        db.prepare("SELECT id FROM participants")?.query_map([], |row| row.get(0))?.collect::<rusqlite::Result<_>>()?;
    for id in ids {
        db.execute("UPDATE participants SET resume_code = ? WHERE id = ?", (secrets::new_resume_code()?, id))?;
    }
    Ok(db.execute_batch("DROP TABLE old_cycles; DROP TABLE old_sessions; DROP TABLE old_participants;")?)
}

/// The most sessions of each kind that anyone has begun: the plan, if anyone has finished.
pub(super) fn longest_plan_begun(db: &Connection) -> Result<Plan> {
    let query = "SELECT coalesce(max(training), 0), coalesce(max(tasks), 0) FROM (
                     SELECT sum(phase = 'training') AS training, sum(phase = 'trial') AS tasks
                     FROM sessions GROUP BY participant)";
    let (training, tasks): (u32, u32) = db.query_row(query, [], |row| row.try_into())?;
    Ok(Plan { training, tasks: tasks.max(1), block_size: 1 })
}
