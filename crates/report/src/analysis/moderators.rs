//! Whether the differences between groups depend on a moderator.

use critlab_analysis::Moderation;
use critlab_analysis::words::{Style, capitalised};

use super::View;
use crate::chart::{Across, Axis, Dot, Forest, ForestRow, Lines, Panel, Plot, Point, Series};
use crate::table::SHARE;
use crate::{Block, Cell, Chart, Table};

/// A chart shows this many pairs of groups.
const MOST_PAIRS: usize = 6;

fn style(view: &View, test: &Moderation) -> Style {
    if test.is_relative { SHARE } else { view.analysis.measure(&test.metric).style().of_difference() }
}

fn pair(view: &View, test: &Moderation) -> String {
    format!("{} − {}", view.figures.label(&test.b), view.figures.label(&test.a))
}

pub(super) fn table(view: &View) -> Table {
    let row = |test: &Moderation| {
        let (change, style) = match (&test.levels, style(view, test)) {
            (Some([first, second]), style) => (format!("{first} to {second}"), style),
            (None, Style::Decimals(_)) => ("each unit".into(), Style::Significant),
            (None, style) => ("each unit".into(), style),
        };
        [
            Cell::text(&test.moderator),
            Cell::text(&test.metric),
            Cell::text(pair(view, test)),
            Cell::text(change),
            Cell::estimate(test.effect.difference, test.effect.ci, style).signed(),
            Cell::p(test.p_holm),
            Cell::text(if test.verdict.differs() { "depends" } else { test.verdict.words(0.0, false) }),
        ]
    };
    let caption = format!("How each difference changes with a moderator [{}]. Shares change in points.", view.interval);
    let columns = ["Moderator", "Metric", "Difference", "With", "Change", "Holm p", "Verdict"];
    Table::new("moderators", caption, &columns).with(view.analysis.moderators.iter().map(row))
}

fn by_category(view: &View, tests: &[&Moderation], axis: Axis) -> Plot {
    let mut rows = Vec::new();
    for test in tests {
        rows.push(ForestRow { label: pair(view, test), ..ForestRow::default() });
        rows.extend(test.effects.iter().map(|at| ForestRow {
            label: format!("{} = {}", test.moderator, at.level.as_deref().unwrap_or_default()),
            dots: vec![Dot::new(at.effect.difference, at.effect.ci)],
            notes: vec![at.effect.users.to_string()],
        }));
    }
    Plot::Forest(Forest { panels: vec![axis], notes: vec![view.unit()], rows })
}

fn by_number(view: &View, tests: &[&Moderation], axis: Axis) -> Plot {
    let panel = |test: &&Moderation| {
        let points = test
            .effects
            .iter()
            .filter_map(|at| Some(Point { x: at.value?, value: at.effect.difference, ci: at.effect.ci }));
        Panel::new(pair(view, test), vec![Series::new("", points.collect::<Vec<_>>())])
    };
    Plot::Lines(Lines::new(Across::numbers(capitalised(&tests[0].moderator)), axis, tests.iter().map(panel).collect()))
}

/// `tests` are of one moderator and one measure.
fn chart(view: &View, number: usize, tests: &[Moderation]) -> Vec<Block> {
    let mut shown: Vec<&Moderation> = tests.iter().collect();
    shown.sort_by_key(|test| !test.verdict.differs());
    shown.truncate(MOST_PAIRS);
    let first = shown[0];
    let measure = view.analysis.measure(&first.metric);
    let unit = if first.is_relative { "" } else { measure.unit().trim() };
    let title =
        format!("Difference in {}{}", measure.name, if unit.is_empty() { String::new() } else { format!(" ({unit})") });
    let axis = Axis::of_differences(title, style(view, first));
    let (plot, method) = match first.levels {
        Some(_) => (by_category(view, &shown, axis), "The count is of the smaller group."),
        None => (by_number(view, &shown, axis), "The line is fitted, and straight by assumption."),
    };
    let caption = format!("The difference in {} by {}.", measure.label, first.moderator);
    let footnote = format!("{method} {}", view.whiskers());
    vec![
        Block::Chart(Chart::new(&format!("moderator-{number}"), caption, plot, footnote)),
        Block::Sentences(shown.iter().map(|test| test.sentence.clone()).collect()),
    ]
}

/// A chart for length, for each metric, and for any other measure whose effect was found to depend.
pub(super) fn blocks(view: &View) -> Vec<Block> {
    let is_charted = |tests: &&[Moderation]| {
        let measure = view.analysis.measure(&tests[0].metric);
        measure.name == "length" || measure.is_column || tests.iter().any(|test| test.verdict.differs())
    };
    let families = view.analysis.moderators.chunk_by(|a, b| a.moderator == b.moderator && a.metric == b.metric);
    let charts = families.filter(is_charted).zip(1..).flat_map(|(tests, number)| chart(view, number, tests));
    charts.chain([Block::table_or_detail(table(view), 24)]).collect()
}
