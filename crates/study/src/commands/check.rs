use critlab_analysis::FORMAT;
use critlab_experiments::replay::Resolved;
use critlab_logs::check::{CatalogueCheck, Check};
use critlab_logs::{IngestReport, LogOptions, Trial};
use critlab_recommender_core::Catalogue;
use critlab_tables::Watch;

use crate::strategies::recommenders;
use crate::{Answer, Error, Result, Study};

/// Makes a problem with the input part of the answer, so that the rest can still be checked.
fn noted<T>(result: Result<T>, check: &mut Check) -> Result<Option<T>> {
    match result {
        Err(Error::Input(critlab_tables::Error::Input(problem))) => {
            check.problems.push(problem);
            Ok(None)
        }
        other => other.map(Some),
    }
}

fn describe(ingest: &IngestReport, check: &mut Check) -> Result<()> {
    check.files = ingest.files.clone();
    check.roles = ingest.roles.clone();
    check.accounting = Some(ingest.accounting.clone());
    check.warnings.extend(ingest.warnings(true).into_iter().filter(|warning| warning.code != "skipped-invalid"));
    check.problems.extend(ingest.faults());
    Ok(ingest.judge_shape()?)
}

impl Study {
    pub fn check(&self, watch: &Watch) -> Result<Answer> {
        if self.logs.is_empty() && self.catalogue.is_none() {
            return Err(Error::Usage("give a log, a catalogue with --catalogue, or both".into()));
        }
        let mut check = Check { format: FORMAT, passed_over: self.passed_over.clone(), ..Check::default() };
        let catalogue = self.check_catalogue(&mut check, watch)?;
        if !self.logs.is_empty() {
            noted(self.check_log(catalogue.as_ref(), &mut check, watch), &mut check)?;
        }
        let summary = critlab_report::check::summary(&check);
        Ok(Answer { is_faulty: !check.problems.is_empty(), ..Answer::new(&check, summary) })
    }

    fn check_catalogue(&self, check: &mut Check, watch: &Watch) -> Result<Option<Catalogue>> {
        if self.catalogue.is_none() {
            return Ok(None);
        }
        let Some((catalogue, reading)) = noted(self.read_catalogue(watch), check)? else { return Ok(None) };
        check.catalogue = Some(CatalogueCheck::new(&catalogue, reading));
        let strategies = self.settings.strategies.chosen_strategies(true)?;
        noted(recommenders(&catalogue, strategies, None).map(drop), check)?;
        // A trial's database holds its catalogue, but not the pictures beside it.
        if self.catalogue.as_ref().is_some_and(|source| source.file().is_some()) {
            check.problems.extend(self.picture_problems(&catalogue));
        }
        Ok(Some(catalogue))
    }

    fn check_log(&self, catalogue: Option<&Catalogue>, check: &mut Check, watch: &Watch) -> Result<()> {
        // Faults are listed, so they need not stop the rest.
        let log = self.open_log(LogOptions { skip_invalid: true, ..self.log_options()? }, watch)?;
        check.files = log.readings();
        check.passed_over.extend_from_slice(log.empty_files());
        let Some(catalogue) = catalogue else {
            let table = log.sessions(watch)?;
            describe(&table.ingest, check)?;
            if check.problems.is_empty() {
                Trial::new(table)?;
            }
            return Ok(());
        };
        let log = log.cycles(None, watch)?;
        describe(&log.ingest, check)?;
        let resolved = Resolved::new(&log, catalogue, &self.settings.reading.syntax());
        check.problems.extend(resolved.mismatch().map_or_else(|| resolved.problems(), |problem| vec![problem]));
        Ok(())
    }
}
