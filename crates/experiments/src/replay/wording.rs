//! A replay's findings and warnings, in words.

use critlab_analysis::{Comparison, Finding, Topic, Warning, clearest};
use critlab_logs::words::{Style, counted, list};
use critlab_recommender_core::replay::Untidy;

use super::{Calibration, Check, CheckKind, Outcome, Replay, StepRow};

const NO_VERDICT: &str = "so its outcomes are uncalibrated and get no verdict";

/// Marks a comparison as simulated, or takes its verdict away.
pub(super) fn qualify(comparison: &mut Comparison, is_calibrated: bool, is_unfounded: bool) {
    if is_calibrated && !is_unfounded {
        comparison.sentence = format!("Simulated: {}", comparison.sentence);
        return;
    }
    comparison.withhold_verdict();
    comparison.sentence = match is_calibrated {
        true => "The logged strategy made no offers, so the log cannot say how people would take this one's.".into(),
        false => "The simulation is uncalibrated, so no verdict is given.".into(),
    };
}

fn failure(check: &Check) -> String {
    let miss = Style::Percent(0).signed(check.miss);
    match check.check {
        CheckKind::NextChoice => "predict the next choice worse than a Markov chain".into(),
        CheckKind::Length => format!("miss the mean length by {miss}"),
        CheckKind::Completion => format!("miss completion by {} points", Style::Decimals(0).signed(100.0 * check.miss)),
        CheckKind::Spread => format!("miss the spread of lengths by {miss}"),
        CheckKind::OtherStrategy => format!("miss the length logged under {} by {miss}", check.strategy),
    }
}

fn calibration_sentence(calibration: &Calibration) -> String {
    let name = &calibration.logged;
    let lengths = calibration.logged_length.zip(calibration.simulated_length);
    let Some(((logged, simulated), miss)) = lengths.zip(calibration.miss) else {
        return match calibration.users {
            _ if !calibration.is_known => format!("The strategy logged as {name} is unknown to critlab, {NO_VERDICT}."),
            ..2 => format!("Under {name} there is no second user to check the fit against, {NO_VERDICT}."),
            _ => format!("Under {name} no session was accepted, in the log or in the simulation, {NO_VERDICT}."),
        };
    };
    let failures: Vec<String> = calibration.checks.iter().filter(|check| !check.passed).map(failure).collect();
    if !failures.is_empty() {
        return format!("Under {name}, the fitted people {} on held-out users, {NO_VERDICT}.", list(failures));
    }
    format!(
        "Under {name}, the fitted people pass all {} on held-out users, and take {} simulated cycles where the log \
         has {} ({}), so its outcomes are calibrated.",
        counted(calibration.checks.len(), "check"),
        Style::Decimals(2).write(simulated.mean),
        Style::Decimals(2).write(logged.mean),
        Style::Percent(0).signed(miss)
    )
}

/// How each fit fared, and then the strategies that would have been shortest.
pub(super) fn findings(replay: &Replay) -> Vec<Finding> {
    let finding = |calibration| Finding {
        topic: Topic::Calibration,
        metric: None,
        verdict: None,
        sentence: calibration_sentence(calibration),
    };
    let mut findings: Vec<Finding> = replay.calibration.iter().map(finding).collect();
    let for_each_group = if replay.calibration.len() > 2 { 1 } else { 2 };
    for outcomes in replay.outcomes.chunk_by(|a, b| a.logged == b.logged) {
        let calibrated = outcomes.iter().filter(|outcome| outcome.calibrated);
        let mut judged: Vec<&Comparison> = calibrated.filter_map(|outcome| outcome.difference.as_ref()).collect();
        judged.sort_by(|a, b| a.mean_b.total_cmp(&b.mean_b));
        findings.extend(clearest(judged.into_iter().take(for_each_group), true));
    }
    findings
}

/// The logged strategy should agree with its own log.
fn audit(steps: &[StepRow]) -> Option<Warning> {
    let mut disagreements = Vec::new();
    for row in steps.iter().filter(|row| row.logged == row.strategy) {
        let shortfall = |(share, what): (Option<f64>, &str)| {
            Some(format!("{} of the {what}", Style::Percent(1).write(share.filter(|&share| share < 1.0)?)))
        };
        let shortfalls: Vec<String> =
            [(row.same_item, "items"), (row.same_offers, "offers")].into_iter().filter_map(shortfall).collect();
        if !shortfalls.is_empty() {
            disagreements.push(format!("{} reproduces {}", row.logged, list(shortfalls)));
        }
    }
    if disagreements.is_empty() {
        return None;
    }
    let message = format!("The log was not made by these strategies exactly: {}.", list(disagreements));
    Some(Warning::new("audit", message).next("Check the catalogue, its weights and the strategy's settings."))
}

fn untidy(untidy: &Untidy) -> Option<Warning> {
    let kinds = [
        (untidy.repeated_item, "repeated item", ""),
        (untidy.broken_critique, "critique", " that the next item breaks"),
        (untidy.unsatisfiable_critique, "critique", " that no case satisfies"),
        (untidy.unknown_item, "cycle", " with no known item"),
        (untidy.unknown_critique, "critique", " missing or unknown to the catalogue"),
        (untidy.no_goal, "session", " with no goal"),
    ];
    let found = kinds.into_iter().filter(|&(count, _, _)| count > 0);
    let found: Vec<String> = found.map(|(count, noun, rest)| counted(count, noun) + rest).collect();
    if found.is_empty() {
        return None;
    }
    let warning = Warning::new("untidy", format!("The log departs from the engine's rules: {}.", list(found)));
    Some(warning.next("`critlab check` with the catalogue lists unknown items and critiques."))
}

fn uncalibrated(calibrations: &[Calibration]) -> Option<Warning> {
    let failed: Vec<&Calibration> = calibrations.iter().filter(|calibration| !calibration.calibrated).collect();
    if failed.is_empty() {
        return None;
    }
    let names = list(failed.iter().map(|calibration| &calibration.logged));
    let warning =
        Warning::new("uncalibrated", format!("The outcomes for sessions logged as {names} are uncalibrated."));
    Some(warning.next(match failed.iter().all(|calibration| calibration.is_known) {
        true => "Rely on the steps: the fitted people failed a check on held-out users, as they can in a small log.",
        false => "Rely on the steps, or define the logged strategy in critlab.toml and name it with --strategy.",
    }))
}

fn no_offers(replay: &Replay) -> Option<Warning> {
    let is_unfounded = |outcome: &Outcome, group: &Calibration| outcome.logged == group.logged && !outcome.calibrated;
    let calibrated = replay.calibration.iter().filter(|group| group.calibrated);
    let affected = calibrated.filter(|group| replay.outcomes.iter().any(|outcome| is_unfounded(outcome, group)));
    let names: Vec<&String> = affected.map(|group| &group.logged).collect();
    if names.is_empty() {
        return None;
    }
    let message =
        format!("Sessions logged as {} had no offers, so strategies that make them get no verdict.", list(names));
    Some(Warning::new("no-offers", message).next("To compare rankings alone, try names such as `incremental+none`."))
}

pub(super) fn warnings(replay: &Replay) -> Vec<Warning> {
    let all = [audit(&replay.steps), untidy(&replay.untidy), uncalibrated(&replay.calibration), no_offers(replay)];
    all.into_iter().flatten().collect()
}
