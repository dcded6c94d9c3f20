//! How often the focus was used: in each group, and at each cycle.

use critlab_analysis::measures::GroupResult;

use super::curves::{self, Curve, CycleShare, fewest_sessions};
use super::view::GroupDots;
use super::{View, differences};
use crate::chart::{Axis, Dot};
use crate::table::SHARE;
use crate::{Block, Cell, Chart, Table};

const MOST_CYCLES: usize = 30;

pub(super) fn sessions_with_feedback(group: &GroupResult) -> u64 {
    group.buckets.iter().map(|bucket| bucket.band.n).sum()
}

fn mean_chart(view: &View) -> Chart {
    let axis = Axis::of_values(format!("Application frequency of {}", view.focus), SHARE);
    let plot = view.forest(view.groups, vec![axis], |group| GroupDots {
        dots: vec![group.frequency.and_then(|frequency| Dot::new(frequency.mean, frequency.ci))],
        n: sessions_with_feedback(group),
    });
    let caption = format!("The share of a session's feedback cycles that used {}.", view.focus);
    Chart::new("frequency", caption, plot, format!("n: sessions with feedback. {}", view.whiskers()))
}

fn mean_table(view: &View) -> Table {
    let row = |group: &GroupResult| {
        let frequency = group.frequency;
        [
            Cell::group(&group.name),
            Cell::count(sessions_with_feedback(group)),
            Cell::estimate(frequency.map(|used| used.mean), frequency.and_then(|used| used.ci), SHARE),
            Cell::number(frequency.map(|used| used.pooled), SHARE),
        ]
    };
    let caption = format!(
        "The share of feedback cycles that used {}: the mean of sessions [{}], and pooled over cycles.",
        view.focus, view.interval
    );
    Table::new("frequency", caption, &[&view.group, "Sessions", "Mean", "Pooled"]).with(view.groups.iter().map(row))
}

pub(super) fn curve(group: &GroupResult) -> Curve<'_> {
    let shown = group.per_cycle.iter().take(MOST_CYCLES).take_while(|used| used.n >= fewest_sessions(group.sessions));
    let points = shown.map(|used| CycleShare { cycle: used.cycle, n: used.n, share: used.share, ci: used.ci });
    Curve { group: &group.name, points: points.collect() }
}

fn cycle_chart(view: &View) -> Chart {
    let curves: Vec<Curve> = view.panelled().into_iter().map(curve).collect();
    let footnote = format!(
        "Use of {}. n: sessions that gave feedback in the cycle; a curve stops where few remain, or at cycle \
         {MOST_CYCLES}. {}{}",
        view.focus,
        view.whiskers(),
        view.panelled_note()
    );
    let caption = format!("Use of {} at each cycle.", view.focus);
    Chart::new("per-cycle", caption, curves::plot(view, "Share of feedback", &curves), footnote)
}

fn cycle_table(view: &View) -> Table {
    let caption = format!("Use of {} at each cycle [{}].", view.focus, view.interval);
    let mut table = Table::new("per-cycle", caption, &[&view.group, "Cycle", "n", "Used", "Share"]);
    for group in view.groups {
        for point in &group.per_cycle {
            table.row([
                Cell::group(&group.name),
                Cell::count(point.cycle),
                Cell::count(point.n),
                Cell::count(point.used),
                Cell::estimate(point.share, point.ci, SHARE),
            ]);
        }
    }
    table
}

pub(super) fn blocks(view: &View) -> Vec<Block> {
    if !view.has_use() {
        return Vec::new();
    }
    vec![
        Block::Chart(mean_chart(view)),
        Block::Sentences(differences::clearest(&view.analysis.comparisons, "frequency")),
        Block::table_or_detail(mean_table(view), 30),
        Block::Chart(cycle_chart(view)),
        Block::Detail(cycle_table(view)),
    ]
}
