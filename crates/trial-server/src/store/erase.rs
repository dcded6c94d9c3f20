//! Erasing a participant who withdraws. The server may be running meanwhile.

use std::path::Path;

use rusqlite::config::DbConfig;
use rusqlite::{Connection, OpenFlags, TransactionBehavior};

use super::schema;
use crate::{Error, Result};

const THEIR_IDS: &str = "(SELECT id FROM participants WHERE code = ?)";

/// Returns the number of records that had the code.
fn delete_rows(connection: &mut Connection, code: &str) -> Result<usize> {
    let db = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let tables: &[&str] =
        if schema::format_of(&db)? == 1 { &["sessions"] } else { &["sessions", "answers", "failures"] };
    db.execute(
        &format!("DELETE FROM cycles WHERE session IN (SELECT id FROM sessions WHERE participant IN {THEIR_IDS})"),
        [code],
    )?;
    for table in tables {
        db.execute(&format!("DELETE FROM {table} WHERE participant IN {THEIR_IDS}"), [code])?;
    }
    let records = db.execute("DELETE FROM participants WHERE code = ?", [code])?;
    db.commit()?;
    Ok(records)
}

/// Older copies of a row linger in the file's free space and in the write-ahead log. This rewrites the one and
/// empties the other.
fn scrub(db: &Connection) -> Result<()> {
    db.execute_batch("VACUUM")?;
    let is_blocked: bool = db.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get(0))?;
    if is_blocked {
        return Err(Error::Refused("another program keeps reading the database".into()));
    }
    Ok(())
}

/// Erases all that is stored under a code, in either format, and returns the number of records that had it.
/// The file is scrubbed even if there were none, so that running it again finishes what was interrupted.
pub fn erase(path: &Path, code: &str) -> Result<usize> {
    let path = path.canonicalize()?;
    let has_log = path.with_file_name(format!("{}-wal", path.file_name().unwrap_or_default().display())).exists();
    let mut connection = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
    // Never remove a log that a server may be writing. A server in Python loses its lock on the file, and so looks
    // gone, as soon as anything else in that process opens and closes the file.
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, has_log)?;
    connection.busy_timeout(schema::BUSY_TIMEOUT)?;
    schema::format_of(&connection)?;
    connection.execute_batch("PRAGMA secure_delete = ON; PRAGMA synchronous = FULL; PRAGMA temp_store = MEMORY;")?;
    let records = delete_rows(&mut connection, code)?;
    scrub(&connection).map_err(|error| {
        Error::Refused(format!("the rows are deleted, but traces may remain: {error}\n  Run the command again."))
    })?;
    Ok(records)
}
