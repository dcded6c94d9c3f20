//! `init`: writes a proposal for reading a log as a file of settings, and shows what it gives.

mod settings_file;
mod summary;

use std::io::Write;
use std::path::{Path, PathBuf};

use critlab_logs::propose::Proposal;
use critlab_recommender_core::Catalogue;
use critlab_report::Summary;
use critlab_tables::catalogue::{BadCells, CatalogueOptions, read_catalogue};
use critlab_tables::{ReadOptions, Watch};

use crate::config::FILE_NAME;
use crate::{Error, Input, Request, Result, Study};

/// A catalogue, read as well as it can be.
struct TriedCatalogue {
    catalogue: Catalogue,
    notes: Vec<String>,
    /// It can be read only with its bad cells as missing.
    has_bad_cells: bool,
}

fn already_there(out: &Path) -> Error {
    Error::Output(format!(
        "{} exists, and init never overwrites a file. Remove it, name another with --out FILE, or print the \
         settings with --out -",
        out.display()
    ))
}

fn write_new(text: &str, out: &Path) -> Result<()> {
    let failed = |error: std::io::Error| match error.kind() {
        std::io::ErrorKind::AlreadyExists => already_there(out),
        _ => Error::Output(format!("{} cannot be written: {error}", out.display())),
    };
    let mut file = std::fs::File::create_new(out).map_err(failed)?;
    file.write_all(text.as_bytes()).map_err(|error| {
        // Half a file of settings would read the log in another way.
        std::fs::remove_file(out).ok();
        failed(error)
    })
}

/// The command that analyses the log with the settings in `out`.
fn next_command(logs: &[PathBuf], out: &Path) -> String {
    let request = Request { logs: logs.iter().cloned().map(Input::Path).collect(), ..Request::default() };
    let is_found = request.find_config().is_some_and(|found| same_file::is_same_file(found, out).unwrap_or(false));
    let word = |path: &Path| critlab_logs::shell_word(&path.to_string_lossy());
    let logs =
        if logs.len() > 3 { "LOG...".into() } else { logs.iter().map(|log| word(log)).collect::<Vec<_>>().join(" ") };
    format!("critlab analyse {logs}{}", if is_found { String::new() } else { format!(" --config {}", word(out)) })
}

impl Study {
    /// `logs` are the paths as they were typed, and `out` is a new file or `-`.
    pub fn init(&self, logs: &[PathBuf], out: &Path, watch: &Watch) -> Result<Summary> {
        let is_printed = out == Path::new("-");
        if self.logs.is_empty() {
            return Err(Error::Usage("no log was given".into()));
        } else if !is_printed && out.symlink_metadata().is_ok() {
            return Err(already_there(out));
        }
        let catalogue = self.try_catalogue(watch)?;
        let cases = catalogue.as_ref().map(|tried| &tried.catalogue);
        let (proposal, preview) = Proposal::of_log(&self.logs, &self.log_options()?, cases, watch)?;

        let has_bad_cells = catalogue.as_ref().is_some_and(|tried| tried.has_bad_cells);
        let folder = if is_printed { Path::new(FILE_NAME) } else { out }.parent().unwrap_or(Path::new(""));
        let lines = settings_file::lines(&self.given, &proposal, has_bad_cells, folder);
        let text = settings_file::text(&lines, &proposal.doubts);
        let mut summary = summary::describe(&preview, &lines, &proposal.doubts, catalogue.as_ref());
        if is_printed {
            self.guard().write_file(text.as_bytes(), out, watch)?;
        } else {
            write_new(&text, out)?;
            summary.gap();
            summary.text(format!("Wrote {}. Correct it where it is wrong, then run:", out.display()));
            summary.text(next_command(logs, out));
        }
        Ok(summary)
    }

    fn try_catalogue(&self, watch: &Watch) -> Result<Option<TriedCatalogue>> {
        let Some(source) = &self.catalogue else { return Ok(None) };
        let as_given = self.read_catalogue(watch);
        let has_bad_cells = as_given.is_err();
        let (catalogue, reading) = as_given.or_else(|error| {
            let options = self.settings.catalogue.options(ReadOptions::default(), self.settings.reading.decimal);
            read_catalogue(source, &CatalogueOptions { bad_cells: BadCells::Missing, ..options }, watch).or(Err(error))
        })?;
        Ok(Some(TriedCatalogue { catalogue, notes: reading.notes, has_bad_cells }))
    }
}
