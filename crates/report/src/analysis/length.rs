//! Each group's mean length and completion.

use critlab_analysis::measures::GroupResult;
use critlab_analysis::words::{Style, count};

use super::View;
use super::view::GroupDots;
use crate::chart::{Axis, Dot};
use crate::table::{CYCLES, SHARE};
use crate::{Block, Cell, Chart, Table};

/// The first screen has room for this many groups.
const MOST_LEADING: usize = 10;

pub(super) fn length_dot(group: &GroupResult) -> Option<Dot> {
    group.length.and_then(|length| Dot::new(length.mean, length.ci))
}

pub(super) fn length_cell(group: &GroupResult, style: Style) -> Cell {
    Cell::estimate(group.length.map(|length| length.mean), group.length.and_then(|length| length.ci), style)
}

fn shortest_first<'a>(view: &View<'a>) -> Vec<&'a GroupResult> {
    let mean = |group: &GroupResult| group.length.map_or(f64::MAX, |length| length.mean);
    let mut groups: Vec<&GroupResult> = view.groups.iter().collect();
    groups.sort_by(|a, b| mean(a).total_cmp(&mean(b)));
    groups
}

fn chart<'a>(view: &View<'a>, name: &str, groups: Vec<&'a GroupResult>, remark: &str) -> Chart {
    let panels = vec![Axis::of_values("Mean length (cycles)", CYCLES), Axis::of_values("Completion", SHARE)];
    let plot = view.forest(groups, panels, |group| GroupDots {
        dots: vec![length_dot(group), Dot::new(group.completion, group.completion_ci)],
        n: group.analysed,
    });
    let has_completion = view.groups.iter().any(|group| group.completion.is_some());
    let completion = if has_completion { ", and the share of all sessions that were accepted" } else { "" };
    let caption = format!("Mean length of {}{completion}.", view.population());
    Chart::new(name, caption, plot, format!("n: {}. {}{remark}", view.population(), view.whiskers()))
}

fn chart_of_all(view: &View) -> Chart {
    let groups = if view.figures.is_ordered { view.groups.iter().collect() } else { shortest_first(view) };
    chart(view, "length", groups, "")
}

/// For the first screen: every group, or the shortest of many.
pub(super) fn leading_chart(view: &View) -> Chart {
    if view.groups.len() <= MOST_LEADING {
        return chart_of_all(view);
    }
    let remark = format!(" The {MOST_LEADING} shortest of {} groups.", count(view.groups.len()));
    chart(view, "shortest", shortest_first(view)[..MOST_LEADING].into(), &remark)
}

fn table(view: &View) -> Table {
    let row = |group: &GroupResult| {
        [
            Cell::group(&group.name),
            Cell::count(group.users),
            Cell::count(group.sessions),
            Cell::count(group.accepted),
            Cell::count(group.abandoned),
            Cell::count(group.open),
            Cell::estimate(group.completion, group.completion_ci, SHARE),
            length_cell(group, CYCLES),
            Cell::number(group.length.and_then(|length| length.sd), CYCLES),
            Cell::number(group.length.map(|length| length.median), Style::Decimals(1)),
        ]
    };
    let caption = format!("Sessions, completion and length in cycles of {} [{}].", view.population(), view.interval);
    let columns =
        [&view.group, "Users", "Sessions", "Accepted", "Abandoned", "Open", "Completion", "Length", "SD", "Median"];
    Table::new("length", caption, &columns).with(view.groups.iter().map(row))
}

pub(super) fn blocks(view: &View) -> Vec<Block> {
    let mut blocks = Vec::new();
    let is_on_first_screen = (2..=MOST_LEADING).contains(&view.groups.len());
    if !is_on_first_screen {
        blocks.push(Block::Chart(chart_of_all(view)));
    }
    blocks.push(Block::table_or_detail(table(view), 30));
    blocks
}
