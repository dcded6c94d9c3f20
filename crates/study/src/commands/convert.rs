use std::path::Path;

use critlab_logs::export::LogExport;
use critlab_logs::words::counted;
use critlab_tables::{Frame, TableWriter, Watch};
use rayon::prelude::*;

use crate::{Result, Study};

/// These say nothing of what was written.
const UNTOLD_WARNINGS: [&str; 3] = ["training", "no-users", "simulated"];

impl Study {
    /// Writes a clean log, and returns lines that say what it holds and what was left out.
    pub fn convert(&self, out: &Path, watch: &Watch) -> Result<Vec<String>> {
        let format = self.guard().check_table(out)?;
        let log = self.open_log(self.plain_log_options()?, watch)?.cells(watch)?;
        let skip_invalid = self.settings.reading.skip_invalid;
        if log.sessions.is_empty() {
            log.ingest.judge(skip_invalid)?;
        }
        // Training sessions alone are still a log to write.
        log.ingest.judge_faults(skip_invalid)?;

        let export = LogExport::new(&log, format.implies_point())?;
        watch.begin("Writing", 0);
        self.guard().write_table_with(out, watch, |format, out| {
            let mut writer = TableWriter::new(format, out)?;
            for batches in export.batches().chunks(rayon::current_num_threads()) {
                let frames: Vec<Frame> = batches.par_iter().map(|sessions| export.frame(sessions)).collect();
                for frame in &frames {
                    writer.write(frame)?;
                }
            }
            writer.finish()
        })?;

        let cycles: usize = log.sessions.iter().map(|session| log.cycles(session).len()).sum();
        let warnings = log.ingest.warnings(true).into_iter().filter(|warning| !UNTOLD_WARNINGS.contains(&warning.code));
        let written = format!("Wrote {} in {}.", counted(cycles, "cycle"), counted(log.sessions.len(), "session"));
        Ok(warnings.map(|warning| warning.to_string()).chain([written]).collect())
    }
}
