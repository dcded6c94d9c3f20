//! How long sessions took.

use critlab_analysis::measures::{GroupResult, Measure};
use critlab_analysis::words::Style;

use super::view::GroupDots;
use super::{View, differences};
use crate::chart::{Axis, Dot};
use crate::table::SHARE;
use crate::{Block, Cell, Chart, Table};

const SECONDS: Style = Style::Significant;

fn chart(view: &View) -> Chart {
    let titles = ["Typical time per session (s)", "Mean time per cycle (s)"];
    let plot = view.forest(view.groups, titles.map(|title| Axis::of_values(title, SECONDS)).into(), |group| {
        let Some(time) = group.time else { return GroupDots { dots: vec![None, None], n: 0 } };
        let typical = Dot { value: time.typical.mean, ci: time.typical.ci, reference: Some(time.median) };
        GroupDots { dots: vec![Some(typical), Dot::new(time.per_cycle.mean, time.per_cycle.ci)], n: time.sessions }
    });
    let footnote =
        format!("Typical: the geometric mean. Hollow: the median. n: sessions with a time. {}", view.whiskers());
    Chart::new("time", format!("Time in seconds of {}.", view.population()), plot, footnote)
}

pub(super) fn table(view: &View) -> Table {
    let row = |group: &GroupResult| {
        let time = group.time?;
        Some([
            Cell::group(&group.name),
            Cell::count(time.sessions),
            Cell::mean(Some(time.typical), SECONDS),
            Cell::number(time.median, SECONDS),
            Cell::mean(Some(time.per_session), SECONDS),
            Cell::mean(Some(time.per_cycle), SECONDS),
            Cell::count(time.pauses),
            Cell::number(group.completion, SHARE),
        ])
    };
    let caption = format!(
        "Time in seconds of {}: the typical (geometric mean), the median and the means [{}].",
        view.population(),
        view.interval
    );
    let columns = [&view.group, "Sessions", "Typical", "Median", "Per session", "Per cycle", "Pauses", "Completion"];
    Table::new("time", caption, &columns).with(view.groups.iter().filter_map(row))
}

pub(super) fn blocks(view: &View) -> Vec<Block> {
    let comparisons = &view.analysis.time_comparisons;
    vec![
        Block::Chart(chart(view)),
        Block::Sentences(differences::clearest(comparisons, Measure::TIME)),
        Block::table_or_detail(table(view), 30),
        differences::table(view, "time-comparisons", "Typical time per session", comparisons),
    ]
}
