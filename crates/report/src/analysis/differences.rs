//! Pairwise comparisons, main effects and interactions.

use critlab_analysis::measures::Kind;
use critlab_analysis::words::{Style, count};
use critlab_analysis::{Comparison, Interaction};

use super::View;
use crate::chart::{Axis, Dot, Forest, ForestRow, Plot};
use crate::table::{CYCLES, SHARE};
use crate::{Block, Cell, Chart, Table};

pub(crate) fn relative_cell(comparison: &Comparison, style: Style) -> Cell {
    Cell::estimate(comparison.relative.map(|own| own.estimate), comparison.relative.and_then(|own| own.ci), style)
        .signed()
}

pub(super) fn verdict_cell(view: &View, own: &Comparison) -> Cell {
    Cell::text(
        own.verdict
            .words(own.effect.difference, matches!(view.analysis.measure(&own.metric).kind, Kind::Length | Kind::Time)),
    )
}

fn table(view: &View, name: &str, subject: &str, comparisons: &[&Comparison]) -> Block {
    let row = |own: &&Comparison| {
        let style = view.analysis.measure(&own.metric).style();
        [
            Cell::text(&own.metric),
            Cell::text(&own.a),
            Cell::text(&own.b),
            Cell::effect(Some(own.effect), style),
            relative_cell(own, SHARE),
            Cell::number(own.effect_size, CYCLES).signed(),
            Cell::p(own.effect.p),
            Cell::p(own.p_holm),
            verdict_cell(view, own),
        ]
    };
    let caption = format!(
        "{subject}: b − a [{}]. Lengths differ in cycles, times in seconds, and shares in points.",
        view.interval
    );
    let table = Table::new(
        name,
        caption,
        &["Metric", "a", "b", "Difference", "Relative", "Effect size", "p", "Holm p", "Verdict"],
    )
    .with(comparisons.iter().map(row));
    if table.rows.len() > 36 { Block::Detail(table) } else { Block::Table(table) }
}

/// For each pair in order, its comparisons of length, frequency and completion.
pub(super) fn by_pair<'a>(comparisons: &[&'a Comparison]) -> Vec<(&'a Comparison, [Option<&'a Comparison>; 3])> {
    let mut pairs: Vec<(&Comparison, [Option<&Comparison>; 3])> = Vec::new();
    for &own in comparisons {
        if let Some(metric) = ["length", "frequency", "completion"].iter().position(|&metric| metric == own.metric) {
            let known = pairs.iter().position(|pair| pair.0.is_of_pair(own)).unwrap_or(pairs.len());
            pairs.resize(pairs.len().max(known + 1), (own, [None; 3]));
            pairs[known].1[metric] = Some(own);
        }
    }
    pairs
}

fn chart(view: &View, name: &str, caption: &str, comparisons: &[&Comparison]) -> Block {
    let (mut rows, mut heading) = (Vec::new(), None);
    for (pair, metrics) in by_pair(comparisons) {
        if heading.replace(&pair.a) != Some(&pair.a) {
            rows.push(ForestRow { label: format!("Against {}", pair.a), ..ForestRow::default() });
        }
        let dots = metrics.map(|own| own.and_then(|own| Dot::new(own.effect.difference, own.effect.ci))).into();
        rows.push(ForestRow { label: pair.b.clone(), dots, notes: vec![count(pair.effect.users)] });
    }
    let panels =
        [("Length (cycles)", CYCLES), ("Frequency (points)", Style::Points), ("Completion (points)", Style::Points)];
    let plot = Plot::Forest(Forest {
        panels: panels.map(|(title, style)| Axis::of_differences(title, style)).into(),
        notes: vec![view.unit()],
        rows,
    });
    let footnote = format!(
        "Differences. {} They are not corrected for multiple comparisons. The count is of the smaller group.",
        view.whiskers()
    );
    Block::Chart(Chart::new(name, caption, plot, footnote))
}

pub(super) fn pairs(view: &View) -> Vec<Block> {
    let comparisons: Vec<&Comparison> = view.analysis.comparisons.iter().collect();
    let adjusted = comparisons.iter().filter(|own| own.task_adjusted.is_some()).map(|own| {
        let [plain, adjusted] = [Some(own.effect), own.task_adjusted].map(|effect| Cell::effect(effect, CYCLES));
        [
            Cell::text(&own.a),
            Cell::text(&own.b),
            plain,
            adjusted,
            Cell::p(own.task_adjusted.and_then(|effect| effect.p)),
        ]
    });
    let caption =
        format!("The difference in length, b − a, and the same between sessions with one target [{}].", view.interval);
    let adjusted =
        Table::new("task-adjusted", caption, &["a", "b", "Difference", "Adjusted for task", "p"]).with(adjusted);
    let sentences = comparisons.iter().map(|own| [Cell::text(&own.sentence)]);
    vec![
        chart(view, "comparisons", "Differences between the groups.", &comparisons),
        table(view, "comparisons", "Pairwise comparisons", &comparisons),
        if adjusted.rows.len() > 12 { Block::Detail(adjusted) } else { Block::Table(adjusted) },
        Block::Detail(
            Table::new("sentences", "Each comparison as a sentence for a paper.", &["Sentence"]).with(sentences),
        ),
    ]
}

pub(super) fn time(view: &View) -> [Block; 1] {
    [table(view, "time-comparisons", "Time per session", &view.analysis.time_comparisons.iter().collect::<Vec<_>>())]
}

pub(super) fn factorial(view: &View) -> Vec<Block> {
    let Some(design) = &view.analysis.factorial else { return Vec::new() };
    let effects: Vec<&Comparison> = design.main_effects.iter().map(|effect| &effect.comparison).collect();
    let row = |own: &Interaction| {
        let style = view.analysis.measure(&own.metric).style();
        let names = [
            own.metric.clone(),
            format!("{} {}", own.levels[1], own.factor),
            format!("{} {}, then {}", own.across, own.across_levels[0], own.across_levels[1]),
        ];
        let sizes = own.relative_effects.map(|relative| Cell::number(relative, SHARE).signed());
        let tests = [
            Cell::effect(Some(own.effect), style),
            Cell::estimate(own.ratio, own.ratio_ci, CYCLES),
            Cell::p(own.p_holm),
        ];
        let verdict = if own.verdict.differs() { "interaction" } else { own.verdict.words(0.0, false) };
        names.map(Cell::text).into_iter().chain(sizes).chain(tests).chain([Cell::text(verdict)])
    };
    let caption = format!(
        "Interactions: one factor's effect at two levels of another, the difference of those effects, and the ratio of their ratios [{}].",
        view.interval
    );
    let columns = ["Metric", "Effect of", "With", "First", "Second", "Difference", "Ratio", "Holm p", "Verdict"];
    vec![
        chart(view, "main-effects", "Main effects, each group weighing the same.", &effects),
        table(view, "main-effects", "Main effects", &effects),
        Block::Table(Table::new("interactions", caption, &columns).with(design.interactions.iter().map(row))),
    ]
}
