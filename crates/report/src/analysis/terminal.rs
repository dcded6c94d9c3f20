//! One screen of results.

use critlab_analysis::measures::{GroupResult, Kind};
use critlab_analysis::words::Style;
use critlab_analysis::{Analysis, Comparison, Verdict};

use super::by_cycle::fewest_sessions;
use super::differences::{by_pair, relative_cell, verdict_cell};
use super::groups::metric_table;
use super::use_and_length::effect_cell;
use super::{View, sweep};
use crate::provenance::accounting_line;
use crate::summary::sparkline;
use crate::table::{CYCLES, SHARE};
use crate::{Cell, Summary, Table};

const MOST_ROWS: usize = 12;
const SPARK_CYCLES: usize = 10;
const PERCENT: Style = Style::Percent(0);

fn overview(view: &View) -> Table {
    let row = |group: &GroupResult| {
        let uses = group.per_cycle.iter().take(SPARK_CYCLES).take_while(|cycle| cycle.n >= fewest_sessions(group));
        [
            Cell::text(&group.name),
            Cell::number((!view.is_simulation()).then_some(group.users as f64), Style::Count),
            Cell::count(group.sessions),
            Cell::estimate(group.length.map(|own| own.mean), group.length.and_then(|own| own.ci), Style::Decimals(1)),
            Cell::number(group.completion, SHARE),
            Cell::number(group.time.map(|own| own.per_session.mean), Style::Significant),
            Cell::number(group.simulation.as_ref().and_then(|own| own.overlap), sweep::OVERLAP),
            Cell::number(group.frequency.map(|own| own.mean), SHARE),
            Cell::text(sparkline(uses.map(|cycle| cycle.share))),
            Cell::text(sparkline(group.completion_curve.iter().flatten().take(SPARK_CYCLES).map(|point| point.share))),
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
        let (split, effects) = (group.split.as_ref(), &group.same_cycle);
        let completion = split.and_then(|own| own.low.completion.zip(own.high.completion));
        let length = effects.length.as_ref()?;
        Some([
            Cell::text(&group.name),
            Cell::number(split.map(|own| -own.reduction), PERCENT).signed(),
            Cell::number(split.and_then(|own| Some(-own.expected_reduction?)), PERCENT).signed(),
            Cell::text(
                completion
                    .map_or(String::new(), |(low, high)| format!("{}→{}", PERCENT.write(low), PERCENT.write(high))),
            ),
            effect_cell(&effects.length, CYCLES),
            Cell::number(effects.completion.as_ref().map(|own| own.estimate), Style::Points).signed(),
            Cell::text(if length.within_user {
                length.verdict.words(length.estimate, true)
            } else {
                "different people"
            }),
        ])
    };
    let caption =
        format!("High against low use of {} (the papers' split), then the same user at the same cycle", view.focus);
    let columns =
        ["", "split: length", "if no effect", "completion", "same cycle: cycles left", "completion points", "verdict"];
    Table::new("", caption, &columns).with(view.groups.iter().filter_map(row))
}

fn differences(view: &View, caption: &str, comparisons: &[&Comparison]) -> Table {
    let points = |own: Option<&Comparison>| {
        Cell::text(own.map_or(String::new(), |own| {
            format!(
                "{:>5}{}",
                Style::Points.signed(own.effect.difference),
                if own.verdict.differs() { "*" } else { "" }
            )
        }))
    };
    let row = |(pair, [length, frequency, completion]): (&Comparison, [Option<&Comparison>; 3])| {
        let (change, verdict) = length.map_or((Cell::number(None, PERCENT), Cell::text("")), |own| {
            (relative_cell(own, PERCENT), verdict_cell(view, own))
        });
        [Cell::text(format!("{} vs {}", pair.b, pair.a)), change, verdict, points(frequency), points(completion)]
    };
    Table::new("", caption, &["", "length", "verdict", "  use", "completion"])
        .with(by_pair(comparisons).into_iter().map(row))
}

pub fn summary(analysis: &Analysis) -> Summary {
    let (view, mut summary) = (&View::new(analysis), Summary::default());
    summary.heading(format!("{}{}", if analysis.simulated { "Simulated: " } else { "" }, view.scope()));
    summary.text(format!("Length is in cycles, over {}; use is of {}.", view.population(), view.focus));
    if analysis.accounting.read > analysis.accounting.kept {
        summary.text(accounting_line(&analysis.accounting));
    }
    summary.table(overview(view), if view.is_simulation() { 4 * MOST_ROWS } else { MOST_ROWS });
    let main_effects =
        analysis.factorial.iter().flat_map(|design| &design.main_effects).map(|effect| &effect.comparison);
    let mut comparisons: Vec<&Comparison> = main_effects.chain(&analysis.comparisons).collect();
    if by_pair(&comparisons).len() > MOST_ROWS {
        comparisons
            .retain(|own| own.a == analysis.comparisons[0].a || !view.groups.iter().any(|group| group.name == own.a));
    }
    summary.table(
        differences(
            view,
            "Differences (use and completion in points; * and verdicts are Holm-corrected)",
            &comparisons,
        ),
        MOST_ROWS,
    );
    let interactions = analysis.factorial.iter().flat_map(|design| &design.interactions);
    interactions.filter(|own| own.metric == "length").take(1).for_each(|own| summary.text(&own.sentence));
    if !view.is_simulation() {
        summary.table(use_and_length(view), MOST_ROWS);
    }
    summary.table(metric_table(view), 2 * MOST_ROWS);
    let is_metric = |own: &&&Comparison| {
        matches!(analysis.measure(&own.metric).kind, Kind::Number | Kind::Rating | Kind::TwoValued)
    };
    let metrics = comparisons.iter().filter(is_metric).map(|own| {
        let difference = Cell::effect(Some(own.effect), analysis.measure(&own.metric).style());
        [Cell::text(&own.metric), Cell::text(format!("{} vs {}", own.b, own.a)), difference, verdict_cell(view, own)]
    });
    summary.table(Table::new("", "", &["metric", "", "difference", "verdict"]).with(metrics), MOST_ROWS);
    if view.groups.len() == 1 {
        for finding in analysis
            .findings
            .iter()
            .filter(|finding| finding.verdict.is_some_and(|verdict| verdict != Verdict::Untestable))
        {
            summary.gap();
            summary.text(&finding.sentence);
        }
    }
    summary.warnings(analysis.warnings.iter().filter(|warning| !warning.is_aside && warning.code != "simulated"));
    summary
}
