//! Each group's own means: length, completion, frequency, time and other metrics.

use critlab_analysis::measures::{GroupResult, Kind};
use critlab_analysis::words::{Style, capitalised, count};

use super::View;
use crate::chart::{Axis, Dot, Forest, ForestRow, Plot};
use crate::table::{CYCLES, SHARE};
use crate::{Block, Cell, Chart, Table};

fn forest(view: &View, panels: Vec<Axis>, row: impl Fn(&GroupResult) -> (Vec<Option<Dot>>, u64)) -> Plot {
    let row = |group: &GroupResult| {
        let (dots, sessions) = row(group);
        ForestRow { label: group.name.clone(), dots, notes: vec![count(sessions), count(group.users)] }
    };
    Plot::Forest(Forest { panels, notes: vec!["n", view.unit()], rows: view.groups.iter().map(row).collect() })
}

pub(super) fn length_cell(group: &GroupResult) -> Cell {
    Cell::estimate(group.length.map(|own| own.mean), group.length.and_then(|own| own.ci), CYCLES)
}

pub(super) fn length(view: &View) -> Vec<Block> {
    let panels = vec![Axis::of_values("Mean session length (cycles)", CYCLES), Axis::of_values("Completion", SHARE)];
    let plot = forest(view, panels, |group| {
        (
            vec![
                group.length.and_then(|own| Dot::new(own.mean, own.ci)),
                Dot::new(group.completion, group.completion_ci),
            ],
            group.analysed,
        )
    });
    let caption = format!("Mean length of {}, and the share of all sessions that were accepted.", view.population());
    let columns =
        [&view.group, "Users", "Sessions", "Accepted", "Abandoned", "Open", "Completion", "Length", "SD", "Median"];
    let row = |group: &GroupResult| {
        let counts = [group.users as u64, group.sessions, group.accepted, group.abandoned, group.open].map(Cell::count);
        let spread = [
            Cell::number(group.length.and_then(|own| own.sd), CYCLES),
            Cell::number(group.length.map(|own| own.median), Style::Decimals(1)),
        ];
        let means = [Cell::estimate(group.completion, group.completion_ci, SHARE), length_cell(group)];
        [Cell::text(&group.name)].into_iter().chain(counts).chain(means).chain(spread)
    };
    let table = Table::new(
        "length",
        format!("Sessions, completion and length in cycles of {} [{}].", view.population(), view.interval),
        &columns,
    );
    let footnote = format!("n: {}. {}", view.population(), view.whiskers());
    vec![
        Block::Chart(Chart::new("length", caption, plot, footnote)),
        Block::Table(table.with(view.groups.iter().map(row))),
    ]
}

pub(super) fn frequency(view: &View) -> Vec<Block> {
    let with_feedback = |group: &GroupResult| group.per_cycle.first().map_or(0, |first| first.n);
    let axis = Axis::of_values(format!("Application frequency of {}", view.focus), SHARE);
    let plot = forest(view, vec![axis], |group| {
        (vec![group.frequency.and_then(|own| Dot::new(own.mean, own.ci))], with_feedback(group))
    });
    let row = |group: &GroupResult| {
        let mean = Cell::estimate(group.frequency.map(|own| own.mean), group.frequency.and_then(|own| own.ci), SHARE);
        [
            Cell::text(&group.name),
            Cell::count(with_feedback(group)),
            mean,
            Cell::number(group.frequency.map(|own| own.pooled), SHARE),
        ]
    };
    let caption = format!(
        "The share of feedback cycles that used {}: the mean of sessions [{}], and pooled over cycles.",
        view.focus, view.interval
    );
    let footnote = format!("n: sessions with feedback. {}", view.whiskers());
    vec![
        Block::Chart(Chart::new(
            "frequency",
            format!("The share of a session's feedback cycles that used {}.", view.focus),
            plot,
            footnote,
        )),
        Block::Table(
            Table::new("frequency", caption, &[&view.group, "Sessions", "Mean", "Pooled"])
                .with(view.groups.iter().map(row)),
        ),
    ]
}

pub(super) fn time(view: &View) -> Vec<Block> {
    let panels =
        ["Time per session (s)", "Time per cycle (s)"].map(|title| Axis::of_values(title, Style::Significant)).into();
    let plot = forest(view, panels, |group| {
        let means = [group.time.map(|own| own.per_session), group.time.map(|own| own.per_cycle)];
        (
            means.map(|mean| mean.and_then(|own| Dot::new(own.mean, own.ci))).into(),
            group.time.map_or(0, |own| own.sessions),
        )
    });
    let row = |group: &GroupResult| {
        let time = group.time?;
        let [session, cycle] =
            [time.per_session, time.per_cycle].map(|mean| Cell::mean(Some(mean), Style::Significant));
        Some([
            Cell::text(&group.name),
            Cell::count(time.sessions),
            session,
            cycle,
            Cell::number(group.completion, SHARE),
        ])
    };
    let caption = format!("Mean time in seconds of {}", view.population());
    let table = Table::new(
        "time",
        format!("{caption} [{}].", view.interval),
        &[&view.group, "Sessions", "Per session", "Per cycle", "Completion"],
    );
    let footnote = format!("n: sessions with a time on every row. {}", view.whiskers());
    vec![
        Block::Chart(Chart::new("time", caption + ".", plot, footnote)),
        Block::Table(table.with(view.groups.iter().filter_map(row))),
    ]
}

pub(super) fn metric_table(view: &View) -> Table {
    let rows = (0..view.groups[0].metrics.len())
        .flat_map(|at| view.groups.iter().map(move |group| (group, &group.metrics[at])))
        .map(|(group, own)| {
            let measure = view.analysis.measure(&own.metric);
            [
                Cell::text(capitalised(&measure.label)),
                Cell::text(&group.name),
                Cell::count(own.n),
                Cell::estimate(own.mean, own.ci, measure.style()),
            ]
        });
    Table::new(
        "metrics",
        format!("Other metrics, over all sessions that have a value [{}].", view.interval),
        &["Metric", &view.group, "Sessions", "Mean"],
    )
    .with(rows)
}

pub(super) fn metrics(view: &View) -> Vec<Block> {
    let chart = |at: usize| {
        let measure = view.analysis.measure(&view.groups[0].metrics[at].metric);
        let title = capitalised(if measure.kind == Kind::TwoValued {
            measure.label.trim_start_matches("the ")
        } else {
            &measure.label
        });
        let plot = forest(view, vec![Axis::of_values(&title, measure.style())], |group| {
            (vec![Dot::new(group.metrics[at].mean, group.metrics[at].ci)], group.metrics[at].n)
        });
        Block::Chart(Chart::new(
            &format!("metric-{}", at + 1),
            title + ".",
            plot,
            format!("n: sessions with a value. {}", view.whiskers()),
        ))
    };
    (0..view.groups[0].metrics.len()).map(chart).chain([Block::Table(metric_table(view))]).collect()
}
