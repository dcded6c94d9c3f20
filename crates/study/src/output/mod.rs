//! Writes files whole or not at all, never over an input, and never over what critlab did not put in a report folder.

mod file;
mod folder;
mod staging;

use std::io;
use std::path::{Path, PathBuf};

use critlab_tables::{OutputFormat, Source, Watch};
use same_file::Handle;

use crate::{Error, Result};
pub use staging::finish_writing;

/// What no output may replace. All output goes through its methods.
#[derive(Clone, Default)]
pub(crate) struct Guard {
    inputs: Vec<PathBuf>,
    pipes: Vec<Source>,
}

impl Guard {
    pub fn new<'s>(sources: impl Iterator<Item = &'s Source>, config: Option<PathBuf>) -> Self {
        let (pipes, others): (Vec<Source>, Vec<Source>) = sources.cloned().partition(Source::is_pipe);
        Self { inputs: others.iter().filter_map(Source::file).map(PathBuf::from).chain(config).collect(), pipes }
    }

    /// Refuses a table that could not be written, and says which format its name asks for.
    pub fn check_table(&self, path: &Path) -> Result<OutputFormat> {
        self.check(path)?;
        OutputFormat::of(path).map_err(|error| Error::Usage(error.to_string()))
    }

    fn check(&self, path: &Path) -> Result<()> {
        if !self.is_input(path) {
            return Ok(());
        }
        let name = if is_standard_output(path) { "standard output".into() } else { path.display().to_string() };
        Err(Error::Output(format!("{name} is an input, and critlab never writes over one; choose another place")))
    }

    fn is_input(&self, path: &Path) -> bool {
        // Opening a named pipe would wait for its other end.
        let output = match path {
            _ if is_standard_output(path) => Handle::stdout(),
            _ if path.is_file() => Handle::from_path(path),
            _ => return false,
        };
        let Some(output) = output.ok().filter(|handle| handle.as_file().metadata().is_ok_and(|file| file.is_file()))
        else {
            return false;
        };
        let mut inputs = self.inputs.iter().map(Handle::from_path).chain([Handle::stdin()]).flatten();
        inputs.any(|input| input == output) || self.pipes.iter().any(|pipe| pipe.was_piped_from(path))
    }
}

fn is_standard_output(path: &Path) -> bool {
    path == Path::new("-")
}

fn write_failed(path: &Path, error: io::Error, watch: &Watch) -> Error {
    if watch.is_cancelled() {
        Error::Cancelled
    } else {
        Error::Output(format!("{} cannot be written: {error}", path.display()))
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
