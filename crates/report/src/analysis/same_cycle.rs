//! What followed the focus, against other feedback at the same cycle.

use critlab_analysis::Topic;
use critlab_analysis::measures::{GroupResult, SameCycle};
use critlab_analysis::words::{Style, count};

use super::View;
use crate::chart::{Axis, Dot, Forest, ForestRow, Plot};
use crate::table::CYCLES;
use crate::{Block, Cell, Chart, Table};

pub(super) fn effect_cell(effect: Option<&SameCycle>, style: Style) -> Cell {
    Cell::estimate(effect.map(|effect| effect.estimate), effect.and_then(|effect| effect.ci), style).signed()
}

pub(super) fn compares(effect: &SameCycle) -> &'static str {
    if effect.within_user { "same user" } else { "different people" }
}

fn compares_different_people(group: &GroupResult) -> bool {
    group.same_cycle.length.iter().chain(&group.same_cycle.completion).any(|effect| !effect.within_user)
}

fn caption(view: &View) -> String {
    format!("What followed {} against other feedback, at the same cycle", view.focus)
}

fn chart(view: &View) -> Chart {
    let row = |group: &GroupResult| {
        let effects = [group.same_cycle.length.as_ref(), group.same_cycle.completion.as_ref()];
        let dots = effects.map(|effect| Dot::new(effect?.estimate, effect?.ci)).into();
        let users = count(effects[0].map_or(0, |length| length.users));
        let mark = if compares_different_people(group) { "†" } else { "" };
        ForestRow { label: group.name.clone(), dots, notes: vec![format!("{mark}{users}")] }
    };
    let panels =
        vec![Axis::of_differences("Cycles left", CYCLES), Axis::of_differences("Completion (points)", Style::Points)];
    let plot = Plot::Forest(Forest { panels, notes: vec![view.unit()], rows: view.groups.iter().map(row).collect() });
    let mut footnote = format!(
        "After {}, against other feedback at the same cycle; an association, since users chose. {}",
        view.focus,
        view.whiskers()
    );
    if view.groups.iter().any(compares_different_people) {
        footnote += " † Compares different people.";
    }
    Chart::new("same-cycle", caption(view) + ".", plot, footnote)
}

fn table(view: &View) -> Table {
    let columns = [&view.group, "Outcome", "Compares", "Users", "Estimate", "p", "Holm p", "Verdict"];
    let mut table = Table::new("same-cycle", format!("{} [{}].", caption(view), view.interval), &columns);
    for group in view.groups {
        let mut add = |outcome: &str, effect: &Option<SameCycle>, style: Style| {
            let Some(effect) = effect else { return };
            table.row([
                Cell::group(&group.name),
                Cell::text(outcome),
                Cell::text(compares(effect)),
                Cell::count(effect.users),
                effect_cell(Some(effect), style),
                Cell::p(effect.p),
                Cell::p(effect.p_holm),
                Cell::text(effect.verdict.words(effect.estimate, style == CYCLES)),
            ]);
        };
        add("cycles left", &group.same_cycle.length, CYCLES);
        add("completion (points)", &group.same_cycle.completion, Style::Points);
    }
    table
}

pub(super) fn blocks(view: &View) -> Vec<Block> {
    let lead = "Frequency is a ratio over length, so short sessions can look like heavy use whatever the feedback does. \
        Read the split against what is expected with no effect, and base conclusions on the same-cycle estimates.";
    vec![
        Block::Text(lead.into()),
        Block::Chart(chart(view)),
        view.sentences(Topic::SameCycle),
        Block::table_or_detail(table(view), 12),
    ]
}
