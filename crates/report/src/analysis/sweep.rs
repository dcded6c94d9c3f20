//! What a simulation adds: the overlap of offers, and curves over any setting that was swept.

use critlab_analysis::SimulatedGroup;
use critlab_analysis::measures::GroupResult;
use critlab_analysis::words::{Style, count};

use super::View;
use super::groups::length_cell;
use crate::chart::{Axis, Dot, Lines, Panel, Plot, Point, Series};
use crate::table::{CYCLES, SHARE};
use crate::{Block, Cell, Chart, Table};

pub(super) const OVERLAP: Style = Style::Decimals(3);
const MOST_SERIES: usize = 6;

/// Each setting's name in a swept strategy's name, its title, and its value.
type Setting = (&'static str, &'static str, fn(&SimulatedGroup) -> f64);
const SETTINGS: [Setting; 4] = [
    ("alpha", "α (weight of low support against diversity)", |own| own.settings.alpha),
    ("k", "Offers a cycle (k)", |own| own.settings.k as f64),
    ("min-support", "Minimum support", |own| own.settings.min_support),
    ("max-size", "Most parts in an offer", |own| own.settings.max_size as f64),
];

fn charts(view: &View, (name, title, value): Setting) -> Vec<Block> {
    // The strategies that differ only in this setting make one curve.
    let mut curves: Vec<(String, Vec<(f64, &GroupResult)>)> = Vec::new();
    for (group, own) in view.groups.iter().filter_map(|group| Some((group, group.simulation.as_ref()?))) {
        let rest =
            group.name.split(' ').filter(|word| !word.starts_with(&format!("{name}="))).collect::<Vec<_>>().join(" ");
        match curves.iter_mut().find(|curve| curve.0 == rest) {
            Some(curve) => curve.1.push((value(own), group)),
            None => curves.push((rest, vec![(value(own), group)])),
        }
    }
    curves.retain(|curve| curve.1.len() > 1);
    curves.iter_mut().for_each(|curve| curve.1.sort_by(|a, b| a.0.total_cmp(&b.0)));
    let more = if curves.len() > MOST_SERIES {
        format!(" The first {MOST_SERIES} of {} curves.", curves.len())
    } else {
        String::new()
    };
    curves.truncate(MOST_SERIES);
    let mut values: Vec<f64> = curves.iter().flat_map(|curve| &curve.1).map(|point| point.0).collect();
    values.sort_by(f64::total_cmp);
    values.dedup();
    let chart = |measure: &str, up: Axis, point: fn(&GroupResult) -> Option<Dot>| {
        let series = |(name, groups): &(String, Vec<(f64, &GroupResult)>)| {
            let at = |value: &f64| groups.iter().find(|own| own.0 == *value).map(|own| own.1);
            let points = values
                .iter()
                .enumerate()
                .filter_map(|(position, value)| {
                    point(at(value)?).map(|Dot { value, ci, .. }| Point { at: position, value, ci })
                })
                .collect();
            let completion = values
                .iter()
                .map(|value| Cell::number(at(value).and_then(|group| group.completion), Style::Percent(0)).shown())
                .collect();
            Series {
                name: name.clone(),
                points,
                is_reference: false,
                figures: [("completion", completion)].into_iter().filter(|_| measure == "length").collect(),
            }
        };
        let (caption, positions) =
            (format!("{} against {name}.", up.title), values.iter().map(|value| (*value, value.to_string())).collect());
        let panels = vec![Panel { series: curves.iter().map(series).collect(), ..Panel::default() }];
        let footnote =
            format!("n = {} sessions at each point. {}{more}", count(view.groups[0].sessions), view.whiskers());
        Block::Chart(Chart::new(
            &format!("{measure}-by-{name}"),
            caption,
            Plot::Lines(Lines { across: title.into(), positions, up, panels, columns: 1 }),
            footnote,
        ))
    };
    vec![
        chart("overlap", Axis::of_values("Mean pairwise overlap of offers", OVERLAP), |group| {
            group.simulation.as_ref().and_then(|own| Dot::new(own.overlap, own.overlap_ci))
        }),
        chart("length", Axis::of_values("Mean session length (cycles)", CYCLES), |group| {
            group.length.and_then(|own| Dot::new(own.mean, own.ci))
        }),
    ]
}

pub(super) fn blocks(view: &View) -> Vec<Block> {
    let row = |group: &GroupResult| {
        let own = group.simulation.as_ref()?;
        let (settings, offers) = (&own.settings, !group.offers.is_empty());
        let numbers = [
            Cell::number(offers.then_some(settings.k as f64), Style::Count),
            Cell::number(offers.then_some(settings.min_support), CYCLES),
            Cell::number(settings.selector.uses_alpha().then_some(settings.alpha), CYCLES),
        ];
        let results = [
            Cell::estimate(own.overlap, own.overlap_ci, OVERLAP),
            length_cell(group),
            Cell::number(group.completion, SHARE),
        ];
        Some([Cell::text(&group.name)].into_iter().chain(numbers).chain(results))
    };
    let caption = format!("Each strategy's settings, and the mean pairwise overlap of its offers [{}].", view.interval);
    let table =
        Table::new("overlap", caption, &["Strategy", "k", "Min support", "Alpha", "Overlap", "Length", "Completion"])
            .with(view.groups.iter().filter_map(row));
    SETTINGS.into_iter().flat_map(|setting| charts(view, setting)).chain([Block::Table(table)]).collect()
}
