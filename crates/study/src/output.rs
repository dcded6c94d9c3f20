//! Writes files whole or not at all, never over an input, and never over what critlab did not put in a report folder.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};
use std::sync::{RwLock, RwLockWriteGuard};

use critlab_tables::{Frame, MANIFEST, OutputFormat, Watch};
use tempfile::Builder;

use crate::{Error, Result};

/// Read-locked while temporary files exist.
static WRITING: RwLock<()> = RwLock::new(());

/// Waits until no output is half written, and keeps new output from starting. Hold it to exit after a cancel.
pub fn finish_writing() -> RwLockWriteGuard<'static, ()> {
    WRITING.write().unwrap_or_else(|poisoned| poisoned.into_inner())
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Guard {
    pub inputs: Vec<PathBuf>,
}

fn failed(path: &Path, watch: &Watch) -> impl Fn(io::Error) -> Error {
    move |error| {
        if watch.is_cancelled() {
            Error::Cancelled
        } else {
            Error::Output(format!("{} cannot be written: {error}", path.display()))
        }
    }
}

/// Temporary files are private; these get the permissions of any new file.
fn temporary(mode: u32) -> Builder<'static, 'static> {
    let mut builder = Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(mode));
    builder.prefix(".critlab-");
    builder
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Stops a long write when the job is cancelled.
struct Watched<'a, W>(W, &'a Watch);

impl<W: Write> Write for Watched<'_, W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.1.advance(0).map_err(io::Error::other)?;
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// What an earlier run wrote. A list that was edited cannot reach outside the folder.
fn listed(folder: &Path) -> BTreeSet<String> {
    let is_inside =
        |line: &&str| !line.is_empty() && Path::new(line).components().all(|part| matches!(part, Component::Normal(_)));
    let is_direct = |line: &&str| {
        Path::new(line).ancestors().skip(1).all(|part| part.as_os_str().is_empty() || !folder.join(part).is_symlink())
    };
    fs::read_to_string(folder.join(MANIFEST))
        .unwrap_or_default()
        .lines()
        .filter(is_inside)
        .filter(is_direct)
        .map(String::from)
        .collect()
}

impl Guard {
    fn check(&self, path: &Path) -> Result<()> {
        match path.is_file() && self.inputs.iter().any(|input| same_file::is_same_file(input, path).unwrap_or(false)) {
            true => Err(Error::Output(format!(
                "{} is an input, and critlab never writes over one; choose another place",
                path.display()
            ))),
            false => Ok(()),
        }
    }

    pub fn check_table(&self, path: &Path) -> Result<OutputFormat> {
        self.check(path)?;
        OutputFormat::of(path).map_err(|error| Error::Usage(error.to_string()))
    }

    /// `-` is standard output.
    pub fn write_table(&self, frame: &Frame, path: &Path, watch: &Watch) -> Result<()> {
        let format = self.check_table(path)?;
        watch.begin("Writing", 0);
        let is_stream = path.metadata().is_ok_and(|found| !found.is_file());
        let written = if path == Path::new("-") {
            frame.write(format, &mut Watched(io::stdout(), watch)).and_then(|()| io::stdout().flush())
        } else if is_stream {
            fs::File::create(path).and_then(|stream| frame.write(format, &mut Watched(stream, watch)))
        } else {
            let (_writing, real) = (WRITING.read(), path.canonicalize().unwrap_or(path.into()));
            fs::create_dir_all(folder_of(&real)).and_then(|()| temporary(0o666).tempfile_in(folder_of(&real))).and_then(
                |file| {
                    real.metadata().map_or(Ok(()), |old| file.as_file().set_permissions(old.permissions()))?;
                    frame.write(format, &mut Watched(file.as_file(), watch))?;
                    file.as_file().sync_all()?;
                    file.persist(&real).map(drop).map_err(|error| error.error)
                },
            )
        };
        written.or_else(|error| {
            if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(failed(path, watch)(error)) }
        })
    }

    /// Replaces the report in `folder`. All files are written aside first, so a failure leaves the old report whole.
    pub fn write_folder(&self, files: &[(String, Vec<u8>)], folder: &Path, watch: &Watch) -> Result<()> {
        let (old, new): (_, BTreeSet<String>) = (listed(folder), files.iter().map(|file| file.0.clone()).collect());
        old.union(&new).try_for_each(|name| self.check(&folder.join(name)))?;
        let is_foreign = |name: &&String| {
            let (path, parent) = (folder.join(name), folder.join(folder_of(Path::new(name))));
            let is_blocked = name.contains('/') && parent.symlink_metadata().is_ok_and(|found| !found.is_dir());
            is_blocked || path.symlink_metadata().is_ok_and(|found| !found.is_file() || !old.contains(*name))
        };
        if let Some(name) = new.iter().find(is_foreign) {
            let path = folder.join(name);
            return Err(Error::Output(format!(
                "{} is in the way, and critlab did not write it; move it, or choose another folder",
                path.display()
            )));
        }
        let (_writing, is_new) = (WRITING.read(), !folder.exists());
        let home = if is_new { folder_of(folder) } else { folder };
        let list = |names: &BTreeSet<String>| names.iter().map(|name| format!("{name}\n")).collect::<String>();
        let write = || {
            fs::create_dir_all(home)?;
            let stage = temporary(0o777).tempdir_in(home)?;
            for (name, bytes) in files {
                watch.advance(0).map_err(io::Error::other)?;
                fs::create_dir_all(folder_of(&stage.path().join(name)))?;
                fs::write(stage.path().join(name), bytes)?;
            }
            fs::write(stage.path().join(MANIFEST), list(&new))?;
            if is_new {
                return fs::rename(stage.path(), folder);
            }
            // Until the last step the list covers both reports, so that a rerun after a crash can still tidy up.
            fs::write(stage.path().join("both"), list(&(&old | &new)))?;
            new.iter().try_for_each(|name| fs::create_dir_all(folder_of(&folder.join(name))))?;
            fs::rename(stage.path().join("both"), folder.join(MANIFEST))?;
            new.iter().try_for_each(|name| fs::rename(stage.path().join(name), folder.join(name)))?;
            old.difference(&new)
                .map(|name| folder.join(name))
                .filter(|path| path.is_file())
                .try_for_each(fs::remove_file)?;
            fs::rename(stage.path().join(MANIFEST), folder.join(MANIFEST))
        };
        write().map_err(failed(folder, watch))
    }
}
