//! One screen of results.

use critlab_analysis::measures::GroupResult;
use critlab_analysis::words::Style;
use critlab_analysis::{Analysis, Comparison, Topic, Verdict};

use super::differences::{Pair, adjusted, pairs, relative_cell, verdict_cell};
use super::length::length_cell;
use super::same_cycle::effect_cell;
use super::{View, frequency, metrics, moderators, scales, sweep, time};
use crate::provenance::accounting_line;
use crate::summary::sparkline;
use crate::table::{CYCLES, SHARE};
use crate::{Cell, Figures, Summary, Table};

const MOST_ROWS: usize = 12;
const SPARK_CYCLES: usize = 10;
const PERCENT: Style = Style::Percent(0);

fn overview(view: &View) -> Table {
    let has_users = !view.is_simulation();
    let row = |group: &GroupResult| {
        let uses = frequency::curve(group).points.into_iter().map(|point| point.share);
        let accepted = group.completion_curve.iter().flatten().map(|point| point.share);
        [
            Cell::text(view.figures.label(&group.name)),
            Cell::number(has_users.then_some(group.users as f64), Style::Count),
            Cell::count(group.sessions),
            length_cell(group, Style::Decimals(1)),
            Cell::number(group.completion, SHARE),
            Cell::number(group.time.map(|time| time.per_session.mean), Style::Significant),
            Cell::number(group.simulation.as_ref().and_then(|simulated| simulated.overlap), sweep::OVERLAP),
            Cell::number(group.frequency.map(|frequency| frequency.mean), SHARE),
            Cell::text(sparkline(uses.take(SPARK_CYCLES))),
            Cell::text(sparkline(accepted.take(SPARK_CYCLES))),
        ]
    };
    let length = format!("length [{}]", view.interval);
    let columns = [
        &view.group.to_lowercase(),
        "users",
        "sessions",
        &length,
        "completion",
        "seconds",
        "overlap",
        "use",
        "use by cycle",
        "accepted by cycle",
    ];
    Table::new("", "", &columns).with(view.groups.iter().map(row))
}

fn use_and_length(view: &View) -> Table {
    let row = |group: &GroupResult| {
        let length = group.same_cycle.length.as_ref()?;
        let split = group.split.as_ref();
        let completions = split.and_then(|split| split.low.completion.zip(split.high.completion));
        let completions = completions.map(|(low, high)| format!("{}→{}", PERCENT.write(low), PERCENT.write(high)));
        let verdict = if length.within_user { length.verdict.words(length.estimate, true) } else { "different people" };
        Some([
            Cell::text(view.figures.label(&group.name)),
            Cell::number(split.map(|split| -split.reduction), PERCENT).signed(),
            Cell::number(split.and_then(|split| Some(-split.expected_reduction?)), PERCENT).signed(),
            Cell::text(completions.unwrap_or_default()),
            effect_cell(Some(length), CYCLES),
            Cell::number(group.same_cycle.completion.as_ref().map(|effect| effect.estimate), Style::Points).signed(),
            Cell::text(verdict),
        ])
    };
    let caption =
        format!("High against low use of {} (the papers' split), then the same user at the same cycle", view.focus);
    let columns =
        ["", "split: length", "if no effect", "completion", "same cycle: cycles left", "completion points", "verdict"];
    Table::new("", caption, &columns).with(view.groups.iter().filter_map(row))
}

/// The main effects, and then the pairs of groups. Of too many pairs, those against the first group.
fn comparisons<'a>(view: &View<'a>) -> Vec<&'a Comparison> {
    let analysis = view.analysis;
    let main_effects =
        analysis.factorial.iter().flat_map(|design| &design.main_effects).map(|effect| &effect.comparison);
    let all = main_effects.clone().chain(&analysis.comparisons);
    if pairs(all.clone()).len() <= MOST_ROWS {
        return all.collect();
    }
    let against_first = analysis.comparisons.iter().filter(|comparison| comparison.a == analysis.comparisons[0].a);
    main_effects.chain(against_first).collect()
}

fn versus(view: &View, a: &str, b: &str) -> Cell {
    Cell::text(format!("{} vs {}", view.figures.label(b), view.figures.label(a)))
}

fn differences(view: &View, comparisons: &[&Comparison]) -> Table {
    let points = |comparison: Option<&Comparison>| {
        let Some(comparison) = comparison else { return Cell::text("") };
        let star = if comparison.verdict.differs() { "*" } else { "" };
        Cell::text(format!("{:>5}{star}", Style::Points.signed(comparison.effect.difference)))
    };
    let row = |pair: Pair| {
        [
            versus(view, pair.a, pair.b),
            pair.length.map_or(Cell::number(None, PERCENT), |length| relative_cell(length, PERCENT)),
            pair.length.map_or(Cell::text(""), |length| verdict_cell(view, length)),
            points(pair.frequency),
            points(pair.completion),
        ]
    };
    let caption =
        format!("Differences{} (use and completion in points; * and verdicts are Holm-corrected)", adjusted(view));
    Table::new("", caption, &["", "length", "verdict", "  use", "completion"])
        .with(pairs(comparisons.iter().copied()).into_iter().map(row))
}

fn metric_differences(view: &View, comparisons: &[&Comparison]) -> Table {
    let mut table = Table::new("", "", &["metric", "", "difference", "verdict"]);
    for comparison in comparisons {
        let measure = view.analysis.measure(&comparison.metric);
        if measure.is_extra() {
            table.row([
                Cell::text(&comparison.metric),
                versus(view, &comparison.a, &comparison.b),
                Cell::effect(Some(comparison.effect), measure.style()),
                verdict_cell(view, comparison),
            ]);
        }
    }
    table
}

/// What the tables do not say by themselves.
fn conclusions(view: &View) -> Vec<String> {
    let best = view.analysis.best.iter().filter(|best| view.analysis.measure(&best.metric).is_duration());
    let mut sentences: Vec<String> = best.map(|best| best.sentence.clone()).collect();
    sentences.extend(view.findings(Topic::Leaving));
    for finding in &view.analysis.findings {
        if view.groups.len() == 1 && finding.verdict.is_some_and(|verdict| verdict != Verdict::Untestable) {
            sentences.push(finding.sentence.clone());
        }
    }
    sentences
}

pub fn summary(analysis: &Analysis, figures: &Figures) -> Summary {
    let view = &View::new(analysis, figures);
    let mut summary = Summary::default();
    summary.heading(format!("{}{}", if analysis.simulated { "Simulated: " } else { "" }, view.scope()));
    let of_use = if view.has_use() { format!("; use is of {}", view.focus) } else { String::new() };
    summary.text(format!("Length is in cycles, over {}{of_use}.", view.population()));
    if analysis.accounting.read > analysis.accounting.kept {
        summary.text(accounting_line(&analysis.accounting));
    }
    summary.table(overview(view), if view.is_simulation() { 4 * MOST_ROWS } else { MOST_ROWS });

    let comparisons = comparisons(view);
    summary.table(differences(view, &comparisons), MOST_ROWS);
    let mut interactions = analysis.factorial.iter().flat_map(|design| &design.interactions);
    if let Some(interaction) = interactions.find(|interaction| interaction.metric == "length") {
        summary.text(&interaction.sentence);
    }
    if !view.is_simulation() {
        summary.table(use_and_length(view), MOST_ROWS);
    }
    // With no pauses, the mean time in the overview says enough.
    if view.groups.iter().any(|group| group.time.is_some_and(|time| time.pauses > 0)) {
        summary.table(time::table(view).labelled(figures), MOST_ROWS);
    }
    summary.table(metrics::table(view).labelled(figures), 2 * MOST_ROWS);
    summary.table(metric_differences(view, &comparisons), MOST_ROWS);
    summary.table(scales::table(view), MOST_ROWS);
    summary.table(moderators::table(view), 2 * MOST_ROWS);
    for sentence in conclusions(view) {
        summary.gap();
        summary.text(sentence);
    }
    for notice in crate::simulation::notices(analysis) {
        summary.gap();
        summary.text(notice);
    }
    summary.warnings(analysis.warnings.iter().filter(|warning| !warning.is_aside && warning.code != "simulated"));
    summary
}
