//! The report and the terminal summary of `replay`: calibration first, then outcomes, then steps.

mod blocks;
mod terminal;

use critlab_analysis::interval_name;
use critlab_analysis::words::counted;
use critlab_experiments::replay::Replay;

pub use terminal::summary;

use crate::provenance::accounting_rows;
use crate::{Block, Document, Provenance, methods};
use blocks::{calibration, fitted_users, outcomes, steps, untidy};

fn is_simulated_log(replay: &Replay) -> bool {
    replay.warnings.iter().any(|warning| warning.code == "simulated")
}

pub fn document(replay: &Replay, provenance: &Provenance) -> Document {
    let outcomes_note =
        if replay.outcomes.is_empty() { "" } else { ". Outcomes are simulated, by users fitted to the log" };
    let mut document = Document {
        title: "Replay of a critiquing trial".into(),
        subtitle: format!(
            "{} under other strategies{outcomes_note}",
            counted(replay.accounting.kept, "logged session")
        ),
        is_simulated: is_simulated_log(replay),
        findings: replay.findings.iter().map(|finding| finding.sentence.clone()).collect(),
        warnings: replay.warnings.clone(),
        ..Document::default()
    };
    let whiskers = format!("Intervals: {}, with users as the unit.", interval_name(replay.confidence));
    document
        .section("Calibration", calibration(replay, &whiskers).into_iter().chain([Block::Table(fitted_users(replay))]));
    document.section("Simulated outcomes", outcomes(replay, &whiskers));
    document.section("Steps", steps(replay).into_iter().chain([Block::Table(untidy(replay))]));
    document.account(accounting_rows(&replay.accounting), &replay.skipped);
    document.close(methods::of_replay(replay), provenance);
    document
}
