//! The database. One thread writes, and commits all the changes that are waiting with one flush to disk;
//! nobody is told of a change before that.

pub(crate) mod records;
mod schema;

use std::path::Path;
use std::sync::{Mutex, mpsc};
use std::thread::JoinHandle;

use rusqlite::{Connection, OpenFlags, TransactionBehavior};
use tokio::sync::oneshot;

use crate::{Error, Result, Trial};

type Change = Box<dyn FnOnce(&Connection) -> Result<()> + Send>;
type Job = (Change, oneshot::Sender<Result<()>>);

pub(crate) struct Store {
    /// Tells this trial's cookie from another's on the same host.
    pub id: String,
    reader: Mutex<Connection>,
    jobs: mpsc::Sender<Job>,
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
        let (changes, waiting): (Vec<_>, Vec<_>) = [first].into_iter().chain(jobs.try_iter().take(1000)).unzip();
        let failed = |error: Error| waiting.iter().map(|_| Err(Error::NotSaved(error.to_string()))).collect();
        let results: Vec<Result<()>> = commit(&mut connection, changes).unwrap_or_else(failed);
        waiting.into_iter().zip(results).for_each(|(waiter, result)| _ = waiter.send(result));
    }
}

impl Store {
    /// The thread ends, and folds the write-ahead log into the file, when the store is dropped.
    pub fn open(path: &Path, trial: &Trial) -> Result<(Self, JoinHandle<()>)> {
        let (connection, id) = schema::open(path, trial)?;
        let reader = Mutex::new(Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?);
        let (jobs, queue) = mpsc::channel();
        Ok((Self { id, reader, jobs }, std::thread::spawn(move || write_until_closed(connection, &queue))))
    }

    pub fn read<T>(&self, query: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        query(&self.reader.lock().unwrap_or_else(|poisoned| poisoned.into_inner()))
    }

    /// Returns once the change is on disk.
    pub async fn write(&self, change: impl FnOnce(&Connection) -> Result<()> + Send + 'static) -> Result<()> {
        let (done, result) = oneshot::channel();
        _ = self.jobs.send((Box::new(change), done));
        result.await.map_err(|_| Error::NotSaved("the server is stopping".into()))?
    }
}
