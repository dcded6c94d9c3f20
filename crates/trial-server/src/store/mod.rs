//! The database. One thread writes, and commits all the changes that are waiting with one flush to disk;
//! nobody is told of a change before that.
//!
//! Each change holds only if the state is still the one that the participant saw, so a repeated or stale request
//! changes nothing.

pub(crate) mod answers;
mod erase;
mod log_view;
mod migration;
pub(crate) mod participants;
mod roster;
mod schema;
pub(crate) mod sessions;
mod settings;

use std::path::Path;
use std::sync::{Mutex, PoisonError, mpsc};
use std::thread::JoinHandle;

use chrono::{DateTime, SecondsFormat, Utc};
use rusqlite::{Connection, OpenFlags, TransactionBehavior};
use tokio::sync::oneshot;

use crate::{Error, Result, Trial};

pub use erase::erase;
pub use roster::{Roster, RosterEntry, Status, roster};
pub use settings::Archive;

const MOST_CHANGES_A_COMMIT: usize = 1000;

type Change = Box<dyn FnOnce(&Connection) -> Result<()> + Send>;

struct Job {
    change: Change,
    outcome: oneshot::Sender<Result<()>>,
}

pub(crate) struct Store {
    /// Tells this trial's cookie from another's on the same host.
    pub id: String,
    reader: Mutex<Connection>,
    jobs: mpsc::Sender<Job>,
}

/// Times are stored in one form, so that they sort as text.
fn timestamp(time: DateTime<Utc>) -> String {
    time.to_rfc3339_opts(SecondsFormat::Millis, true)
}

pub(crate) fn now() -> String {
    timestamp(Utc::now())
}

/// An unfinished participant is active if they have been seen since this time.
fn active_since(active_minutes: f64) -> String {
    timestamp(Utc::now() - chrono::Duration::milliseconds((active_minutes * 60_000.0) as i64))
}

fn commit(connection: &mut Connection, changes: Vec<Change>) -> Result<Vec<Result<()>>> {
    let mut transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let mut results = Vec::new();
    for change in changes {
        let savepoint = transaction.savepoint()?;
        match change(&savepoint).and_then(|()| Ok(savepoint.commit()?)) {
            // SQLite ends the whole transaction on some errors, such as a full disk.
            Err(error) if transaction.is_autocommit() => return Err(error),
            result => results.push(result),
        }
    }
    transaction.commit()?;
    Ok(results)
}

fn write_until_closed(mut connection: Connection, jobs: &mpsc::Receiver<Job>) {
    while let Ok(first) = jobs.recv() {
        let batch = [first].into_iter().chain(jobs.try_iter()).take(MOST_CHANGES_A_COMMIT);
        let (changes, outcomes): (Vec<_>, Vec<_>) = batch.map(|job| (job.change, job.outcome)).unzip();
        let results = commit(&mut connection, changes)
            .unwrap_or_else(|error| outcomes.iter().map(|_| Err(Error::NotSaved(error.to_string()))).collect());
        for (outcome, result) in outcomes.into_iter().zip(results) {
            outcome.send(result).ok();
        }
    }
    // Without a write-ahead log, any SQLite tool can read the file from a read-only folder.
    // This fails, and nothing is lost, if someone is reading it just now.
    connection.busy_timeout(std::time::Duration::ZERO).ok();
    connection.pragma_update(None, "journal_mode", "DELETE").ok();
}

impl Store {
    /// The thread ends, and folds the write-ahead log into the file, when the store is dropped.
    pub fn open(path: &Path, trial: &Trial, archive: &Archive) -> Result<(Self, JoinHandle<()>)> {
        let connection = schema::open(path, trial, archive)?;
        let id = settings::get(&connection, "id")?.unwrap_or_default();
        let reader = Connection::open_with_flags(std::path::absolute(path)?, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
        // The first read opens the log's files, which must not wait until connections have used up the system's limit.
        participants::highest_id(&reader)?;
        let (jobs, queue) = mpsc::channel();
        let writer = std::thread::spawn(move || write_until_closed(connection, &queue));
        Ok((Self { id, reader: Mutex::new(reader), jobs }, writer))
    }

    /// All that `query` reads is of one moment.
    pub fn read<T>(&self, query: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        let mut reader = self.reader.lock().unwrap_or_else(PoisonError::into_inner);
        let moment = reader.transaction()?;
        query(&moment)
    }

    /// Returns once the change is on disk.
    pub async fn write<T: Send + 'static>(
        &self,
        change: impl FnOnce(&Connection) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (value_sender, mut value) = oneshot::channel();
        let (outcome_sender, outcome) = oneshot::channel();
        let change = move |db: &Connection| {
            value_sender.send(change(db)?).ok();
            Ok(())
        };
        self.jobs.send(Job { change: Box::new(change), outcome: outcome_sender }).ok();
        let stopped = || Error::NotSaved("the database's writer has stopped".into());
        outcome.await.map_err(|_| stopped())??;
        value.try_recv().map_err(|_| stopped())
    }
}
