use std::path::Path;

use critlab_analysis::words::counted;
use critlab_logs::Intake;
use critlab_logs::export::log_frame;
use critlab_tables::Watch;

use crate::{Result, Study};

impl Study {
    /// Writes a clean log, and returns lines that say what it holds and what was left out.
    pub fn convert(&self, out: &Path, watch: &Watch) -> Result<Vec<String>> {
        self.check_log_path(out)?;
        let log = self.open_log(self.plain_log_options()?, watch)?.clean(None, false, watch)?;
        // Training sessions alone are still a log to write.
        let judge = if log.sessions.is_empty() { Intake::judge } else { Intake::judge_faults };
        judge(&log.intake, self.settings.reading.skip_invalid)?;
        self.guard().write_table(&log_frame(&log, &self.settings.reading.syntax()), out, watch)?;
        let cycles: usize = log.sessions.iter().map(|session| log.cycles(session).len()).sum();
        let warnings = log
            .intake
            .warnings(true)
            .into_iter()
            .filter(|warning| !["training", "no-users", "simulated"].contains(&warning.code));
        let written = format!("Wrote {} in {}.", counted(cycles, "cycle"), counted(log.sessions.len(), "session"));
        Ok(warnings.map(|warning| warning.to_string()).chain([written]).collect())
    }
}
