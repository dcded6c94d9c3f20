//! From a trial to its results: the statistics first, and then their wording.

use critlab_logs::{Role, Trial};
use critlab_tables::Result;

use crate::measures::{self, Context, Estimates, Measure};
use crate::stats::Confidence;
use crate::{Analysis, AnalysisOptions, Comparison, FORMAT, compare, factorial, findings, health, wording};

pub fn analyse(trial: &Trial, options: &AnalysisOptions) -> Result<Analysis> {
    let context = &Context::new(trial, options.population, options.confidence);
    let estimates = &Estimates::new(context, &measures::definitions(*context, options)?);
    let targets = trial.coded(Role::Target.name());
    let within_groups =
        || rayon::join(|| measures::describe_groups(context, estimates), || health::check(context, targets.as_ref()));
    let between_groups = || {
        rayon::join(
            || compare::compare(context, estimates, targets.as_ref(), options.baseline.as_deref()),
            || factorial::analyse(context, options, estimates),
        )
    };
    let ((strategies, concerns), (comparisons, factorial)) = rayon::join(within_groups, between_groups);
    let (time_comparisons, comparisons) =
        comparisons?.into_iter().partition(|comparison| comparison.metric == Measure::TIME);

    let mut warnings = wording::warnings::about_reading(context, options);
    warnings.extend(concerns.iter().map(wording::health::warning));
    if let Err(flaw) = &factorial {
        warnings.push(wording::warnings::no_factorial(flaw));
    }
    warnings.extend(wording::undefined::explain(&strategies));

    let mut grouped_by: Vec<String> = options.by.iter().map(|column| column.name.clone()).collect();
    if grouped_by.is_empty() {
        grouped_by.push(Role::Strategy.name().into());
    }
    let mut analysis = Analysis {
        format: FORMAT,
        population: context.population,
        focus: trial.intake.focus.clone(),
        confidence: options.confidence,
        simulated: trial.intake.is_simulated,
        grouped_by,
        users: trial.users,
        findings: Vec::new(),
        strategies,
        comparisons,
        time_comparisons,
        factorial: factorial.unwrap_or_default(),
        measures: estimates.measures(),
        accounting: trial.intake.accounting.clone(),
        skipped: trial.intake.skipped(options.keep_ids),
        warnings,
    };
    wording::write_sentences(&mut analysis);
    analysis.findings = findings::findings(&analysis);
    Ok(analysis)
}

/// Gives comparisons that were made with [`Comparison::new`] their corrected p-values, verdicts and sentences.
pub fn conclude(comparisons: &mut [Comparison], measures: &[Measure], confidence: Confidence) {
    compare::judge(comparisons, measures, confidence);
    wording::write_comparisons(comparisons, measures, confidence);
}
