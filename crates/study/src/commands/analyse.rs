use critlab_analysis::ingest::{Gathered, Role};
use critlab_analysis::{AnalysisOptions, Trial, analyse};
use critlab_report::Provenance;
use critlab_tables::Watch;
use critlab_tables::number::Decimal;

use crate::results::Content;
use crate::{Result, Results, Study};

impl Study {
    pub fn analyse(&self, watch: &Watch) -> Result<Results> {
        let options = self.analysis_options()?;
        let log = self.open_log(self.log_options()?, watch)?;
        let decimal = options.decimal.or(log.implied_decimal());
        self.analyse_gathered(log.gather(None, watch)?, decimal, watch)
    }

    pub(super) fn analysis_options(&self) -> Result<AnalysisOptions> {
        let (settings, log) = (&self.settings, self.log_options()?);
        let keyed = |names: &[String]| {
            let mut keyed: Vec<(String, String)> = Vec::new();
            for (name, key) in names.iter().map(|name| (name.trim().into(), log.attribute_key(name))) {
                keyed.extend(keyed.iter().all(|known| known.1 != key).then_some((name, key)));
            }
            keyed
        };
        Ok(AnalysisOptions {
            population: settings.population(),
            confidence: settings.confidence()?,
            baseline: settings.baseline.clone(),
            metrics: keyed(&settings.metric),
            by: keyed(&settings.by),
            factors: settings.factors()?,
            decimal: settings.decimal,
            keep_ids: settings.keep_ids,
        })
    }

    pub(super) fn analyse_gathered(
        &self,
        gathered: Gathered,
        decimal: Option<Decimal>,
        watch: &Watch,
    ) -> Result<Results> {
        gathered.intake.judge(self.settings.skip_invalid)?;
        let (options, mut provenance) =
            (AnalysisOptions { decimal, ..self.analysis_options()? }, self.provenance(None)?);
        provenance.add_log(&gathered.intake, options.keep_ids);
        let by = |role: Role| options.by.iter().position(|(_, key)| key == role.name());
        let mut trial = Trial::new(
            gathered,
            [Role::User, Role::Session, Role::Target, Role::Item].into_iter().any(|role| by(role).is_some()),
        )?;
        if by(Role::User).is_some() && !options.keep_ids {
            trial.number_users_in_names(options.by.iter().map(|(_, key)| key.as_str()));
        }
        self.results(trial, &options, provenance, watch)
    }

    pub(super) fn results(
        &self,
        trial: Trial,
        options: &AnalysisOptions,
        provenance: Provenance,
        watch: &Watch,
    ) -> Result<Results> {
        watch.begin("Computing", 0);
        watch.advance(0)?;
        let content = Content::Analysis {
            analysis: analyse(&trial, options)?.into(),
            trial: trial.into(),
            keep_ids: options.keep_ids,
        };
        Ok(Results { content, provenance, guard: self.guard(), log: None })
    }
}
