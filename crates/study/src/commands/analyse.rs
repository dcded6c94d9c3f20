use critlab_analysis::{AnalysisOptions, Column, Trial, analyse};
use critlab_report::Provenance;
use critlab_tables::Watch;

use crate::results::Content;
use crate::{Result, Results, Study};

impl Study {
    pub fn analyse(&self, watch: &Watch) -> Result<Results> {
        self.analysis_options()?;
        self.analyse_trial(self.read_trial(watch)?, watch)
    }

    pub(super) fn analysis_options(&self) -> Result<AnalysisOptions> {
        let (settings, log) = (&self.settings, self.log_options()?);
        let keyed = |names: &[String]| {
            let mut columns: Vec<Column> = Vec::new();
            for name in names {
                let key = log.attribute_key(name);
                if columns.iter().all(|known| known.key != key) {
                    columns.push(Column { name: name.trim().into(), key });
                }
            }
            columns
        };
        Ok(AnalysisOptions {
            population: settings.analysis.population(),
            confidence: settings.analysis.confidence()?,
            baseline: settings.analysis.baseline.clone(),
            metrics: keyed(&settings.analysis.metric),
            by: keyed(&settings.analysis.by),
            factors: settings.analysis.factors()?,
            decimal: settings.reading.decimal,
            keep_ids: settings.reading.keep_ids,
        })
    }

    pub(super) fn analyse_trial(&self, trial: Trial, watch: &Watch) -> Result<Results> {
        let options = self.analysis_options()?;
        let options = AnalysisOptions { decimal: options.decimal.or(trial.decimal), ..options };
        let mut provenance = self.provenance(None)?;
        provenance.add_log(&trial.intake, options.keep_ids);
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
        self.settings.figures.arrange(&mut trial);
        let content = Content::Analysis {
            analysis: analyse(&trial, options)?.into(),
            trial: trial.into(),
            keep_ids: options.keep_ids,
        };
        Ok(self.results_of(content, provenance))
    }
}
