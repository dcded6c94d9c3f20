//! Comparisons of two groups, or of two levels of a factor.

use critlab_analysis::Comparison;
use critlab_analysis::measures::Measure;
use critlab_analysis::words::{Style, count, list};

use super::{View, answer};
use crate::chart::{Axis, Dot, Forest, ForestRow, Plot};
use crate::table::{CYCLES, SHARE};
use crate::{Block, Cell, Chart, Table};

/// Beside a chart stand this many sentences on one measure.
const MOST_SENTENCES: usize = 2;

/// What is known of `b` against `a`.
pub(super) struct Pair<'a> {
    pub a: &'a str,
    pub b: &'a str,
    pub users: usize,
    pub length: Option<&'a Comparison>,
    pub frequency: Option<&'a Comparison>,
    pub completion: Option<&'a Comparison>,
}

/// In the order in which they first come.
pub(super) fn pairs<'a>(comparisons: impl IntoIterator<Item = &'a Comparison>) -> Vec<Pair<'a>> {
    let mut pairs: Vec<Pair> = Vec::new();
    for comparison in comparisons {
        let Comparison { a, b, metric, effect, .. } = comparison;
        if !["length", "frequency", "completion"].contains(&metric.as_str()) {
            continue;
        }
        let index = pairs.iter().position(|pair| pair.a == a && pair.b == b).unwrap_or(pairs.len());
        if index == pairs.len() {
            pairs.push(Pair { a, b, users: effect.users, length: None, frequency: None, completion: None });
        }
        match metric.as_str() {
            "length" => pairs[index].length = Some(comparison),
            "frequency" => pairs[index].frequency = Some(comparison),
            _ => pairs[index].completion = Some(comparison),
        }
    }
    pairs
}

pub(crate) fn relative_cell(comparison: &Comparison, style: Style) -> Cell {
    let relative = comparison.relative;
    Cell::estimate(relative.map(|change| change.estimate), relative.and_then(|change| change.ci), style).signed()
}

pub(super) fn verdict_cell(view: &View, comparison: &Comparison) -> Cell {
    let is_length = view.analysis.measure(&comparison.metric).is_duration();
    Cell::text(comparison.verdict.words(comparison.effect.difference, is_length))
}

/// The sentences of the clearest few differences in one measure, or of the nearest to one if there is none.
pub(super) fn clearest(comparisons: &[Comparison], metric: &str) -> Vec<String> {
    let mut family: Vec<&Comparison> = comparisons.iter().filter(|comparison| comparison.metric == metric).collect();
    let p = |comparison: &Comparison| comparison.effect.p.unwrap_or(1.0);
    family.sort_by(|a, b| b.verdict.differs().cmp(&a.verdict.differs()).then(p(a).total_cmp(&p(b))));
    let differing = family.iter().filter(|comparison| comparison.verdict.differs()).count();
    family.iter().take(differing.clamp(1, MOST_SENTENCES)).map(|comparison| comparison.sentence.clone()).collect()
}

/// `, adjusted for order`, or nothing.
pub(super) fn adjusted(view: &View) -> String {
    let adjusted_for = &view.analysis.adjusted_for;
    if adjusted_for.is_empty() { String::new() } else { format!(", adjusted for {}", list(adjusted_for)) }
}

pub(super) fn table(view: &View, name: &str, subject: &str, comparisons: &[Comparison]) -> Block {
    let row = |comparison: &Comparison| {
        [
            Cell::text(&comparison.metric),
            Cell::group(&comparison.a),
            Cell::group(&comparison.b),
            Cell::effect(Some(comparison.effect), view.analysis.measure(&comparison.metric).style()),
            relative_cell(comparison, SHARE),
            Cell::number(comparison.effect_size, CYCLES).signed(),
            Cell::p(comparison.effect.p),
            Cell::p(comparison.p_holm),
            verdict_cell(view, comparison),
        ]
    };
    let caption = format!(
        "{subject}: b − a{} [{}]. Lengths differ in cycles, times in seconds, and shares in points.",
        adjusted(view),
        view.interval
    );
    let columns = ["Metric", "a", "b", "Difference", "Relative", "Effect size", "p", "Holm p", "Verdict"];
    Block::table_or_detail(Table::new(name, caption, &columns).with(comparisons.iter().map(row)), 12)
}

pub(super) fn chart(view: &View, name: &str, caption: &str, comparisons: &[Comparison]) -> Block {
    let dot = |comparison: Option<&Comparison>| Dot::new(comparison?.effect.difference, comparison?.effect.ci);
    let mut rows = Vec::new();
    for against_one in pairs(comparisons).chunk_by(|first, second| first.a == second.a) {
        rows.push(ForestRow::heading(format!("Against {}", view.figures.label(against_one[0].a))));
        for pair in against_one {
            let dots = [pair.length, pair.frequency, pair.completion].map(dot).into();
            rows.push(ForestRow { label: pair.b.into(), dots, notes: vec![count(pair.users)] });
        }
    }
    let panels = vec![
        Axis::of_differences("Length (cycles)", CYCLES),
        Axis::of_differences("Frequency (points)", Style::Points),
        Axis::of_differences("Completion (points)", Style::Points),
    ];
    let footnote = format!(
        "Differences{}. {} They are not corrected for multiple comparisons. The count is of the smaller group.",
        adjusted(view),
        view.whiskers()
    );
    Block::Chart(Chart::new(name, caption, Plot::Forest(Forest { panels, notes: vec![view.unit()], rows }), footnote))
}

fn task_adjusted(view: &View) -> Table {
    let row = |comparison: &Comparison| {
        let adjusted = comparison.task_adjusted?;
        Some([
            Cell::group(&comparison.a),
            Cell::group(&comparison.b),
            Cell::effect(Some(comparison.effect), CYCLES),
            Cell::effect(Some(adjusted), CYCLES),
            Cell::p(adjusted.p),
        ])
    };
    let caption =
        format!("The difference in length, b − a, and the same between sessions with one target [{}].", view.interval);
    Table::new("task-adjusted", caption, &["a", "b", "Difference", "Adjusted for task", "p"])
        .with(view.analysis.comparisons.iter().filter_map(row))
}

pub(super) fn blocks(view: &View) -> Vec<Block> {
    let comparisons = &view.analysis.comparisons;
    let all = comparisons.iter().chain(&view.analysis.time_comparisons);
    let sentences = Table::new("sentences", "Each comparison as a sentence for a paper.", &["Sentence"])
        .with(all.map(|comparison| [Cell::text(&comparison.sentence)]));
    // Of two groups, the one comparison is also that of the best against the runner-up.
    let best = answer::shortest(view).filter(|_| view.groups.len() > 2);
    let mut beside_chart = Vec::from_iter(best.map(|best| best.comparison.sentence.clone()));
    for sentence in [clearest(comparisons, Measure::LENGTH), clearest(comparisons, Measure::COMPLETION)].concat() {
        if !beside_chart.contains(&sentence) {
            beside_chart.push(sentence);
        }
    }
    vec![
        chart(view, "comparisons", "Differences between the groups.", comparisons),
        Block::Sentences(beside_chart),
        table(view, "comparisons", "Pairwise comparisons", comparisons),
        Block::table_or_detail(task_adjusted(view), 3),
        Block::Detail(sentences),
    ]
}
