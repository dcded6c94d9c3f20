//! The tables and charts of a replay.

use critlab_analysis::interval_name;
use critlab_analysis::words::{Style, count};
use critlab_experiments::replay::{Calibration, Outcome, Replay, StepRow};

use crate::analysis::differences::relative_cell;
use crate::chart::{Axis, Dot, Forest, ForestRow, Plot};
use crate::table::{CYCLES, SHARE};
use crate::{Block, Cell, Chart, Table};

fn simulated(block: Block) -> Block {
    match block {
        Block::Table(table) => Block::Table(Table { is_simulated: true, ..table }),
        Block::Chart(mut chart) => {
            chart.is_simulated = true;
            Block::Chart(chart)
        }
        other => other,
    }
}

pub(super) fn calibration_table(replay: &Replay, caption: &str) -> Table {
    let row = |own: &Calibration| {
        [
            Cell::text(&own.logged),
            Cell::count(own.sessions),
            Cell::number(own.logged_length.map(|length| length.mean), CYCLES),
            Cell::number(own.simulated_length.map(|length| length.mean), CYCLES),
            Cell::number(own.miss, SHARE).signed(),
            Cell::number(own.logged_completion, SHARE),
            Cell::number(own.simulated_completion, SHARE),
            Cell::text(if own.calibrated { "calibrated" } else { "uncalibrated" }),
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

pub(super) fn change(own: &Outcome, style: Style) -> Cell {
    own.difference.as_ref().map_or(Cell::estimate(None, None, style), |difference| relative_cell(difference, style))
}

pub(super) fn verdict(own: &Outcome) -> Cell {
    Cell::text(match &own.difference {
        _ if !own.calibrated => "uncalibrated",
        Some(difference) => difference.verdict.words(difference.effect.difference, true),
        None if own.strategy == own.logged => "as logged",
        None => "none accepted",
    })
}

fn step_shares(row: &StepRow) -> [Option<f64>; 4] {
    [row.same_item, row.same_offers, row.choice_offered, row.goal_rank]
}

pub(super) fn step_cells(row: &StepRow) -> impl Iterator<Item = Cell> + use<> {
    step_shares(row)
        .into_iter()
        .zip([SHARE, SHARE, SHARE, Style::Decimals(3)])
        .map(|(share, style)| Cell::number(share, style))
}

/// Rows under a heading for each logged strategy.
fn under_headings(rows: impl Iterator<Item = (String, ForestRow)>) -> Vec<ForestRow> {
    let (mut all, mut heading) = (Vec::new(), None);
    for (label, row) in rows {
        all.extend(
            (heading.replace(label.clone()).as_ref() != Some(&label))
                .then(|| ForestRow { label, ..ForestRow::default() }),
        );
        all.push(row);
    }
    all
}

pub(super) fn calibration(replay: &Replay, whiskers: &str) -> [Block; 2] {
    let row = |own: &Calibration| {
        let dot = own.simulated_length.map(|length| Dot {
            value: length.mean,
            ci: length.ci,
            reference: own.logged_length.map(|logged| logged.mean),
        });
        ForestRow {
            label: own.logged.clone(),
            dots: vec![dot],
            notes: vec![count(own.sessions), Cell::number(own.miss, Style::Percent(0)).signed().shown()],
        }
    };
    let forest = Forest {
        panels: vec![Axis::of_values("Mean session length (cycles)", CYCLES)],
        notes: vec!["n", "miss"],
        rows: replay.calibration.iter().map(row).collect(),
    };
    let caption = "The fitted user under each logged strategy, against the log itself.";
    let footnote = format!("Filled: the fitted user. Hollow: the log. n: sessions played again. {whiskers}");
    [
        Block::Chart(Chart::new("calibration", caption, Plot::Forest(forest), footnote)),
        Block::Table(calibration_table(replay, caption)),
    ]
    .map(simulated)
}

pub(super) fn outcomes(replay: &Replay, whiskers: &str) -> [Block; 2] {
    let row = |own: &Outcome| {
        let change = own
            .difference
            .as_ref()
            .and_then(|difference| difference.relative)
            .and_then(|relative| Dot::new(relative.estimate, relative.ci));
        let dots = vec![
            own.length.and_then(|length| Dot::new(length.mean, length.ci)),
            change,
            Dot::new(own.completion, own.completion_ci),
        ];
        let heading = format!("Logged as {}{}", own.logged, if own.calibrated { "" } else { " (uncalibrated)" });
        (heading, ForestRow { label: own.strategy.clone(), dots, notes: vec![count(own.sessions)] })
    };
    let panels = vec![
        Axis::of_values("Length (cycles)", CYCLES),
        Axis::of_differences("Paired difference", SHARE),
        Axis::of_values("Completion", SHARE),
    ];
    let forest = Forest { panels, notes: vec!["n"], rows: under_headings(replay.outcomes.iter().map(row)) };
    let row = |own: &Outcome| {
        let difference = own.difference.as_ref();
        let lengths = [
            Cell::mean(own.length, CYCLES),
            Cell::effect(difference.map(|own| own.effect), CYCLES),
            change(own, SHARE),
        ];
        let rest = [Cell::p(difference.and_then(|own| own.p_holm)), Cell::number(own.completion, SHARE), verdict(own)];
        [Cell::text(&own.logged), Cell::text(&own.strategy)].into_iter().chain(lengths).chain(rest)
    };
    let caption = "The same sessions under each strategy, and the paired difference in length from the logged strategy";
    let columns = ["Logged", "Strategy", "Length", "Difference", "Relative", "Holm p", "Completion", "Verdict"];
    let table = Table::new("outcomes", format!("{caption} [{}].", interval_name(replay.confidence)), &columns)
        .with(replay.outcomes.iter().map(row));
    let footnote = format!("n: logged sessions, each played {} times. {whiskers}", replay.plays);
    [Block::Chart(Chart::new("outcomes", format!("{caption}."), Plot::Forest(forest), footnote)), Block::Table(table)]
        .map(simulated)
}

pub(super) fn steps(replay: &Replay) -> [Block; 2] {
    let row = |own: &StepRow| {
        let dots = step_shares(own).map(|share| Dot::new(share, None)).into();
        (
            format!("Logged as {}", own.logged),
            ForestRow { label: own.strategy.clone(), dots, notes: vec![count(own.cycles)] },
        )
    };
    let titles = ["Same item", "Same offers", "Choice offered", "Goal rank"];
    let panels = titles
        .into_iter()
        .zip([SHARE, SHARE, SHARE, CYCLES])
        .map(|(title, style)| Axis::of_values(title, style))
        .collect();
    let forest = Forest { panels, notes: vec!["cycles"], rows: under_headings(replay.steps.iter().map(row)) };
    let caption = "How often each strategy, put in the logged state, would have shown the same item, made the same offers, and offered the user's choice; and the goal's mean reciprocal rank.";
    let rows = replay.steps.iter().map(|own| {
        [Cell::text(&own.logged), Cell::text(&own.strategy), Cell::count(own.cycles)].into_iter().chain(step_cells(own))
    });
    let table = Table::new("steps", caption, &[&["Logged", "Strategy", "Cycles"][..], &titles].concat()).with(rows);
    [
        Block::Chart(Chart::new(
            "steps",
            caption,
            Plot::Forest(forest),
            "Counts over the logged cycles; no model of the user is involved.",
        )),
        Block::Table(table),
    ]
}

pub(super) fn fitted_users(replay: &Replay) -> Table {
    let rows = replay.fitted_users.iter().map(|(name, user)| {
        let at = |rates: &[f64], cycle: usize| rates.get(cycle - 1).or(rates.last()).copied();
        let favourite =
            user.feature_weights.iter().zip(&replay.features).max_by(|a, b| a.0.total_cmp(b.0)).map_or("", |own| own.1);
        let shares = [
            Some(user.slip),
            at(&user.readiness, 1),
            at(&user.readiness, 5),
            Some(user.largest_first),
            at(&user.giving_up, 5),
            user.change_of_mind.map(|own| own.share),
            user.close_enough,
        ];
        [Cell::text(name)]
            .into_iter()
            .chain(shares.map(|share| Cell::number(share, SHARE)))
            .chain([Cell::text(favourite)])
    });
    let columns = [
        "Logged",
        "Slips",
        "Readiness at cycle 1",
        "Readiness at cycle 5",
        "Largest difference first",
        "Gives up at cycle 5",
        "Changes mind",
        "Content at similarity",
        "Favoured feature",
    ];
    Table::new("fitted-users", "The artificial user fitted to each logged strategy's sessions.", &columns)
        .with(rows)
        .trimmed()
}

pub(super) fn untidy(replay: &Replay) -> Table {
    let own = &replay.untidy;
    let kinds = [
        ("Cycles that repeat an item", own.repeated_item),
        ("Critiques that the next item breaks", own.broken_critique),
        ("Critiques that no remaining case satisfies", own.unsatisfiable_critique),
        ("Cycles with no known item", own.unknown_item),
        ("Critiques missing or unknown to the catalogue", own.unknown_critique),
        ("Sessions with no goal", own.no_goal),
    ];
    Table::new("untidy", "Where the log departs from the engine's rules.", &["Kind", "Count"])
        .with(kinds.map(|(kind, found)| [Cell::text(kind), Cell::count(found)]))
}
