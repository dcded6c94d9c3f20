use critlab_analysis::{AnalysisOptions, Trial, analyse};
use critlab_report::Provenance;
use critlab_tables::Watch;

use crate::results::Content;
use crate::settings::columns::keyed;
use crate::{Result, Results, Study};

impl Study {
    pub fn analyse(&self, watch: &Watch) -> Result<Results> {
        self.analysis_options()?;
        self.analyse_trial(self.read_trial(watch)?, watch)
    }

    pub(super) fn analysis_options(&self) -> Result<AnalysisOptions> {
        let settings = &self.settings.analysis;
        let log = self.log_options()?;
        Ok(AnalysisOptions {
            population: settings.population(),
            confidence: settings.confidence()?,
            baseline: settings.baseline.clone(),
            columns: settings.column_options(&log)?,
            within: settings.within()?,
            by: keyed(&settings.by, &log),
            factors: settings.factors()?,
            keep_ids: self.settings.reading.keep_ids,
            ..AnalysisOptions::default()
        })
    }

    pub(super) fn analyse_trial(&self, trial: Trial, watch: &Watch) -> Result<Results> {
        let options = self.analysis_options()?;
        let mut provenance = self.provenance(None)?;
        provenance.add_log(&trial.ingest, options.keep_ids);
        self.results(trial, &options, provenance, watch)
    }

    pub(super) fn results(
        &self,
        mut trial: Trial,
        options: &AnalysisOptions,
        provenance: Provenance,
        watch: &Watch,
    ) -> Result<Results> {
        watch.begin("Computing", 0);
        watch.advance(0)?;
        let options = &AnalysisOptions { labels: self.settings.figures.arrange(&mut trial), ..options.clone() };
        let content = Content::Analysis {
            analysis: analyse(&trial, options)?.into(),
            trial: trial.into(),
            keep_ids: options.keep_ids,
        };
        Ok(self.results_of(content, provenance))
    }
}
