//! A trial's SQLite database: its view `log`, and the catalogue and settings that it holds.

mod snapshot;
mod stored;

use rusqlite::Connection;
use rusqlite::types::ValueRef;

use crate::rows::Pages;
use crate::{Problem, Result, Source};

pub use snapshot::read_snapshot;
pub use stored::{StoredStudy, storable, stored_study};

/// `crit` in ASCII.
const APPLICATION_ID: i64 = 0x6372_6974;
const LATEST_FORMAT: i64 = 2;

/// Format 1 has no column `in_progress`. There a session is so if its last cycle has been open for under 30 minutes.
const LOG_OF_FORMAT_1: &str = "
    SELECT *, CASE WHEN session IN (
        SELECT session FROM cycles WHERE action IS NULL AND abs(julianday('now') - julianday(shown)) * 1440 < 30
    ) THEN 'true' ELSE 'false' END AS in_progress
    FROM log ORDER BY session, cycle";

/// `None` for a database that is not a critlab trial's.
fn trial_format(db: &Connection) -> rusqlite::Result<Option<i64>> {
    let pragma = |name| db.pragma_query_value(None, name, |row| row.get::<_, i64>(0));
    if pragma("application_id")? == APPLICATION_ID { pragma("user_version").map(Some) } else { Ok(None) }
}

fn read_log(db: &Connection) -> rusqlite::Result<(Vec<String>, Pages)> {
    let mut statement = db.prepare(if trial_format(db)? == Some(1) { LOG_OF_FORMAT_1 } else { "SELECT * FROM log" })?;
    let names: Vec<String> = statement.column_names().map(String::from).collect();
    let mut pages = Pages::default();
    let mut rows = statement.query([])?;
    let mut line = 0;
    while let Some(row) = rows.next()? {
        let page = pages.current(names.len());
        for column in 0..names.len() {
            match row.get_ref(column)? {
                ValueRef::Null => {}
                ValueRef::Integer(number) => page.set(column, number.to_string().as_bytes()),
                ValueRef::Real(number) => page.set(column, number.to_string().as_bytes()),
                ValueRef::Text(text) | ValueRef::Blob(text) => {
                    page.set(column, String::from_utf8_lossy(text).as_bytes())
                }
            }
        }
        line += 1;
        page.end_row(line);
    }
    Ok((names, pages.finish()))
}

/// The columns and rows of the table or view `log`.
pub(crate) fn read(source: &Source) -> Result<(Vec<String>, Pages)> {
    let Some(path) = source.file() else {
        return Err(Problem::new("a database must be read from its own file").remedy("Give its path.").into());
    };
    read_snapshot(path, read_log)?
        .map_err(|error| Problem::new(format!("the database's table or view `log` cannot be read: {error}")).into())
}
