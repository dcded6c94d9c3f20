//! Each strategy in the logged states, and where the log breaks the engine's rules.

use critlab_analysis::words::{Style, count};
use critlab_experiments::replay::{Replay, StepRow};

use super::under_headings;
use crate::chart::{Axis, Dot, Forest, ForestRow, Plot};
use crate::table::{CYCLES, SHARE};
use crate::{Block, Cell, Chart, Table};

const TITLES: [&str; 4] = ["Same item", "Same offers", "Choice offered", "Goal rank"];
const CAPTION: &str = "How often each strategy, put in the logged state, would have shown the same item, made the same \
                       offers, and offered the user's choice; and the goal's mean reciprocal rank.";

fn shares(row: &StepRow) -> [Option<f64>; 4] {
    [row.same_item, row.same_offers, row.choice_offered, row.goal_rank]
}

pub(super) fn cells(row: &StepRow) -> impl Iterator<Item = Cell> + use<> {
    let styles = [SHARE, SHARE, SHARE, Style::Decimals(3)];
    shares(row).into_iter().zip(styles).map(|(share, style)| Cell::number(share, style))
}

fn chart(replay: &Replay) -> Chart {
    let row = |row: &StepRow| {
        let dots = shares(row).map(|share| Dot::new(share, None)).into();
        (
            format!("Logged as {}", row.logged),
            ForestRow { label: row.strategy.clone(), dots, notes: vec![count(row.cycles)] },
        )
    };
    let panels =
        TITLES.into_iter().zip([SHARE, SHARE, SHARE, CYCLES]).map(|(title, style)| Axis::of_values(title, style));
    let forest =
        Forest { panels: panels.collect(), notes: vec!["cycles"], rows: under_headings(replay.steps.iter().map(row)) };
    Chart::new(
        "steps",
        CAPTION,
        Plot::Forest(forest),
        "Counts over the logged cycles; no model of the user is involved.",
    )
}

fn table(replay: &Replay) -> Table {
    let row = |row: &StepRow| {
        [Cell::group(&row.logged), Cell::group(&row.strategy), Cell::count(row.cycles)].into_iter().chain(cells(row))
    };
    Table::new("steps", CAPTION, &[&["Logged", "Strategy", "Cycles"][..], &TITLES].concat())
        .with(replay.steps.iter().map(row))
}

fn untidy(replay: &Replay) -> Table {
    let untidy = &replay.untidy;
    let kinds = [
        ("Cycles that repeat an item", untidy.repeated_item),
        ("Critiques that the next item breaks", untidy.broken_critique),
        ("Critiques that no remaining case satisfies", untidy.unsatisfiable_critique),
        ("Cycles with no known item", untidy.unknown_item),
        ("Critiques missing or unknown to the catalogue", untidy.unknown_critique),
        ("Sessions with no goal", untidy.no_goal),
    ];
    Table::new("untidy", "Where the log departs from the engine's rules.", &["Kind", "Count"])
        .with(kinds.map(|(kind, found)| [Cell::text(kind), Cell::count(found)]))
}

pub(super) fn blocks(replay: &Replay) -> [Block; 3] {
    [Block::Chart(chart(replay)), Block::Table(table(replay)), Block::Table(untidy(replay))]
}
