//! What a simulation adds: the overlap of offers, and curves over any setting that was swept.

use critlab_analysis::SimulatedGroup;
use critlab_analysis::measures::GroupResult;
use critlab_analysis::words::{Style, count};

use super::View;
use super::length::{length_cell, length_dot};
use crate::chart::{Across, Axis, Dot, Lines, Panel, Plot, Point, Series};
use crate::table::{CYCLES, SHARE};
use crate::{Block, Cell, Chart, Table};

pub(super) const OVERLAP: Style = Style::Decimals(3);
const MOST_CURVES: usize = 6;

struct Setting {
    /// As it stands in a swept strategy's name.
    name: &'static str,
    title: &'static str,
    value: fn(&SimulatedGroup) -> f64,
}

const SETTINGS: [Setting; 4] = [
    Setting {
        name: "alpha",
        title: "α (weight of low support against diversity)",
        value: |group| group.settings.alpha,
    },
    Setting { name: "k", title: "Offers a cycle (k)", value: |group| group.settings.k as f64 },
    Setting { name: "min-support", title: "Minimum support", value: |group| group.settings.min_support },
    Setting { name: "max-size", title: "Most parts in an offer", value: |group| group.settings.max_size as f64 },
];

/// The strategies that differ only in one setting.
struct Curve<'a> {
    name: String,
    groups: Vec<&'a GroupResult>,
}

struct Sweep<'a> {
    setting: &'static Setting,
    /// Those with the shortest sessions, if there are too many.
    curves: Vec<Curve<'a>>,
    curves_left_out: usize,
    /// The setting's values, rising. They stand evenly along the axis, so that each has room for its label.
    values: Vec<f64>,
}

fn mean_length(group: &GroupResult) -> f64 {
    group.length.map_or(f64::MAX, |length| length.mean)
}

impl Setting {
    fn of(&self, group: &GroupResult) -> Option<f64> {
        group.simulation.as_ref().map(self.value)
    }
}

impl<'a> Sweep<'a> {
    fn new(view: &View<'a>, setting: &'static Setting) -> Self {
        let prefix = format!("{}=", setting.name);
        let mut curves: Vec<Curve> = Vec::new();
        for group in view.groups.iter().filter(|group| group.simulation.is_some()) {
            let name = Vec::from_iter(group.name.split(' ').filter(|word| !word.starts_with(&prefix))).join(" ");
            match curves.iter_mut().find(|curve| curve.name == name) {
                Some(curve) => curve.groups.push(group),
                None => curves.push(Curve { name, groups: vec![group] }),
            }
        }
        curves.retain(|curve| curve.groups.len() > 1);
        let curves_left_out = curves.len().saturating_sub(MOST_CURVES);
        if curves_left_out > 0 {
            let shortest = |curve: &Curve| curve.groups.iter().map(|group| mean_length(group)).fold(f64::MAX, f64::min);
            curves.sort_by(|a, b| shortest(a).total_cmp(&shortest(b)));
            curves.truncate(MOST_CURVES);
        }
        let mut values: Vec<f64> =
            curves.iter().flat_map(|curve| &curve.groups).filter_map(|group| setting.of(group)).collect();
        values.sort_by(f64::total_cmp);
        values.dedup();
        Self { setting, curves, curves_left_out, values }
    }

    /// A curve's groups from left to right, each with its place on the axis.
    fn placed(&self, curve: &Curve<'a>) -> Vec<(f64, &'a GroupResult)> {
        let with_value = |value: f64| curve.groups.iter().copied().find(|group| self.setting.of(group) == Some(value));
        self.values.iter().enumerate().filter_map(|(index, &value)| Some((index as f64, with_value(value)?))).collect()
    }

    fn series(&self, curve: &Curve<'a>, dot: fn(&GroupResult) -> Option<Dot>) -> Series {
        let point = |(x, group): (f64, &GroupResult)| dot(group).map(|Dot { value, ci, .. }| Point { x, value, ci });
        Series::new(&curve.name, self.placed(curve).into_iter().filter_map(point))
    }

    fn chart(&self, view: &View, measure: &str, up: Axis, series: Vec<Series>, remark: &str) -> Block {
        let mut footnote = format!(
            "n = {} sessions at each point. Settings are evenly spaced. {}{remark}",
            count(view.groups[0].sessions),
            view.whiskers()
        );
        if self.curves_left_out > 0 {
            footnote += &format!(" The {MOST_CURVES} shortest of {} curves.", MOST_CURVES + self.curves_left_out);
        }
        let caption = format!("{} against {}.", up.title, self.setting.name);
        let across = Across::categories(self.setting.title, self.values.iter().map(f64::to_string));
        let plot = Plot::Lines(Lines::new(across, up, vec![Panel::new("", series)]));
        Block::Chart(Chart::new(&format!("{measure}-by-{}", self.setting.name), caption, plot, footnote))
    }

    fn length_chart(&self, view: &View) -> Block {
        let groups = self.curves.iter().flat_map(|curve| &curve.groups).filter(|group| group.length.is_some());
        let shortest = groups.min_by(|a, b| mean_length(a).total_cmp(&mean_length(b))).map(|group| &group.name);
        let series = |curve: &Curve<'a>| {
            let placed = self.placed(curve);
            let completion =
                placed.iter().map(|&(x, group)| (x, Cell::number(group.completion, Style::Percent(0)).shown()));
            let ring = placed.iter().find(|(_, group)| Some(&group.name) == shortest).map(|&(x, _)| x);
            self.series(curve, length_dot).with_figures("completion", completion).with_rings(ring)
        };
        let remark = shortest.map(|name| format!(" The ring marks the shortest: {}.", view.figures.label(name)));
        let up = Axis::of_values("Mean length (cycles)", CYCLES);
        self.chart(view, "length", up, self.curves.iter().map(series).collect(), &remark.unwrap_or_default())
    }

    fn overlap_chart(&self, view: &View) -> Block {
        let overlap = |group: &GroupResult| {
            group.simulation.as_ref().and_then(|simulated| Dot::new(simulated.overlap, simulated.overlap_ci))
        };
        let series = self.curves.iter().map(|curve| self.series(curve, overlap)).collect();
        self.chart(view, "overlap", Axis::of_values("Mean pairwise overlap of offers", OVERLAP), series, "")
    }
}

fn table(view: &View) -> Table {
    let row = |group: &GroupResult| {
        let SimulatedGroup { settings, overlap, overlap_ci, .. } = group.simulation.as_ref()?;
        let has_offers = !group.offers.is_empty();
        Some([
            Cell::group(&group.name),
            Cell::number(has_offers.then_some(settings.k as f64), Style::Count),
            Cell::number(has_offers.then_some(settings.min_support), CYCLES),
            Cell::number(settings.selector.uses_alpha().then_some(settings.alpha), CYCLES),
            Cell::estimate(*overlap, *overlap_ci, OVERLAP),
            length_cell(group, CYCLES),
            Cell::number(group.completion, SHARE),
        ])
    };
    let caption = format!("Each strategy's settings, and the mean pairwise overlap of its offers [{}].", view.interval);
    let columns = ["Strategy", "k", "Min support", "Alpha", "Overlap", "Length", "Completion"];
    Table::new("overlap", caption, &columns).with(view.groups.iter().filter_map(row))
}

pub(super) fn blocks(view: &View) -> Vec<Block> {
    let mut blocks = Vec::new();
    for setting in &SETTINGS {
        let sweep = Sweep::new(view, setting);
        blocks.extend([sweep.length_chart(view), sweep.overlap_chart(view)]);
    }
    blocks.push(Block::table_or_detail(table(view), 30));
    blocks
}
