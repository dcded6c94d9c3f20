//! Reading a database without leaving anything beside it.
//!
//! SQLite's usual way makes `-wal` and `-shm` files even to read. In a read-only folder that fails, and elsewhere it
//! leaves files of the reader's that the trial's server may be unable to write.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use rusqlite::{Connection, OpenFlags};

use crate::{Error, Result};

/// The files in which SQLite keeps changes that are not yet, or not wholly, in the database.
const JOURNALS: [&str; 2] = ["-wal", "-journal"];

fn beside(path: &Path, ending: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(ending);
    name.into()
}

fn modified(path: &Path) -> Result<SystemTime> {
    Ok(path.metadata()?.modified()?)
}

/// With no locks, and no other file.
fn open_immutable(path: &Path) -> rusqlite::Result<Connection> {
    let escaped = percent_encode(path.as_os_str().as_encoded_bytes(), NON_ALPHANUMERIC);
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
    Connection::open_with_flags(format!("file:{escaped}?immutable=1"), flags)
}

/// Applying a journal takes writing, so it is done to a copy.
fn open_copy(path: &Path, folder: &Path) -> Result<Connection> {
    let copy = folder.join("copy.db");
    for ending in JOURNALS.into_iter().chain([""]).filter(|ending| beside(path, ending).exists()) {
        // Unlike `fs::copy`, this does not make the copy of a read-only file read-only.
        std::io::copy(
            &mut std::fs::File::open(beside(path, ending))?,
            &mut std::fs::File::create(beside(&copy, ending))?,
        )?;
    }
    Connection::open(copy).map_err(Error::unreadable)
}

/// Runs `query` on the database as it stands at one moment, whether its server is running, has stopped or was killed.
pub fn read_snapshot<T>(path: &Path, query: impl Fn(&Connection) -> T) -> Result<T> {
    let path = path.canonicalize()?;
    let in_one_moment = |mut connection: Connection| {
        let moment = connection.transaction().map_err(Error::unreadable)?;
        Ok(query(&moment))
    };
    loop {
        if beside(&path, "-wal").exists() && beside(&path, "-shm").exists() {
            let shared = Connection::open_with_flags(&path, OpenFlags::SQLITE_OPEN_READ_ONLY);
            return in_one_moment(shared.map_err(Error::unreadable)?);
        }
        let before = modified(&path)?;
        let result = if JOURNALS.iter().any(|ending| beside(&path, ending).exists()) {
            let folder = tempfile::tempdir()?;
            in_one_moment(open_copy(&path, folder.path())?)
        } else {
            in_one_moment(open_immutable(&path).map_err(Error::unreadable)?)
        };
        // No lock kept a writer from starting meanwhile.
        if modified(&path)? == before {
            return result;
        }
    }
}
