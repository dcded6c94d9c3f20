//! Curves over the cycles of a session: use of the focus, and completion.

use critlab_analysis::measures::GroupResult;
use critlab_analysis::stats::Interval;

use super::View;
use crate::chart::{Axis, Lines, Panel, Plot, Point, Series};
use crate::table::SHARE;
use crate::{Block, Cell, Chart, Table};

/// More curves than this in one panel cannot be told apart.
const MOST_OVERLAID: usize = 4;
/// As many as can each have their n.
const MOST_CYCLES: usize = 30;

/// A curve stops before fewer sessions remain than this, which is lower only for a tiny group.
pub(super) fn fewest_sessions(group: &GroupResult) -> u64 {
    (group.sessions / 10).clamp(20, 500).min(group.sessions.div_ceil(3))
}

/// A curve's sessions, share and interval at each cycle.
type Curve = Vec<(u64, f64, Interval)>;

fn plot(view: &View, title: String, curve: impl Fn(&GroupResult) -> Curve) -> (Plot, String) {
    let (groups, note) = view.panelled();
    let series = |group: &GroupResult, name: &str| {
        let curve = curve(group);
        let points = curve.iter().enumerate().map(|(at, &(_, value, ci))| Point { at, value, ci }).collect();
        Series {
            name: name.into(),
            points,
            is_reference: false,
            figures: vec![("n", curve.iter().map(|point| point.0.to_string()).collect())],
        }
    };
    let panels: Vec<Panel> = match groups.len() {
        1 => vec![Panel { series: vec![series(groups[0], "")], ..Panel::default() }],
        ..=MOST_OVERLAID => {
            vec![Panel { series: groups.iter().map(|group| series(group, &group.name)).collect(), ..Panel::default() }]
        }
        _ => groups
            .iter()
            .map(|group| Panel { title: group.name.clone(), series: vec![series(group, "")], notes: Vec::new() })
            .collect(),
    };
    let cycles = panels.iter().flat_map(|panel| &panel.series).map(|own| own.points.len()).max().unwrap_or(0);
    let positions = (1..=cycles).map(|cycle| (cycle as f64, cycle.to_string())).collect();
    let columns = if panels.len() > 6 { 3 } else { 2 };
    (Plot::Lines(Lines { across: "Cycle".into(), positions, up: Axis::of_values(title, SHARE), panels, columns }), note)
}

pub(super) fn usage(view: &View) -> Vec<Block> {
    let (plot, note) = plot(view, "Share of feedback".into(), |group| {
        group
            .per_cycle
            .iter()
            .take(MOST_CYCLES)
            .take_while(|cycle| cycle.n >= fewest_sessions(group))
            .map(|cycle| (cycle.n, cycle.share, cycle.ci))
            .collect()
    });
    let footnote = format!(
        "Use of {}. n: sessions that gave feedback in the cycle; a curve stops where few remain, or at cycle {MOST_CYCLES}. {}{note}",
        view.focus,
        view.whiskers()
    );
    let rows = view.groups.iter().flat_map(|group| {
        group.per_cycle.iter().map(|own| {
            [
                Cell::text(&group.name),
                Cell::count(own.cycle),
                Cell::count(own.n),
                Cell::count(own.used),
                Cell::estimate(own.share, own.ci, SHARE),
            ]
        })
    });
    let caption = format!("Use of {} at each cycle", view.focus);
    let table = Table::new(
        "per-cycle",
        format!("{caption} [{}].", view.interval),
        &[&view.group, "Cycle", "n", "Used", "Share"],
    );
    vec![Block::Chart(Chart::new("per-cycle", caption + ".", plot, footnote)), Block::Detail(table.with(rows))]
}

pub(super) fn completion(view: &View) -> Vec<Block> {
    let (plot, note) = plot(view, "Sessions accepted".into(), |group| {
        let shown =
            group.completion_curve.iter().flatten().take_while(|point| point.running >= (group.sessions / 50).max(1));
        shown.map(|point| (point.running, point.share, point.ci)).collect()
    });
    let footnote =
        format!("n: sessions that lasted to the cycle; a curve stops where under 2% remain. {}{note}", view.whiskers());
    let rows = view.groups.iter().flat_map(|group| {
        let points = group.completion_curve.iter().flatten();
        points.map(|own| {
            [
                Cell::text(&group.name),
                Cell::count(own.cycle),
                Cell::count(own.running),
                Cell::count(own.accepted),
                Cell::estimate(own.share, own.ci, SHARE),
            ]
        })
    });
    let caption = "The share of all sessions accepted by each cycle";
    let table = Table::new(
        "completion-curve",
        format!("{caption} [{}].", view.interval),
        &[&view.group, "Cycle", "Running", "Accepted", "Share"],
    );
    vec![
        Block::Chart(Chart::new("completion-curve", format!("{caption}."), plot, footnote)),
        Block::Detail(table.with(rows)),
    ]
}
