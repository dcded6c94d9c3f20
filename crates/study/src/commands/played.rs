//! What `simulate` and `replay` share: their errors, their `--limit`, and the `--log` that they write as they go.

use std::io;
use std::path::Path;

use critlab_analysis::{MAX_CYCLES, Warning};
use critlab_experiments::PlayedLog;
use critlab_tables::Watch;
use critlab_tables::catalogue::CatalogueReading;

use crate::error::require;
use crate::{Error, Result, Study};

impl From<critlab_experiments::Error> for Error {
    fn from(error: critlab_experiments::Error) -> Self {
        match error {
            critlab_experiments::Error::Tables(error) => error.into(),
            critlab_experiments::Error::Recommender(failure) => failure.into(),
        }
    }
}

/// What the reader of the results should know of how the catalogue was read.
pub(super) fn cautions(catalogue: &CatalogueReading) -> impl Iterator<Item = Warning> {
    catalogue.cautions.iter().map(|caution| Warning::new("catalogue", caution))
}

impl Study {
    pub(super) fn limit(&self) -> Result<Option<usize>> {
        let limit = self.settings.experiments.limit;
        require(limit.is_none_or(|limit| (2..=MAX_CYCLES).contains(&limit)), "limit", "from 2 to 10,000 cycles")?;
        Ok(limit)
    }

    /// Runs a job that writes its sessions to `path`, if there is one. The file appears only if the job succeeds.
    pub(super) fn writing_log<T>(
        &self,
        path: Option<&Path>,
        watch: &Watch,
        job: impl FnOnce(Option<&mut PlayedLog>) -> Result<T>,
    ) -> Result<T> {
        let Some(path) = path else { return job(None) };
        let mut outcome = None;
        let written = self.guard().write_table_with(path, watch, |format, out| {
            let mut log = PlayedLog::new(format, out)?;
            let result = job(Some(&mut log));
            if result.is_err() && !log.has_failed() {
                outcome = Some(result);
                return Err(io::Error::other("the job failed"));
            }
            outcome = result.ok().map(Ok);
            log.finish()
        });
        match outcome {
            Some(Err(error)) => Err(error),
            Some(Ok(value)) => written.map(|()| value),
            None => written.and(Err(Error::Cancelled)),
        }
    }
}
