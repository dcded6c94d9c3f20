//! Creates a trial's database, or checks that an existing one is this trial's.

use std::path::Path;

use rusqlite::Connection;

use crate::gate::random_hex;
use crate::{Error, Result, Trial, fingerprint};

/// `crit` in ASCII.
const APPLICATION_ID: i64 = 0x6372_6974;
const FORMAT: i64 = 1;

fn create(connection: &mut Connection, trial: &Trial) -> Result<()> {
    let transaction = connection.transaction()?;
    transaction.execute_batch(include_str!("schema.sql"))?;
    // The design has checked that these names are plain.
    let answers: String =
        trial.design.questions.iter().map(|own| format!(", s.answers ->> '{0}' AS \"{0}\"", own.column)).collect();
    transaction.execute_batch(&format!(
        "CREATE VIEW log AS
         SELECT s.id AS session, p.code AS user, s.strategy, c.cycle, c.shown AS time, c.item, c.action, c.critique,
                c.offered, s.target, s.phase, s.position, c.answered{answers}
         FROM cycles c JOIN sessions s ON s.id = c.session JOIN participants p ON p.id = s.participant
         ORDER BY c.session, c.cycle;
         PRAGMA application_id = {APPLICATION_ID};
         PRAGMA user_version = {FORMAT};"
    ))?;
    let fingerprint = serde_json::to_string(&fingerprint::of(trial)).unwrap_or_default();
    transaction.execute("INSERT INTO settings VALUES ('id', ?), ('fingerprint', ?)", [random_hex(4)?, fingerprint])?;
    Ok(transaction.commit()?)
}

/// Returns a connection that writes durably, and the trial's id.
pub(super) fn open(path: &Path, trial: &Trial) -> Result<(Connection, String)> {
    let refuse = |cause: &str| Error::Refused(format!("{}: {cause}", path.display()));
    // An absolute path keeps names such as `:memory:` from meaning a database that is not a file.
    let mut connection =
        Connection::open(std::path::absolute(path)?).map_err(|error| refuse(&format!("cannot be opened: {error}")))?;
    let foreign =
        || refuse("this is not the database of a critlab trial, and is left as it is\n  Give --db a new file.");
    let is_empty = path.metadata().is_ok_and(|found| found.len() == 0);
    if is_empty {
        create(&mut connection, trial)?;
    }
    let pragma =
        |name: &str| connection.pragma_query_value(None, name, |row| row.get::<_, i64>(0)).map_err(|_| foreign());
    if pragma("application_id")? != APPLICATION_ID {
        return Err(foreign());
    } else if pragma("user_version")? != FORMAT {
        return Err(refuse("a later version of critlab made this database\n  Upgrade critlab."));
    }
    let setting = |name: &str| {
        connection.query_row("SELECT value FROM settings WHERE name = ?", [name], |row| row.get::<_, String>(0))
    };
    let stored = serde_json::from_str(&setting("fingerprint")?).map_err(|_| foreign())?;
    let differences = fingerprint::differences(&stored, &fingerprint::of(trial));
    if !differences.is_empty() {
        let listed: String = differences.iter().take(12).map(|difference| format!("\n  - {difference}")).collect();
        return Err(refuse(&format!(
            "this trial was started with other settings:{listed}\n  Restore them, or give --db a new file."
        )));
    }
    let id = setting("id")?;
    connection.execute_batch(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA foreign_keys = ON;",
    )?;
    Ok((connection, id))
}
