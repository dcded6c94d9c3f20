//! The median split and the buckets. Every table and chart of them also carries completion, the values
//! expected with no effect, and the same-cycle estimates.

use critlab_analysis::measures::{Band, GroupResult};
use critlab_analysis::words::{Style, count};

use super::View;
use super::same_cycle::{compares, effect_cell};
use crate::chart::{Across, Axis, Lines, Panel, Plot, Point, Series};
use crate::table::{CYCLES, SHARE};
use crate::{Block, Cell, Chart, Table};

const QUARTERS: [&str; 4] = ["0–25", "25–50", "50–75", "75–100"];
const SAME_CYCLE: [&str; 3] = ["Same-cycle length", "Same-cycle completion", "Compares"];

fn same_cycle_cells(group: &GroupResult) -> [Cell; 3] {
    let length = group.same_cycle.length.as_ref();
    [
        effect_cell(length, CYCLES),
        effect_cell(group.same_cycle.completion.as_ref(), Style::Points),
        Cell::text(length.map_or("", compares)),
    ]
}

fn same_cycle_notes(group: &GroupResult) -> Vec<String> {
    let mut notes = Vec::new();
    if let Some(length) = &group.same_cycle.length {
        notes.push(format!("Same cycle, {}:", compares(length)));
        notes.push(format!("{} cycles left", effect_cell(Some(length), CYCLES).shown()));
    }
    if let Some(completion) = &group.same_cycle.completion {
        notes.push(format!("{} points completion", effect_cell(Some(completion), Style::Points).shown()));
    }
    notes
}

fn panel(view: &View, group: &GroupResult, bands: &[Band]) -> Panel {
    let placed = || bands.iter().enumerate().map(|(index, band)| (index as f64, band));
    let lengths = placed().filter_map(|(x, band)| Some(Point { x, value: band.length?, ci: band.length_ci }));
    let mut observed = Series::new("Observed", lengths).with_figures("n", placed().map(|(x, band)| (x, count(band.n))));
    if group.completion.is_some() {
        let shares = placed().map(|(x, band)| (x, Cell::number(band.completion, Style::Percent(0)).shown()));
        observed = observed.with_figures("completion", shares);
    }
    let expected = placed().filter_map(|(x, band)| Some(Point { x, value: band.expected_length?, ci: None }));
    let series = vec![observed, Series::new("Expected with no effect", expected).as_reference()];
    Panel::new(view.panel_title(&group.name), series).with_notes(same_cycle_notes(group))
}

/// `bands` gives a group's, if it has any.
fn chart(
    view: &View,
    name: &str,
    caption: &str,
    across: Across,
    bands: fn(&GroupResult) -> Option<Vec<Band>>,
) -> Block {
    let panels = view.panelled().into_iter().filter_map(|group| Some(panel(view, group, &bands(group)?))).collect();
    let lines = Lines::new(across, Axis::of_values("Mean length (cycles)", CYCLES), panels);
    let footnote = format!(
        "Use of {}. n and completion: all sessions; length: {}. {}{}",
        view.focus,
        view.population(),
        view.whiskers(),
        view.panelled_note()
    );
    Block::Chart(Chart::new(name, caption, Plot::Lines(lines), footnote))
}

fn split_table(view: &View) -> Table {
    let row = |group: &GroupResult| {
        let split = group.split.as_ref()?;
        let cells = [
            Cell::group(&group.name),
            Cell::estimate(split.low.length, split.low.length_ci, CYCLES),
            Cell::estimate(split.high.length, split.high.length_ci, CYCLES),
            Cell::number(split.low.completion, SHARE),
            Cell::number(split.high.completion, SHARE),
            Cell::number(split.reduction, SHARE),
            Cell::number(split.expected_reduction, SHARE),
        ];
        Some(cells.into_iter().chain(same_cycle_cells(group)))
    };
    let caption = format!(
        "The median split, beside the reduction expected with no effect and the same-cycle estimates, in cycles and \
         points [{}].",
        view.interval
    );
    let halves = ["Low length", "High length", "Low completion", "High completion", "Reduction", "Expected reduction"];
    Table::new("split", caption, &[&[view.group.as_str()], &halves[..], &SAME_CYCLE].concat())
        .with(view.groups.iter().filter_map(row))
}

fn split_tests_table(view: &View) -> Table {
    let row = |group: &GroupResult| {
        let split = group.split.as_ref()?;
        Some([
            Cell::group(&group.name),
            Cell::number(split.median, SHARE),
            Cell::count(split.low.n),
            Cell::count(split.high.n),
            Cell::number(split.low.frequency, SHARE),
            Cell::number(split.high.frequency, SHARE),
            Cell::number(split.welch.map(|test| test.t), CYCLES),
            Cell::number(split.welch.map(|test| test.df), Style::Decimals(1)),
            Cell::p(split.welch.map(|test| test.p)),
            Cell::number(split.mann_whitney.u, Style::Decimals(1)),
            Cell::p(split.mann_whitney.p),
        ])
    };
    let caption = "The papers' method: the halves and their tests. These take sessions as independent and find a \
        difference where there is no effect, so no verdict rests on them.";
    let halves = [&view.group, "Median", "Low n", "High n", "Low use", "High use"];
    let tests = ["Welch t", "df", "Welch p", "U", "Mann-Whitney p"];
    Table::new("split-tests", caption, &[&halves[..], &tests].concat()).with(view.groups.iter().filter_map(row))
}

fn bucket_table(view: &View) -> Table {
    let caption =
        format!("Length by application frequency, with each group's same-cycle estimates [{}].", view.interval);
    let columns = [&view.group, "Frequency", "n", "Length", "Expected length", "Completion"];
    let mut table = Table::new("buckets", caption, &[&columns[..], &SAME_CYCLE].concat());
    for group in view.groups {
        for (bucket, range) in group.buckets.iter().zip(QUARTERS) {
            let band = bucket.band;
            let cells = [
                Cell::group(&group.name),
                Cell::text(format!("{range}%")),
                Cell::count(band.n),
                Cell::estimate(band.length, band.length_ci, CYCLES),
                Cell::number(band.expected_length, CYCLES),
                Cell::number(band.completion, SHARE),
            ];
            table.row(cells.into_iter().chain(same_cycle_cells(group)));
        }
    }
    table
}

pub(super) fn blocks(view: &View) -> Vec<Block> {
    let split = chart(
        view,
        "split",
        "Session length below and above the median application frequency.",
        Across::categories("Application frequency", ["Low", "High"]),
        |group| group.split.as_ref().map(|split| vec![split.low, split.high]),
    );
    let buckets = chart(
        view,
        "buckets",
        "Session length by application frequency.",
        Across::categories("Application frequency (%)", QUARTERS),
        |group| group.frequency.map(|_| group.buckets.iter().map(|bucket| bucket.band).collect()),
    );
    vec![
        split,
        Block::table_or_detail(split_table(view), 12),
        Block::Detail(split_tests_table(view)),
        buckets,
        Block::Detail(bucket_table(view)),
    ]
}
