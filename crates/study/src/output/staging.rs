//! Output is written aside under a temporary name, and then renamed. Locks keep two runs apart, and tell the
//! temporary files of a killed run from those of one that is still writing.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::Path;
use std::sync::{RwLock, RwLockReadGuard, RwLockWriteGuard};
use std::time::{Duration, Instant};

use tempfile::{Builder, NamedTempFile, TempDir};

const PREFIX: &str = ".critlab-partial-";

/// No run holds a folder this long, but the program that started this one may, as `flock FOLDER critlab` does.
const PATIENCE: Duration = Duration::from_secs(30);

/// Read-locked while temporary files exist.
static WRITING: RwLock<()> = RwLock::new(());

/// Waits until no output is half written, and keeps new output from starting. Hold it to exit after a cancel.
pub fn finish_writing() -> RwLockWriteGuard<'static, ()> {
    WRITING.write().unwrap_or_else(|poisoned| poisoned.into_inner())
}

/// Hold it for as long as a temporary file exists.
pub(super) fn begin_writing() -> RwLockReadGuard<'static, ()> {
    WRITING.read().unwrap_or_else(|poisoned| poisoned.into_inner())
}

/// A folder in which no other run starts or finishes any output, until this is dropped.
pub(super) struct LockedFolder<'a> {
    path: &'a Path,
    /// `None` if it could not be locked.
    _lock: Option<File>,
}

impl<'a> LockedFolder<'a> {
    /// Makes the folder if need be, waits for its lock, and clears what killed runs left in it.
    pub fn enter(path: &'a Path) -> io::Result<Self> {
        fs::create_dir_all(path)?;
        let lock = File::open(path).ok().filter(wait_for_lock);
        if lock.is_some() {
            clear_abandoned(path);
        }
        Ok(Self { path, _lock: lock })
    }

    /// A file that may outlive the folder's lock, since it has its own.
    pub fn temporary_file(&self) -> io::Result<NamedTempFile> {
        let file = temporary(0o666).tempfile_in(self.path)?;
        // Where locks do not work, nothing is cleared either.
        file.as_file().lock().ok();
        Ok(file)
    }

    /// A folder that must be gone before the lock is.
    pub fn temporary_folder(&self) -> io::Result<TempDir> {
        temporary(0o777).tempdir_in(self.path)
    }
}

/// Returns whether the lock was had.
fn wait_for_lock(folder: &File) -> bool {
    let start = Instant::now();
    loop {
        match folder.try_lock() {
            Err(TryLockError::WouldBlock) if start.elapsed() < PATIENCE => {
                std::thread::sleep(Duration::from_millis(10))
            }
            outcome => return outcome.is_ok(),
        }
    }
}

/// A process's locks end with it, so a temporary file that can be locked has no writer. One that cannot be removed,
/// being another user's, is left.
fn clear_abandoned(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let (path, Ok(kind)) = (entry.path(), entry.file_type()) else { continue };
        if !entry.file_name().to_string_lossy().starts_with(PREFIX) {
            continue;
        } else if kind.is_dir() {
            fs::remove_dir_all(path).ok();
        } else if kind.is_file() && File::open(&path).is_ok_and(|file| file.try_lock().is_ok()) {
            fs::remove_file(path).ok();
        }
    }
}

/// Temporary files are private by default; these get the permissions of any new file.
fn temporary(mode: u32) -> Builder<'static, 'static> {
    let mut builder = Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(mode));
    builder.prefix(PREFIX);
    builder
}
