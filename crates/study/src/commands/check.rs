use critlab_analysis::{FORMAT, Trial};
use critlab_experiments::replay::Resolved;
use critlab_logs::Intake;
use critlab_logs::check::{CatalogueCheck, Check};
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

fn describe(intake: &Intake, check: &mut Check) -> Result<()> {
    (check.files, check.roles, check.accounting) =
        (intake.files.clone(), intake.roles.clone(), Some(intake.accounting.clone()));
    check.warnings.extend(intake.warnings(true).into_iter().filter(|warning| warning.code != "skipped-invalid"));
    check.problems.extend(intake.faults());
    Ok(intake.judge_shape()?)
}

impl Study {
    pub fn check(&self, watch: &Watch) -> Result<Answer> {
        if self.logs.is_empty() && self.catalogue.is_none() {
            return Err(Error::Usage("give a log, a catalogue with --catalogue, or both".into()));
        }
        let (mut check, mut catalogue) =
            (Check { format: FORMAT, passed_over: self.passed_over.clone(), ..Check::default() }, None);
        if self.catalogue.is_some()
            && let Some((found, reading)) = noted(self.read_catalogue(watch), &mut check)?
        {
            check.catalogue = Some(CatalogueCheck::new(&found, reading));
            noted(recommenders(&found, self.settings.strategies.chosen_strategies(true)?, None).map(drop), &mut check)?;
            catalogue = Some(found);
        }
        if !self.logs.is_empty() {
            noted(self.check_log(catalogue.as_ref(), &mut check, watch), &mut check)?;
        }
        Ok(Answer {
            is_faulty: !check.problems.is_empty(),
            ..Answer::new(&check, critlab_report::check::summary(&check))
        })
    }

    fn check_log(&self, catalogue: Option<&Catalogue>, check: &mut Check, watch: &Watch) -> Result<()> {
        let log = self.open_log(self.log_options()?, watch)?;
        check.files = log.readings();
        let Some(catalogue) = catalogue else {
            let gathered = log.gather(None, watch)?;
            describe(&gathered.intake, check)?;
            return Ok(Trial::new(gathered, true).map(drop)?);
        };
        let log = log.clean(None, true, watch)?;
        describe(&log.intake, check)?;
        let resolved = Resolved::new(&log, catalogue, &self.settings.reading.syntax());
        check.problems.extend(resolved.mismatch().map_or_else(|| resolved.problems(), |problem| vec![problem]));
        Ok(())
    }
}
