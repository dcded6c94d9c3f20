//! From a replay's tallies to its results: checks, outcomes and steps.

use std::collections::BTreeMap;

use critlab_analysis::stats::Confidence;
use critlab_analysis::{FORMAT, Finding, Skipped, Warning};
use critlab_logs::Accounting;
use critlab_recommender_core::people::Description;
use critlab_recommender_core::replay::Untidy;
use serde::Serialize;

use super::checks::{Calibration, Checker};
use super::outcomes::{Judge, Outcome};
use super::{Tallies, wording};

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct StepRow {
    pub logged: String,
    pub strategy: String,
    pub cycles: u64,
    pub same_item: Option<f64>,
    pub same_offers: Option<f64>,
    pub choice_offered: Option<f64>,
    pub goal_rank: Option<f64>,
}

/// The document of `replay --json`.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Replay {
    pub format: u32,
    pub confidence: Confidence,
    pub plays: u32,
    pub findings: Vec<Finding>,
    pub calibration: Vec<Calibration>,
    pub steps: Vec<StepRow>,
    pub outcomes: Vec<Outcome>,
    /// What was learned of each logged strategy's people.
    pub fitted_users: BTreeMap<String, Description>,
    pub features: Vec<String>,
    pub untidy: Untidy,
    pub accounting: Accounting,
    pub skipped: Vec<Skipped>,
    pub warnings: Vec<Warning>,
}

impl Tallies {
    fn step_rows(&self) -> Vec<StepRow> {
        let mut rows = Vec::new();
        for (logged, group) in &self.groups {
            rows.extend(group.steps.iter().map(|(strategy, tally)| StepRow {
                logged: logged.clone(),
                strategy: strategy.clone(),
                cycles: tally.cycles,
                same_item: tally.same_item.mean(),
                same_offers: tally.same_offers.mean(),
                choice_offered: tally.choice_offered.mean(),
                goal_rank: tally.goal_rank.mean(),
            }));
        }
        rows
    }

    /// Every user with a session that was played again, rising.
    fn users(&self) -> Vec<u64> {
        let tallies = self.groups.values().filter_map(|group| group.outcomes.as_ref());
        let mut users: Vec<u64> = tallies.flat_map(|tally| tally.logged.by_user.keys().copied()).collect();
        users.sort_unstable();
        users.dedup();
        users
    }

    pub fn results(&self, confidence: Confidence, keep_ids: bool) -> Replay {
        let users = &self.users();
        let logged_under = &|name: &str| Some(&self.groups.get(name)?.outcomes.as_ref()?.logged);
        let checker = Checker { users, logged_under, confidence };
        let mut replay = Replay {
            format: FORMAT,
            confidence,
            plays: self.plays,
            findings: Vec::new(),
            calibration: Vec::new(),
            steps: self.step_rows(),
            outcomes: Vec::new(),
            fitted_users: BTreeMap::new(),
            features: self.features.clone(),
            untidy: Untidy::default(),
            accounting: self.ingest.accounting.clone(),
            skipped: self.ingest.skipped(keep_ids),
            warnings: self.ingest.warnings(keep_ids),
        };
        for (name, group) in &self.groups {
            replay.untidy.merge(&group.untidy);
            if let Some(tally) = &group.outcomes {
                let calibration = checker.calibration(name, group, tally);
                replay.outcomes.extend(Judge { calibration: &calibration, tally, users, confidence }.outcomes());
                replay.calibration.push(calibration);
                replay.fitted_users.insert(name.clone(), tally.description.clone());
            }
        }
        replay.findings = wording::findings(&replay);
        replay.warnings.extend(wording::warnings(&replay));
        replay
    }
}
