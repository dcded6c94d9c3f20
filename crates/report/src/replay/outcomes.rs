//! The fitted people under each strategy.

use critlab_analysis::interval_name;
use critlab_analysis::words::{Style, count, counted};
use critlab_experiments::replay::{Outcome, Replay};

use super::under_headings;
use crate::analysis::differences::relative_cell;
use crate::chart::{Axis, Dot, Forest, ForestRow, Plot};
use crate::table::{CYCLES, SHARE};
use crate::{Block, Cell, Chart, Table, simulation};

const CAPTION: &str =
    "The same sessions under each strategy, and the paired difference in length from the logged strategy";

pub(super) fn change(outcome: &Outcome, style: Style) -> Cell {
    outcome.difference.as_ref().map_or(Cell::estimate(None, None, style), |difference| relative_cell(difference, style))
}

pub(super) fn verdict(outcome: &Outcome) -> Cell {
    Cell::text(match &outcome.difference {
        _ if !outcome.calibrated => "uncalibrated",
        Some(difference) => difference.verdict.words(difference.effect.difference, true),
        None if outcome.strategy == outcome.logged => "as logged",
        None => "none accepted",
    })
}

pub(super) fn departures(replay: &Replay) -> impl Iterator<Item = String> {
    replay.outcomes.iter().filter_map(|outcome| {
        let name = format!("In the plays of sessions logged as {}, {}", outcome.logged, outcome.strategy);
        simulation::departures(&name, outcome.repeated_items, outcome.broken_critiques)
    })
}

fn chart(replay: &Replay) -> Chart {
    let row = |outcome: &Outcome| {
        let change = outcome.difference.as_ref().and_then(|difference| difference.relative);
        let dots = vec![
            outcome.length.and_then(|length| Dot::new(length.mean, length.ci)),
            change.and_then(|change| Dot::new(change.estimate, change.ci)),
            Dot::new(outcome.completion, outcome.completion_ci),
        ];
        let heading =
            format!("Logged as {}{}", outcome.logged, if outcome.calibrated { "" } else { " (uncalibrated)" });
        (heading, ForestRow { label: outcome.strategy.clone(), dots, notes: vec![count(outcome.sessions)] })
    };
    let panels = vec![
        Axis::of_values("Length (cycles)", CYCLES),
        Axis::of_differences("Paired difference", SHARE),
        Axis::of_values("Completion", SHARE),
    ];
    let forest = Forest { panels, notes: vec!["n"], rows: under_headings(replay.outcomes.iter().map(row)) };
    let footnote = format!(
        "n: logged sessions, each played {}. Intervals: {}, for the choice of users and for the model's own error.",
        counted(replay.plays, "time"),
        interval_name(replay.confidence)
    );
    Chart::new("outcomes", format!("{CAPTION}."), Plot::Forest(forest), footnote)
}

fn table(replay: &Replay) -> Table {
    let row = |outcome: &Outcome| {
        let difference = outcome.difference.as_ref();
        [
            Cell::group(&outcome.logged),
            Cell::group(&outcome.strategy),
            Cell::mean(outcome.length, CYCLES),
            Cell::effect(difference.map(|difference| difference.effect), CYCLES),
            change(outcome, SHARE),
            Cell::p(difference.and_then(|difference| difference.p_holm)),
            Cell::number(outcome.completion, SHARE),
            verdict(outcome),
        ]
    };
    let columns = ["Logged", "Strategy", "Length", "Difference", "Relative", "Holm p", "Completion", "Verdict"];
    let caption = format!("{CAPTION} [{}].", interval_name(replay.confidence));
    Table::new("outcomes", caption, &columns).with(replay.outcomes.iter().map(row))
}

pub(super) fn blocks(replay: &Replay) -> [Block; 2] {
    [Block::Chart(chart(replay)), Block::Table(table(replay))].map(Block::simulated)
}
