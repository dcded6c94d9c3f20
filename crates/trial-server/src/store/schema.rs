//! Creates a trial's database, or checks that an existing one is this trial's.

use std::path::Path;
use std::time::Duration;

use rusqlite::{Connection, ErrorCode, TransactionBehavior};

use super::{Archive, log_view, migration, settings};
use crate::participant::Plan;
use crate::{Error, Result, Trial, fingerprint, secrets};

/// `crit` in ASCII.
const APPLICATION_ID: i64 = 0x6372_6974;
pub(super) const FORMAT: i64 = 2;
/// How long to wait for another program's write, such as the erasing of a participant.
pub(super) const BUSY_TIMEOUT: Duration = Duration::from_secs(30);

/// The format of a trial's database. Any other file is refused.
pub(super) fn format_of(db: &Connection) -> Result<i64> {
    let pragma = |name| match db.pragma_query_value(None, name, |row| row.get::<_, i64>(0)) {
        Err(error) if error.sqlite_error_code() == Some(ErrorCode::NotADatabase) => Ok(0),
        other => other,
    };
    if pragma("application_id")? != APPLICATION_ID {
        return Err(Error::Refused("this is not the database of a critlab trial, and is left as it is".into()));
    }
    match pragma("user_version")? {
        format @ 1..=FORMAT => Ok(format),
        _ => Err(Error::Refused("a later version of critlab made this database\n  Upgrade critlab.".into())),
    }
}

pub(super) fn create_tables(db: &Connection) -> Result<()> {
    db.execute_batch(include_str!("schema.sql"))?;
    db.pragma_update(None, "application_id", APPLICATION_ID)?;
    Ok(db.pragma_update(None, "user_version", FORMAT)?)
}

fn check_same_trial(db: &Connection, trial: &Trial) -> Result<()> {
    let differences = fingerprint::differences(&settings::fingerprint(db)?, &fingerprint::of(trial));
    if differences.is_empty() {
        return Ok(());
    }
    let listed: String = differences.iter().take(12).map(|difference| format!("\n  - {difference}")).collect();
    Err(Error::Refused(format!(
        "this trial was started with other settings:{listed}\n  Restore them, or give --db a new file."
    )))
}

/// All in one transaction, so that a refusal, a crash or a full disk leaves the file as it was.
fn prepare(connection: &mut Connection, is_new: bool, trial: &Trial, archive: &Archive) -> Result<()> {
    let format = if is_new { None } else { Some(format_of(connection)?) };
    connection.execute_batch("PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA temp_store = MEMORY;")?;
    let db = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    if format.is_none() {
        create_tables(&db)?;
        settings::set(&db, "id", &secrets::random_hex(4)?)?;
    } else {
        check_same_trial(&db, trial)?;
    }
    if format == Some(1) {
        migration::from_format_1(&db, Plan::new(&trial.design, trial.strategies.len()))?;
    }
    if format != Some(FORMAT) {
        log_view::create(&db, &trial.design)?;
    }
    settings::save(&db, trial, archive)?;
    db.commit()?;
    Ok(connection.execute_batch("PRAGMA journal_mode = WAL; PRAGMA foreign_keys = ON;")?)
}

/// Returns a connection that writes durably.
pub(super) fn open(path: &Path, trial: &Trial, archive: &Archive) -> Result<Connection> {
    let refuse = |cause: String| Error::Refused(format!("{}: {cause}", path.display()));
    // An absolute path keeps names such as `:memory:` from meaning a database that is not a file.
    let mut connection =
        Connection::open(std::path::absolute(path)?).map_err(|error| refuse(format!("cannot be opened: {error}")))?;
    if connection.is_readonly(rusqlite::MAIN_DB)? {
        return Err(refuse("it is read-only, so nothing could be saved\n  Make it writable, or serve a copy.".into()));
    }
    connection.busy_timeout(BUSY_TIMEOUT)?;
    let is_new = path.metadata().is_ok_and(|found| found.len() == 0);
    prepare(&mut connection, is_new, trial, archive).map_err(|error| refuse(error.to_string()))?;
    Ok(connection)
}
