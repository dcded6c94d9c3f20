//! How long sessions took.

use critlab_analysis::measures::GroupResult;
use critlab_analysis::words::Style;

use super::view::GroupDots;
use super::{View, differences};
use crate::chart::{Axis, Dot};
use crate::table::SHARE;
use crate::{Block, Cell, Chart, Table};

const SECONDS: Style = Style::Significant;

fn chart(view: &View) -> Chart {
    let panels = ["Time per session (s)", "Time per cycle (s)"].map(|title| Axis::of_values(title, SECONDS));
    let plot = view.forest(view.groups, panels.into(), |group| {
        let means = [group.time.map(|time| time.per_session), group.time.map(|time| time.per_cycle)];
        GroupDots {
            dots: means.map(|mean| mean.and_then(|mean| Dot::new(mean.mean, mean.ci))).into(),
            n: group.time.map_or(0, |time| time.sessions),
        }
    });
    let footnote = format!("n: sessions with a time on every row. {}", view.whiskers());
    Chart::new("time", format!("Mean time in seconds of {}.", view.population()), plot, footnote)
}

fn table(view: &View) -> Table {
    let row = |group: &GroupResult| {
        let time = group.time?;
        Some([
            Cell::group(&group.name),
            Cell::count(time.sessions),
            Cell::mean(Some(time.per_session), SECONDS),
            Cell::mean(Some(time.per_cycle), SECONDS),
            Cell::number(group.completion, SHARE),
        ])
    };
    let caption = format!("Mean time in seconds of {} [{}].", view.population(), view.interval);
    let columns = [&view.group, "Sessions", "Per session", "Per cycle", "Completion"];
    Table::new("time", caption, &columns).with(view.groups.iter().filter_map(row))
}

pub(super) fn blocks(view: &View) -> Vec<Block> {
    let comparisons = &view.analysis.time_comparisons;
    vec![
        Block::Chart(chart(view)),
        Block::Sentences(differences::clearest(comparisons, "time")),
        Block::table_or_detail(table(view), 30),
        differences::table(view, "time-comparisons", "Time per session", comparisons),
    ]
}
