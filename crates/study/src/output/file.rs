//! One file, or standard output.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use critlab_tables::{OutputFormat, Watch};

use super::staging::{LockedFolder, begin_writing};
use super::{Guard, folder_of, is_standard_output, write_failed};
use crate::Result;

impl Guard {
    /// Lets `write` write a table bit by bit, in the format that its name asks for. `-` is standard output.
    pub fn write_table_with(
        &self,
        path: &Path,
        watch: &Watch,
        write: impl FnOnce(OutputFormat, &mut (dyn Write + Send)) -> io::Result<()>,
    ) -> Result<()> {
        let format = self.check_table(path)?;
        write_to(path, watch, |out| write(format, out))
    }

    pub fn write_file(&self, bytes: &[u8], path: &Path, watch: &Watch) -> Result<()> {
        self.check(path)?;
        write_to(path, watch, |out| out.write_all(bytes))
    }
}

fn write_to(path: &Path, watch: &Watch, write: impl FnOnce(&mut (dyn Write + Send)) -> io::Result<()>) -> Result<()> {
    let is_stream = path.metadata().is_ok_and(|found| !found.is_file());
    let written = if is_standard_output(path) {
        write(&mut Cancellable { out: io::stdout(), watch }).and_then(|()| io::stdout().flush())
    } else if is_stream {
        File::create(path).and_then(|out| write(&mut Cancellable { out, watch }))
    } else {
        replace(path, |out| write(&mut Cancellable { out, watch }))
    };
    match written {
        // A reader that has gone, as with `| head`, is no error.
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(write_failed(path, error, watch)),
        _ => Ok(()),
    }
}

fn replace(path: &Path, write: impl FnOnce(&File) -> io::Result<()>) -> io::Result<()> {
    let _writing = begin_writing();
    let real_path = path.canonicalize().unwrap_or(path.into());
    let file = LockedFolder::enter(folder_of(&real_path))?.temporary_file()?;
    if let Ok(old) = real_path.metadata() {
        file.as_file().set_permissions(old.permissions())?;
    }
    write(file.as_file())?;
    file.as_file().sync_all()?;
    file.persist(&real_path)?;
    Ok(())
}

/// Stops a long write when the job is cancelled.
struct Cancellable<'a, W> {
    out: W,
    watch: &'a Watch,
}

impl<W: Write> Write for Cancellable<'_, W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.watch.advance(0).map_err(io::Error::other)?;
        self.out.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
