//! The report and the terminal summary of `replay`: the checks first, then the people, the outcomes and the steps.

mod checks;
mod methods;
mod outcomes;
mod people;
mod steps;
mod terminal;

use critlab_analysis::words::counted;
use critlab_analysis::{Topic, interval_name};
use critlab_experiments::replay::Replay;

pub use terminal::summary;

use crate::chart::ForestRow;
use crate::provenance::accounting_rows;
use crate::{Block, Document, Provenance};

/// The sentences on each topic that the first screen has room for.
const MOST_FINDINGS: usize = 2;

fn is_simulated_log(replay: &Replay) -> bool {
    replay.warnings.iter().any(|warning| warning.code == "simulated")
}

fn whiskers(replay: &Replay) -> String {
    format!("Intervals: {}, with users as the unit.", interval_name(replay.confidence))
}

fn findings(replay: &Replay, topic: Topic) -> impl Iterator<Item = String> {
    replay.findings.iter().filter(move |finding| finding.topic == topic).map(|finding| finding.sentence.clone())
}

/// Puts a heading above each run of rows that share it.
fn under_headings(rows: impl Iterator<Item = (String, ForestRow)>) -> Vec<ForestRow> {
    let mut all = Vec::new();
    let mut current = None;
    for (heading, row) in rows {
        if current.as_ref() != Some(&heading) {
            all.push(ForestRow { label: heading.clone(), ..ForestRow::default() });
            current = Some(heading);
        }
        all.push(row);
    }
    all
}

fn headline(replay: &Replay) -> String {
    let passed = replay.calibration.iter().filter(|calibration| calibration.calibrated).count();
    match replay.calibration.len() {
        0 => String::new(),
        all if passed == all => "The people fitted to this log pass their checks on held-out users.".into(),
        _ if passed == 0 => "The people fitted to this log are uncalibrated, so rely on the steps.".into(),
        all => format!("The fitted people pass their checks for {passed} of the {all} logged strategies."),
    }
}

pub fn document(replay: &Replay, provenance: &Provenance) -> Document {
    let sessions = counted(replay.accounting.kept, "logged session");
    let note = if replay.outcomes.is_empty() { "" } else { ". Outcomes are simulated, by people fitted to the log" };
    let first_findings =
        [Topic::Calibration, Topic::Comparison].map(|topic| findings(replay, topic).take(MOST_FINDINGS));
    let mut document = Document {
        title: "Replay of a critiquing trial".into(),
        subtitle: format!("{sessions} under other strategies{note}"),
        is_simulated: is_simulated_log(replay),
        headline: headline(replay),
        findings: first_findings.into_iter().flatten().collect(),
        alerts: outcomes::departures(replay).collect(),
        warnings: replay.warnings.clone(),
        ..Document::default()
    };
    let sentences = |topic| [Block::Sentences(findings(replay, topic).collect())];
    document.section(
        "Calibration on held-out users",
        checks::blocks(replay).into_iter().chain(sentences(Topic::Calibration)),
    );
    document.section("What the model learned", people::blocks(replay));
    document.section("Simulated outcomes", outcomes::blocks(replay).into_iter().chain(sentences(Topic::Comparison)));
    document.section("Steps", steps::blocks(replay));
    document.account(accounting_rows(&replay.accounting), &replay.skipped);
    document.close(methods::paragraphs(replay), provenance);
    document
}
