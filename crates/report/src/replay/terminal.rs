//! A replay in the terminal.

use critlab_analysis::words::{Style, counted};
use critlab_experiments::replay::Replay;

use super::blocks::{calibration_table, change, step_cells, verdict};
use super::is_simulated_log;
use crate::table::{CYCLES, SHARE};
use crate::{Cell, Summary, Table};

pub fn summary(replay: &Replay) -> Summary {
    let mut summary = Summary::default();
    summary.heading(format!(
        "Replay of {}",
        counted(replay.accounting.kept, if is_simulated_log(replay) { "simulated session" } else { "session" })
    ));
    let mut calibration = calibration_table(replay, "Calibration: the fitted user against the log");
    calibration.columns.iter_mut().for_each(|title| *title = title.to_lowercase());
    summary.table(calibration, 12);
    let mut pairs: Vec<(&str, &str)> =
        replay.outcomes.iter().map(|own| (own.logged.as_str(), own.strategy.as_str())).collect();
    pairs = if pairs.is_empty() {
        replay.steps.iter().map(|own| (own.logged.as_str(), own.strategy.as_str())).collect()
    } else {
        pairs
    };
    for own in pairs.chunk_by(|a, b| a.0 == b.0).take(12) {
        let row = |&(logged, strategy): &(&str, &str)| {
            let outcome = replay.outcomes.iter().find(|own| own.logged == logged && own.strategy == strategy);
            let step = replay.steps.iter().find(|own| own.logged == logged && own.strategy == strategy);
            let outcome = [
                Cell::number(outcome.and_then(|own| Some(own.length?.mean)), CYCLES),
                outcome.map_or(Cell::number(None, SHARE), |own| change(own, Style::Percent(0))),
                Cell::number(outcome.and_then(|own| own.completion), SHARE),
                outcome.map_or(Cell::text(""), verdict),
            ];
            let steps = step.map_or(vec![Cell::number(None, SHARE); 4], |own| step_cells(own).collect());
            [Cell::text(strategy)].into_iter().chain(outcome).chain(steps)
        };
        let columns = [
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
        summary
            .table(Table::new("", format!("Sessions logged as {}", own[0].0), &columns).with(own.iter().map(row)), 40);
    }
    summary.warnings(replay.warnings.iter().filter(|warning| warning.code != "simulated"));
    summary
}
