//! The view `log`: an ordinary log with a row for each cycle, and a column for each question.

use rusqlite::Connection;

use crate::{Design, Result};

/// Columns that a question of the same name takes the place of, each with its expression.
const EXTRAS: [(&str, &str); 4] = [
    ("waited", "c.waited"),
    (
        "failures",
        "(SELECT count(*) FROM failures f WHERE f.participant = p.id AND f.position = s.position AND f.cycle = c.cycle)",
    ),
    ("prolific_study", "p.prolific_study"),
    ("prolific_session", "p.prolific_session"),
];

/// The session's last cycle has no action, and its participant has clicked lately.
/// A time far ahead of the reader's clock is not lately.
const IN_PROGRESS: &str = "CASE
    WHEN (SELECT action IS NULL FROM cycles WHERE session = s.id ORDER BY cycle DESC LIMIT 1)
     AND abs(julianday('now') - julianday(p.last_seen)) * 1440
         < (SELECT CAST(value AS REAL) FROM settings WHERE name = 'active-minutes')
    THEN 'true' ELSE 'false' END";

pub(super) fn create(db: &Connection, design: &Design) -> Result<()> {
    let mut columns = String::new();
    // The design has checked that these names are plain.
    for question in &design.questions {
        columns += &format!(", at_{0}.answers ->> '$.{1}' AS \"{1}\"", question.when.name(), question.column);
    }
    columns += &format!(", {IN_PROGRESS} AS in_progress, p.failed_checks");
    for (name, expression) in EXTRAS {
        if !design.questions.iter().any(|question| question.column.eq_ignore_ascii_case(name)) {
            columns += &format!(", {expression} AS {name}");
        }
    }
    Ok(db.execute_batch(&format!(
        "CREATE VIEW log AS
         SELECT s.id AS session, p.code AS user, s.strategy, c.cycle, c.shown AS time, c.item, c.action, c.critique,
                c.offered, s.target, s.phase, s.position, c.answered{columns}
         FROM sessions s JOIN participants p ON p.id = s.participant
         LEFT JOIN answers at_start ON (at_start.participant, at_start.occasion, at_start.position) = (p.id, 'start', 0)
         LEFT JOIN answers at_task ON (at_task.participant, at_task.occasion, at_task.position) = (p.id, 'task', s.position)
         LEFT JOIN answers at_block ON (at_block.participant, at_block.occasion, at_block.position) = (p.id, 'block', s.block_end)
         LEFT JOIN answers at_end ON (at_end.participant, at_end.occasion, at_end.position) = (p.id, 'end', p.training + p.tasks)
         JOIN cycles c ON c.session = s.id
         ORDER BY s.id, c.cycle"
    ))?)
}
