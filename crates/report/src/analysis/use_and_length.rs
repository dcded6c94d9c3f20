//! The median split and the buckets. Every table and chart of them also carries completion, the values
//! expected with no effect, and the same-cycle estimates.

use critlab_analysis::measures::{Band, GroupResult, SameCycle};
use critlab_analysis::words::{Style, count};

use super::View;
use crate::chart::{Axis, Dot, Forest, ForestRow, Lines, Panel, Plot, Point, Series};
use crate::table::{CYCLES, SHARE};
use crate::{Block, Cell, Chart, Table};

const QUARTERS: [&str; 4] = ["0–25", "25–50", "50–75", "75–100"];
const SAME_CYCLE: [&str; 3] = ["Same-cycle length", "Same-cycle completion", "Compares"];

pub(super) fn effect_cell(effect: &Option<SameCycle>, style: Style) -> Cell {
    Cell::estimate(effect.as_ref().map(|own| own.estimate), effect.as_ref().and_then(|own| own.ci), style).signed()
}

fn compares(effect: &Option<SameCycle>) -> &'static str {
    effect.as_ref().map_or("", |own| if own.within_user { "same user" } else { "different people" })
}

fn same_cycle_cells(group: &GroupResult) -> [Cell; 3] {
    let effects = &group.same_cycle;
    [
        effect_cell(&effects.length, CYCLES),
        effect_cell(&effects.completion, Style::Points),
        Cell::text(compares(&effects.length)),
    ]
}

fn panel(view: &View, group: &GroupResult, bands: &[Band]) -> Panel {
    let points = |value: fn(&Band) -> Option<Dot>| {
        bands
            .iter()
            .enumerate()
            .filter_map(|(at, band)| value(band).map(|Dot { value, ci, .. }| Point { at, value, ci }))
            .collect()
    };
    let mut figures = vec![("n", bands.iter().map(|band| count(band.n)).collect())];
    figures.extend(group.completion.map(|_| {
        ("completion", bands.iter().map(|band| Cell::number(band.completion, Style::Percent(0)).shown()).collect())
    }));
    let observed = Series {
        name: "Observed".into(),
        points: points(|band| Dot::new(band.length, band.length_ci)),
        is_reference: false,
        figures,
    };
    let expected = Series {
        name: "Expected with no effect".into(),
        points: points(|band| Dot::new(band.expected_length, None)),
        is_reference: true,
        figures: Vec::new(),
    };
    let effects = &group.same_cycle;
    let note = |effect: &Option<SameCycle>, style, unit: &str| {
        effect.as_ref().map(|_| format!("{} {unit}", effect_cell(effect, style).shown()))
    };
    let heading = effects.length.as_ref().map(|_| format!("Same cycle, {}:", compares(&effects.length)));
    let notes = [
        heading,
        note(&effects.length, CYCLES, "cycles left"),
        note(&effects.completion, Style::Points, "points completion"),
    ];
    let title = if view.groups.len() > 1 { group.name.clone() } else { String::new() };
    Panel { title, series: vec![observed, expected], notes: notes.into_iter().flatten().collect() }
}

fn chart(
    view: &View,
    name: &str,
    caption: &str,
    across: String,
    labels: &[&str],
    bands: fn(&GroupResult) -> Vec<Band>,
) -> Block {
    let (groups, note) = view.panelled();
    let panels: Vec<Panel> = groups
        .iter()
        .map(|group| (group, bands(group)))
        .filter(|own| !own.1.is_empty())
        .map(|(group, bands)| panel(view, group, &bands))
        .collect();
    let positions = labels.iter().zip(0..).map(|(&label, at)| (f64::from(at), label.into())).collect();
    let columns = if [2, 4].contains(&panels.len()) { 2 } else { 3 };
    let lines = Lines { across, positions, up: Axis::of_values("Mean length (cycles)", CYCLES), panels, columns };
    let footnote = format!(
        "Use of {}. n and completion: all sessions; length: {}. {}{note}",
        view.focus,
        view.population(),
        view.whiskers()
    );
    Block::Chart(Chart::new(name, caption, Plot::Lines(lines), footnote))
}

fn split_tables(view: &View) -> [Block; 2] {
    let splits = || view.groups.iter().filter_map(|group| Some((group, group.split.as_ref()?)));
    let columns = [
        &view.group,
        "Low length",
        "High length",
        "Low completion",
        "High completion",
        "Reduction",
        "Expected reduction",
    ];
    let rows = splits().map(|(group, split)| {
        let lengths = [split.low, split.high].map(|half| Cell::estimate(half.length, half.length_ci, CYCLES));
        let shares = [split.low.completion, split.high.completion, Some(split.reduction), split.expected_reduction]
            .map(|share| Cell::number(share, SHARE));
        [Cell::text(&group.name)].into_iter().chain(lengths).chain(shares).chain(same_cycle_cells(group))
    });
    let caption = format!(
        "The median split, beside the reduction expected with no effect and the same-cycle estimates, in cycles and points [{}].",
        view.interval
    );
    let split = Table::new("split", caption, &[&columns[..], &SAME_CYCLE].concat()).with(rows);
    let columns = [
        &view.group,
        "Median",
        "Low n",
        "High n",
        "Low use",
        "High use",
        "Welch t",
        "df",
        "Welch p",
        "U",
        "Mann-Whitney p",
    ];
    let rows = splits().map(|(group, split)| {
        [
            Cell::text(&group.name),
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
        ]
    });
    let caption = "The papers' method: the halves and their tests. These take sessions as independent and find a difference where there is no effect, so no verdict rests on them.";
    [Block::Table(split), Block::Table(Table::new("split-tests", caption, &columns).with(rows))]
}

fn bucket_table(view: &View) -> Block {
    let rows = view.groups.iter().flat_map(|group| {
        group.buckets.iter().zip(QUARTERS).map(move |(bucket, range)| {
            let band = bucket.band;
            let lengths = [
                Cell::estimate(band.length, band.length_ci, CYCLES),
                Cell::number(band.expected_length, CYCLES),
                Cell::number(band.completion, SHARE),
            ];
            [Cell::text(&group.name), Cell::text(format!("{range}%")), Cell::count(band.n)]
                .into_iter()
                .chain(lengths)
                .chain(same_cycle_cells(group))
        })
    });
    let columns = [&view.group, "Frequency", "n", "Length", "Expected length", "Completion"];
    let caption =
        format!("Length by application frequency, with each group's same-cycle estimates [{}].", view.interval);
    Block::Detail(Table::new("buckets", caption, &[&columns[..], &SAME_CYCLE].concat()).with(rows))
}

fn same_cycle(view: &View) -> [Block; 2] {
    let row = |group: &GroupResult| {
        let effects = [&group.same_cycle.length, &group.same_cycle.completion];
        let is_between = effects.iter().any(|effect| effect.as_ref().is_some_and(|own| !own.within_user));
        ForestRow {
            label: format!("{}{}", group.name, if is_between { " (different people)" } else { "" }),
            dots: effects.map(|effect| effect.as_ref().and_then(|own| Dot::new(own.estimate, own.ci))).into(),
            notes: vec![count(effects[0].as_ref().map_or(0, |own| own.users))],
        }
    };
    let panels =
        vec![Axis::of_differences("Cycles left", CYCLES), Axis::of_differences("Completion (points)", Style::Points)];
    let plot = Plot::Forest(Forest { panels, notes: vec![view.unit()], rows: view.groups.iter().map(row).collect() });
    let caption = format!("What followed {} against other feedback, at the same cycle", view.focus);
    let rows = view.groups.iter().flat_map(|group| {
        let outcomes = [
            ("cycles left", &group.same_cycle.length, CYCLES),
            ("completion (points)", &group.same_cycle.completion, Style::Points),
        ];
        outcomes.into_iter().filter_map(move |(outcome, effect, style)| {
            let own = effect.as_ref()?;
            let verdict = Cell::text(own.verdict.words(own.estimate, style == CYCLES));
            Some([
                Cell::text(&group.name),
                Cell::text(outcome),
                Cell::text(compares(effect)),
                Cell::count(own.users),
                effect_cell(effect, style),
                Cell::p(own.p),
                Cell::p(own.p_holm),
                verdict,
            ])
        })
    });
    let columns = [&view.group, "Outcome", "Compares", "Users", "Estimate", "p", "Holm p", "Verdict"];
    let footnote = format!(
        "After {}, against other feedback at the same cycle; an association, since users chose. {}",
        view.focus,
        view.whiskers()
    );
    [
        Block::Chart(Chart::new("same-cycle", format!("{caption}."), plot, footnote)),
        Block::Table(Table::new("same-cycle", format!("{caption} [{}].", view.interval), &columns).with(rows)),
    ]
}

pub(super) fn blocks(view: &View) -> Vec<Block> {
    let lead = "Frequency is a ratio over length, so short sessions can look like heavy use whatever the feedback does. \
        Read the split against what is expected with no effect, and base conclusions on the same-cycle estimates.";
    let halves = |group: &GroupResult| group.split.iter().flat_map(|split| [split.low, split.high]).collect();
    let quarters = |group: &GroupResult| {
        group.buckets.iter().map(|bucket| bucket.band).filter(|_| group.frequency.is_some()).collect()
    };
    let split = chart(
        view,
        "split",
        "Session length below and above the median application frequency.",
        "Application frequency".into(),
        &["Low", "High"],
        halves,
    );
    let buckets = chart(
        view,
        "buckets",
        "Session length by application frequency.",
        "Application frequency (%)".into(),
        &QUARTERS,
        quarters,
    );
    [Block::Text(lead.into())]
        .into_iter()
        .chain(same_cycle(view))
        .chain([split])
        .chain(split_tables(view))
        .chain([buckets, bucket_table(view)])
        .collect()
}
