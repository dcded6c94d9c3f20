//! The fitted people against users that they were not fitted to.

use critlab_analysis::words::{Style, count};
use critlab_experiments::replay::{Calibration, Check, CheckKind, CurvePoint, Replay};

use super::whiskers;
use crate::chart::{Across, Axis, Dot, Forest, ForestRow, Lines, Panel, Plot, Point, Series};
use crate::table::{CYCLES, SHARE};
use crate::{Block, Cell, Chart, Table};

const NATS: Style = Style::Decimals(3);
const MOST_PANELS: usize = 12;

pub(super) fn calibration_table(replay: &Replay, caption: &str) -> Table {
    let row = |calibration: &Calibration| {
        [
            Cell::group(&calibration.logged),
            Cell::count(calibration.sessions),
            Cell::number(calibration.logged_length.map(|length| length.mean), CYCLES),
            Cell::number(calibration.simulated_length.map(|length| length.mean), CYCLES),
            Cell::number(calibration.miss, SHARE).signed(),
            Cell::number(calibration.logged_completion, SHARE),
            Cell::number(calibration.simulated_completion, SHARE),
            Cell::text(if calibration.calibrated { "calibrated" } else { "uncalibrated" }),
        ]
    };
    let columns = [
        "Logged",
        "Sessions",
        "Logged length",
        "Simulated length",
        "Miss",
        "Logged completion",
        "Simulated completion",
        "Status",
    ];
    Table::new("calibration", caption, &columns).with(replay.calibration.iter().map(row))
}

pub(super) fn next_choice_table(replay: &Replay, caption: &str) -> Table {
    let row = |calibration: &Calibration| {
        let score = calibration.next_choice?;
        let scores = [score.model, score.chain, score.frequencies].map(|nats| Cell::number(nats, NATS));
        Some([Cell::group(&calibration.logged), Cell::count(score.choices)].into_iter().chain(scores))
    };
    Table::new("next-choice", caption, &["Logged", "Choices", "Model", "Markov chain", "Frequencies"])
        .with(replay.calibration.iter().filter_map(row))
}

fn check_row(logged: &str, check: &Check) -> [Cell; 7] {
    let (name, style) = match check.check {
        CheckKind::NextChoice => ("Next choice, against a Markov chain (nats)".into(), NATS),
        CheckKind::Length => ("Mean length".into(), CYCLES),
        CheckKind::Completion => ("Completion".into(), SHARE),
        CheckKind::Spread => ("Standard deviation of length".into(), CYCLES),
        CheckKind::OtherStrategy => (format!("Mean length under {}", check.strategy), CYCLES),
    };
    let miss_style = if check.check.is_relative() { SHARE } else { style };
    [
        Cell::group(logged),
        Cell::text(name),
        Cell::number(check.logged, style),
        Cell::number(check.simulated, style),
        Cell::number(check.miss, miss_style).signed(),
        Cell::number(check.tolerance, miss_style),
        Cell::text(if check.passed { "passed" } else { "failed" }),
    ]
}

fn checks_table(replay: &Replay) -> Table {
    let caption = "Every check. A model may beat the chain by any amount. Another strategy's log has other people and \
                   tasks, so two standard errors are allowed on top of its tolerance.";
    let mut table =
        Table::new("checks", caption, &["Logged", "Check", "Log or chain", "Model", "Miss", "Tolerance", "Result"]);
    for calibration in replay.calibration.iter().filter(|calibration| calibration.miss.is_some()) {
        for check in &calibration.checks {
            table.row(check_row(&calibration.logged, check));
        }
    }
    table
}

fn length_chart(replay: &Replay, caption: &str) -> Chart {
    let row = |calibration: &Calibration| {
        let length = calibration.simulated_length?;
        let reference = calibration.logged_length.map(|logged| logged.mean);
        let miss = Cell::number(calibration.miss, Style::Percent(0)).signed().shown();
        Some(ForestRow {
            label: calibration.logged.clone(),
            dots: vec![Some(Dot { value: length.mean, ci: length.ci, reference })],
            notes: vec![count(calibration.sessions), miss],
        })
    };
    let forest = Forest {
        panels: vec![Axis::of_values("Mean session length (cycles)", CYCLES)],
        notes: vec!["n", "miss"],
        rows: replay.calibration.iter().filter_map(row).collect(),
    };
    let footnote =
        format!("Filled: the fitted people. Hollow: the log. n: sessions played again. {}", whiskers(replay));
    Chart::new("calibration", caption, Plot::Forest(forest), footnote)
}

fn curves(replay: &Replay, title: &str, value: fn(&CurvePoint) -> Option<f64>) -> Plot {
    let series = |name: &str, curve: &[CurvePoint]| {
        let point = |point: &CurvePoint| Some(Point { x: point.cycle as f64, value: value(point)?, ci: None });
        Series::new(name, curve.iter().filter_map(point))
    };
    let panel = |calibration: &Calibration| {
        let logged = series("Log", &calibration.logged_curve).as_reference();
        Panel::new(&calibration.logged, vec![logged, series("Fitted people", &calibration.simulated_curve)])
    };
    let has_values = |curve: &[CurvePoint]| curve.iter().any(|point| value(point).is_some_and(|value| value > 0.0));
    let shown = replay.calibration.iter().filter(|it| has_values(&it.logged_curve) && has_values(&it.simulated_curve));
    let panels = shown.take(MOST_PANELS).map(panel).collect();
    Plot::Lines(Lines::new(Across::whole_numbers("Cycle"), Axis::of_values(title, SHARE), panels))
}

pub(super) fn blocks(replay: &Replay) -> Vec<Block> {
    let held_out =
        "Each session is played by people, and with weights, fitted to the half of the users that its own is not in.";
    let lengths = "Each logged strategy's sessions as played by people fitted to other users, against the log itself.";
    let next_choice = "Mean surprise, in nats, at the next choice of users left out of the fit. Lower is better.";
    let accepted = curves(replay, "Sessions accepted", |point| Some(point.accepted));
    let compound = curves(replay, "Compound critiques", |point| point.compound);
    let use_footnote = format!("Cycles that 20 or more sessions or plays reach. {held_out}");
    vec![
        Block::Text(
            "Outcomes are worth only as much as the people fitted to the log. These checks come from fitting half of \
             the users and predicting the other half. A verdict is given only where all of them pass."
                .into(),
        ),
        Block::table_or_detail(checks_table(replay), 16).simulated(),
        Block::Table(next_choice_table(replay, next_choice)),
        Block::Chart(Chart::new(
            "calibration-accepted",
            "The share of sessions accepted by each cycle.",
            accepted,
            held_out,
        ))
        .simulated(),
        Block::Chart(Chart::new(
            "calibration-use",
            "The share of each cycle's feedback that is compound.",
            compound,
            use_footnote,
        ))
        .simulated(),
        Block::Chart(length_chart(replay, lengths)).simulated(),
        Block::Table(calibration_table(replay, lengths)).simulated(),
    ]
}
