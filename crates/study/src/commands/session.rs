use critlab_logs::export::Listing;
use critlab_tables::Watch;

use crate::{Answer, Result, Study};

#[derive(serde::Serialize)]
struct Document {
    format: u32,
    #[serde(flatten)]
    listing: Listing,
}

impl Study {
    /// The session with this id or pseudonym, cycle by cycle.
    pub fn session(&self, id: &str, watch: &Watch) -> Result<Answer> {
        let log = self.open_log(self.plain_log_options()?, watch)?.cells(watch)?;
        log.ingest.judge(self.settings.reading.skip_invalid)?;
        let listing = Listing::new(&log, log.find(id)?);
        let summary = critlab_report::listing::summary(&listing);
        Ok(Answer::new(&Document { format: critlab_analysis::FORMAT, listing }, summary))
    }
}
