//! A share at each cycle, as a curve for each group.

use critlab_analysis::stats::Interval;
use critlab_analysis::words::count;

use super::View;
use crate::chart::{Across, Axis, Lines, Panel, Plot, Point, Series};
use crate::table::SHARE;

/// More curves than this in one panel cannot be told apart.
pub(super) const MOST_OVERLAID: usize = 4;

pub(super) struct CycleShare {
    pub cycle: usize,
    /// The sessions behind it.
    pub n: u64,
    pub share: f64,
    pub ci: Interval,
}

pub(super) struct Curve<'a> {
    pub group: &'a str,
    pub points: Vec<CycleShare>,
}

/// A curve stops before fewer of a group's `sessions` remain than this, which is lower only for a tiny group.
pub(super) fn fewest_sessions(sessions: u64) -> u64 {
    (sessions / 10).clamp(20, 500).min(sessions.div_ceil(3))
}

fn series(name: &str, curve: &Curve) -> Series {
    let points = curve.points.iter().map(|point| Point { x: point.cycle as f64, value: point.share, ci: point.ci });
    let sizes = curve.points.iter().map(|point| (point.cycle as f64, count(point.n)));
    Series::new(name, points).with_figures("n", sizes)
}

pub(super) fn plot(view: &View, title: &str, curves: &[Curve]) -> Plot {
    let panels = if curves.len() <= MOST_OVERLAID {
        vec![Panel::new("", curves.iter().map(|curve| series(&view.panel_title(curve.group), curve)).collect())]
    } else {
        curves.iter().map(|curve| Panel::new(curve.group, vec![series("", curve)])).collect()
    };
    Plot::Lines(Lines::new(Across::whole_numbers("Cycle"), Axis::of_values(title, SHARE), panels))
}
