//! From a trial to its results: the statistics first, and then their wording.

use std::collections::BTreeMap;

use critlab_logs::{Coded, Role, Trial};
use critlab_tables::Result;

use crate::adjust::Adjustment;
use crate::columns::Columns;
use crate::compare::{self, Baseline};
use crate::health::{self, Subject};
use crate::measures::{self, Clock, Context, Definition, Estimates, Inputs, Measure};
use crate::power::{self, Power, PowerOptions};
use crate::stats::Confidence;
use crate::wording::{self, Writer};
use crate::{Analysis, AnalysisOptions, Comparison, FORMAT, factorial, findings, why};

/// Order matters where users met several groups, unless the order is itself what made the groups.
fn allows_for_order(context: &Context, options: &AnalysisOptions) -> bool {
    let is_grouped_by_order = options.by.iter().any(|column| column.key == Role::Position.name());
    context.shares_users() && context.trial.is_order_known && !is_grouped_by_order
}

fn compare_groups(
    context: &Context,
    definitions: &[Definition],
    adjustment: &Adjustment,
    estimates: &Estimates,
    targets: Option<&Coded>,
    pairs: &[[usize; 2]],
) -> Vec<Comparison> {
    let mut comparisons = compare::compare(context, estimates, pairs);
    let length = definitions.iter().find(|definition| definition.measure.name == Measure::LENGTH);
    if let (Some(length), Some(targets)) = (length, targets) {
        compare::adjust_for_task(context, length, adjustment, targets, &mut comparisons);
    }
    comparisons
}

pub fn analyse(trial: &Trial, options: &AnalysisOptions) -> Result<Analysis> {
    let context = &Context::new(trial, options.population, options.confidence);
    let columns = &Columns::read(trial, &options.columns)?;
    let targets = trial.coded(Role::Target.name());
    let baseline = Baseline::choose(&trial.groups, options.baseline.as_deref())?;
    let pairs = &compare::pairs(trial.groups.len(), baseline);
    let (clock, adjustment) = rayon::join(
        || Clock::new(trial),
        || Adjustment::new(trial, allows_for_order(context, options), &columns.covariates),
    );
    let adjustment = &adjustment?;
    let definitions = &measures::definitions(Inputs { context: *context, columns, clock, within: &options.within });
    let estimates = &Estimates::new(context, definitions, adjustment);

    let subject = Subject { context, targets: targets.as_ref(), definitions, estimates };
    let within_groups =
        || rayon::join(|| measures::describe_groups(context, &clock, estimates), || health::check(&subject));
    let between_groups = || {
        rayon::join(
            || compare_groups(context, definitions, adjustment, estimates, targets.as_ref(), pairs),
            || factorial::analyse(context, options, estimates),
        )
    };
    let (((mut strategies, concerns), (comparisons, factorial)), why) =
        rayon::join(|| rayon::join(within_groups, between_groups), || why::explain(context));
    let best = compare::best_groups(context, estimates, &comparisons);
    let (time_comparisons, comparisons) =
        comparisons.into_iter().partition(|comparison| comparison.metric == Measure::TIME);
    let last_cycle_shown = measures::cut_curves(&mut strategies);

    let mut grouped_by: Vec<String> = options.by.iter().map(|column| column.name.clone()).collect();
    if grouped_by.is_empty() {
        grouped_by.push(Role::Strategy.name().into());
    }
    let mut analysis = Analysis {
        format: FORMAT,
        population: context.population,
        focus: trial.ingest.focus.clone(),
        focus_words: context.focus_words(),
        confidence: options.confidence,
        simulated: trial.ingest.is_simulated,
        grouped_by,
        users: trial.users,
        findings: Vec::new(),
        strategies,
        best,
        baseline: baseline.map(|baseline| trial.groups[baseline.group].name.clone()),
        adjusted_for: estimates.adjusted_for.clone(),
        comparisons,
        time_comparisons,
        factorial: factorial.clone().unwrap_or_default(),
        moderators: compare::moderate(context, definitions, adjustment, estimates, &columns.moderators, pairs)?,
        scales: columns.scales.iter().map(|scale| scale.reliability(trial)).collect(),
        measures: estimates.measures(),
        why,
        accounting: trial.ingest.accounting.clone(),
        skipped: trial.ingest.skipped(options.keep_ids),
        warnings: Vec::new(),
        labels: options.labels.clone(),
        session_columns: columns.for_sessions(trial),
    };

    let mut warnings = wording::warnings::about_reading(context, options);
    warnings.extend(wording::warnings::confounded(&analysis));
    warnings.extend(concerns.iter().map(wording::health::warning));
    warnings.extend(wording::columns::warnings(columns, &analysis));
    warnings.extend(wording::warnings::pauses(&analysis, &clock));
    warnings.extend(
        baseline.and_then(|chosen| wording::warnings::baseline(&trial.groups[chosen.group].name, chosen.choice)),
    );
    warnings.extend(factorial.as_ref().err().map(wording::warnings::no_factorial));
    warnings.extend(last_cycle_shown.map(|cycle| wording::warnings::curves_cut(trial.groups.len(), cycle)));
    warnings.extend(wording::undefined::explain(&analysis.strategies, context));
    analysis.warnings = warnings;
    wording::write_sentences(&mut analysis);
    analysis.findings = findings::findings(&analysis);
    Ok(analysis)
}

pub fn plan_trial(pilot: &Trial, options: &PowerOptions) -> Result<Power> {
    let mut plan = power::calculate(pilot, options)?;
    plan.sentence = wording::power::sentence(&plan);
    plan.warnings = wording::power::warnings(&plan, pilot);
    Ok(plan)
}

/// Gives comparisons that were made with [`Comparison::new`] their corrected p-values, verdicts and sentences.
pub fn conclude(comparisons: &mut [Comparison], measures: &[Measure], confidence: Confidence) {
    compare::judge(comparisons, measures, confidence);
    Writer { measures, labels: &BTreeMap::new(), confidence }.write_comparisons(comparisons);
}
