//! From a trial to its results.

use std::collections::BTreeMap;

use critlab_tables::Result;
use critlab_tables::number::Decimal;
use critlab_tables::time::{DAY, is_time};
use rayon::prelude::*;

use crate::factorial::{Factor, Factorial, Level, factorial};
use crate::measures::{self, Context, GroupResult, Kind, Measure, Metric, Population, SameCycle};
use crate::stats::{Confidence, holm};
use crate::verdict::SHARE_MARGIN;
use crate::words::list;
use crate::{Comparison, FORMAT, Finding, Skipped, Trial, Verdict, Warning, compare, findings, health};
use critlab_logs::{Accounting, BLANK, Role};

#[derive(Clone, Debug, Default)]
pub struct AnalysisOptions {
    pub population: Option<Population>,
    pub confidence: Confidence,
    pub baseline: Option<String>,
    /// Each as the user named it, and the key of its attribute.
    pub metrics: Vec<(String, String)>,
    /// The same for the columns that made the groups. Two or more are a factorial design.
    pub by: Vec<(String, String)>,
    pub factors: Vec<Factor>,
    pub decimal: Option<Decimal>,
    pub keep_ids: bool,
}

/// The document of `analyse --json`.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Analysis {
    pub format: u32,
    pub population: Population,
    pub focus: String,
    pub confidence: Confidence,
    pub simulated: bool,
    pub grouped_by: Vec<String>,
    pub users: usize,
    pub findings: Vec<Finding>,
    pub strategies: Vec<GroupResult>,
    pub comparisons: Vec<Comparison>,
    pub time_comparisons: Vec<Comparison>,
    pub factorial: Option<Factorial>,
    /// What the comparisons' metrics are.
    pub measures: Vec<Measure>,
    pub accounting: Accounting,
    pub skipped: Vec<Skipped>,
    pub warnings: Vec<Warning>,
}

impl Analysis {
    pub fn measure(&self, name: &str) -> &Measure {
        self.measures.iter().find(|measure| measure.name == name).unwrap_or(&self.measures[0])
    }
}

/// Corrects each outcome's same-cycle tests over the groups, and gives their verdicts.
fn judge_same_cycles(groups: &mut [GroupResult], confidence: Confidence) {
    let judge = |mut family: Vec<(&mut SameCycle, f64)>| {
        let corrected = holm(&family.iter().map(|(own, _)| own.p.filter(|_| own.within_user)).collect::<Vec<_>>());
        for ((own, margin), p_holm) in family.iter_mut().zip(corrected) {
            (own.p_holm, own.verdict) =
                (p_holm, Verdict::of(own.estimate, own.ci, p_holm, own.users, *margin, confidence));
        }
    };
    judge(groups.iter_mut().filter_map(|group| Some((group.same_cycle.completion.as_mut()?, SHARE_MARGIN))).collect());
    judge(
        groups
            .iter_mut()
            .filter_map(|group| {
                Some((group.same_cycle.length.as_mut()?, Measure::length().margin(group.length?.mean, None)))
            })
            .collect(),
    );
    for effects in groups.iter_mut().map(|group| &mut group.same_cycle) {
        let completion = effects.completion.as_ref().map(|own| (own.estimate, own.p));
        effects
            .length
            .iter_mut()
            .for_each(|length| length.verdict = length.verdict.given_completion(completion, confidence));
    }
}

fn factors(trial: &Trial, options: &AnalysisOptions) -> Vec<Factor> {
    let of_column = |(name, key): &(String, String)| {
        let mut levels = BTreeMap::<String, Level>::new();
        for group in &trial.groups {
            let name =
                Some(trial.value(group.first(), trial.slot(key)?)).filter(|value| !value.is_empty()).unwrap_or(BLANK);
            levels
                .entry(name.to_lowercase())
                .or_insert(Level { name: name.into(), groups: Vec::new() })
                .groups
                .push(group.name.clone());
        }
        Some(Factor { name: name.clone(), levels: levels.into_values().collect() })
    };
    match options.by.as_slice() {
        columns if columns.iter().any(|(_, key)| key == Role::User.name()) => Vec::new(),
        columns @ [_, _, ..] => columns.iter().filter_map(of_column).collect(),
        [(_, key)] if key != Role::Strategy.name() => Vec::new(),
        _ if options.factors.is_empty() => {
            Factor::of_user_study(&trial.groups.iter().map(|group| group.name.as_str()).collect::<Vec<_>>())
        }
        _ => options.factors.clone(),
    }
}

fn trial_warnings(context: &Context, options: &AnalysisOptions) -> Vec<Warning> {
    let (trial, mut warnings) = (context.trial, context.trial.intake.warnings(options.keep_ids));
    warnings.retain(|warning| warning.code != "no-strategy" || options.by.is_empty());
    if !context.has_accepts {
        let warning = Warning::new(
            "no-accept",
            "No session has an `accept`, so lengths are over all sessions and there is no completion.",
        );
        warnings.push(warning.next("If a word in the log means it, add --action WORD=accept."));
    }
    if !trial.respelt.is_empty() {
        let pairs = trial.respelt.iter().map(|(spelling, name)| format!("`{spelling}` as `{name}`"));
        warnings
            .push(Warning::new("respelt-groups", format!("Counted {}: they differ only in letter case.", list(pairs))));
    }
    let mut days = trial.sessions().filter(|session| is_time(session.start)).map(|session| session.start / DAY);
    if trial.intake.dates_unsettled
        && (trial.undated > 0 || days.next().is_some_and(|first| days.any(|day| day != first)))
    {
        let message = "Day and month cannot be told apart in the dates, so sessions are ordered by id, and one that spans two dates has no duration.";
        warnings.push(Warning::new("ambiguous-dates", message).next("Add --dates day-first or --dates month-first."));
    }
    warnings
}

pub fn analyse(trial: &Trial, options: &AnalysisOptions) -> Result<Analysis> {
    let context = &Context::new(trial, options.population, options.confidence);
    let metrics = options
        .metrics
        .iter()
        .map(|(name, key)| Metric::new(trial, name, key, options.decimal))
        .collect::<Result<Vec<_>>>()?;
    let (measures, targets) = (measures::measures(&trial.intake.focus, &metrics), trial.coded(Role::Target.name()));
    let measure_all = || trial.groups.par_iter().map(|group| measures::measure_group(context, group, &metrics)).unzip();
    let ((mut strategies, estimates), health): ((Vec<_>, Vec<_>), _) =
        rayon::join(measure_all, || health::check(context, targets.as_ref()));
    judge_same_cycles(&mut strategies, options.confidence);
    let factors = Some(factors(trial, options)).filter(|factors| !factors.is_empty());
    let (comparisons, factorial) = rayon::join(
        || compare::compare(context, &measures, &estimates, targets.as_ref(), options.baseline.as_deref()),
        || factors.map(|factors| factorial(context, factors, &measures, &estimates)),
    );
    let is_time =
        |own: &Comparison| measures.iter().any(|measure| measure.kind == Kind::Time && measure.name == own.metric);
    let (time_comparisons, comparisons) = comparisons?.into_iter().partition(is_time);
    let mut warnings = trial_warnings(context, options);
    warnings.extend(
        health
            .into_iter()
            .chain(factorial.clone().and_then(|design| design.err()))
            .chain(measures::undefined(&strategies, context)),
    );
    let mut analysis = Analysis {
        format: FORMAT,
        population: context.population,
        focus: trial.intake.focus.clone(),
        confidence: options.confidence,
        simulated: trial.intake.is_simulated,
        grouped_by: if options.by.is_empty() {
            vec![Role::Strategy.name().into()]
        } else {
            options.by.iter().map(|(name, _)| name.clone()).collect()
        },
        users: trial.users,
        findings: Vec::new(),
        strategies,
        comparisons,
        time_comparisons,
        factorial: factorial.and_then(|design| design.ok()),
        measures,
        accounting: trial.intake.accounting.clone(),
        skipped: trial.intake.skipped(options.keep_ids),
        warnings,
    };
    analysis.findings = findings::findings(&analysis);
    Ok(analysis)
}
