//! A replay in the terminal.

use critlab_analysis::Topic;
use critlab_analysis::words::{Style, counted};
use critlab_experiments::replay::Replay;

use super::{checks, findings, is_simulated_log, outcomes, people, steps};
use crate::table::{CYCLES, SHARE};
use crate::{Cell, Summary, Table};

const MOST_GROUPS: usize = 12;
const MOST_STRATEGIES: usize = 40;
const COLUMNS: [&str; 9] = [
    "strategy",
    "simulated length",
    "paired difference",
    "completion",
    "verdict",
    "same item",
    "same offers",
    "choice offered",
    "goal rank",
];

fn in_lower_case(mut table: Table) -> Table {
    for title in &mut table.columns {
        *title = title.to_lowercase();
    }
    table
}

fn row(replay: &Replay, logged: &str, strategy: &str) -> Vec<Cell> {
    let outcome = replay.outcomes.iter().find(|outcome| outcome.logged == logged && outcome.strategy == strategy);
    let step = replay.steps.iter().find(|step| step.logged == logged && step.strategy == strategy);
    let blank = || Cell::number(None, SHARE);
    let mut cells = vec![
        Cell::group(strategy),
        Cell::number(outcome.and_then(|outcome| outcome.length).map(|length| length.mean), CYCLES),
        outcome.map_or_else(blank, |outcome| outcomes::change(outcome, Style::Percent(0))),
        Cell::number(outcome.and_then(|outcome| outcome.completion), SHARE),
        outcome.map_or(Cell::text(""), outcomes::verdict),
    ];
    cells.extend(step.into_iter().flat_map(steps::cells));
    cells.resize_with(COLUMNS.len(), blank);
    cells
}

/// Each logged strategy, with each strategy that its sessions were run under.
fn pairs(replay: &Replay) -> Vec<(&String, &String)> {
    match replay.outcomes.is_empty() {
        true => replay.steps.iter().map(|step| (&step.logged, &step.strategy)).collect(),
        false => replay.outcomes.iter().map(|outcome| (&outcome.logged, &outcome.strategy)).collect(),
    }
}

pub fn summary(replay: &Replay) -> Summary {
    let mut summary = Summary::default();
    let noun = if is_simulated_log(replay) { "simulated session" } else { "session" };
    summary.heading(format!("Replay of {}", counted(replay.accounting.kept, noun)));
    let calibration = checks::calibration_table(replay, "Calibration: the fitted people against held-out users");
    summary.table(in_lower_case(calibration), MOST_GROUPS);
    let next_choice =
        checks::next_choice_table(replay, "Surprise at held-out users' next choice (nats; lower is better)");
    summary.table(in_lower_case(next_choice), MOST_GROUPS);
    let sentences = replay.calibration.iter().zip(findings(replay, Topic::Calibration));
    for (_, sentence) in sentences.filter(|(calibration, _)| !calibration.calibrated).take(MOST_GROUPS) {
        summary.gap();
        summary.text(sentence);
    }
    for pairs in pairs(replay).chunk_by(|(a, _), (b, _)| a == b).take(MOST_GROUPS) {
        let (logged, _) = pairs[0];
        let rows = pairs.iter().map(|(_, strategy)| row(replay, logged, strategy));
        summary.table(Table::new("", format!("Sessions logged as {logged}"), &COLUMNS).with(rows), MOST_STRATEGIES);
        if let Some(people) = replay.fitted_users.get(logged).filter(|_| replay.fitted_users.len() <= 2) {
            summary.gap();
            summary.text(people::in_words(logged, people));
        }
    }
    for departure in outcomes::departures(replay) {
        summary.text(departure);
    }
    summary.warnings(replay.warnings.iter().filter(|warning| warning.code != "simulated"));
    summary
}
