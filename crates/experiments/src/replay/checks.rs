//! Checks of the fitted people against users that they were not fitted to. No verdict is given unless all pass.

use critlab_analysis::stats::{Confidence, Estimate, Jackknife, Mean, Scale};
use serde::Serialize;

use super::courses::Courses;
use super::tally::{GroupTally, OutcomeTally};

/// The cycles that the curves cover, at most.
const CURVE_CYCLES: usize = 60;
/// A share of use needs this many sessions at its cycle.
const ENOUGH_FOR_USE: u64 = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum CheckKind {
    /// The surprise at each next choice, in nats, against a Markov chain's.
    NextChoice,
    Length,
    Completion,
    /// The standard deviation of length.
    Spread,
    /// The length under another logged strategy, against that strategy's own log.
    OtherStrategy,
}

impl CheckKind {
    /// How far the simulated value may miss: by a difference for the next choice and completion, else by a share.
    pub fn tolerance(self) -> f64 {
        match self {
            Self::NextChoice => 0.02,
            Self::Length => 0.15,
            Self::Completion => 0.08,
            Self::Spread => 0.35,
            Self::OtherStrategy => 0.10,
        }
    }

    pub fn is_relative(self) -> bool {
        !matches!(self, Self::NextChoice | Self::Completion)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Check {
    pub check: CheckKind,
    /// The strategy played.
    pub strategy: String,
    /// For the next choice, the chain's figure and the model's.
    pub logged: f64,
    pub simulated: f64,
    pub miss: f64,
    pub tolerance: f64,
    pub passed: bool,
    /// The square of the part of the miss that chance does not explain; in logarithms, if it is relative.
    #[serde(skip)]
    pub(super) excess: f64,
}

impl Check {
    fn new(check: CheckKind, strategy: &str, logged: f64, simulated: f64) -> Self {
        let miss = match check.is_relative() {
            true if logged == simulated => 0.0,
            true => simulated / logged - 1.0,
            false => simulated - logged,
        };
        let tolerance = check.tolerance();
        let passed = miss.abs() <= tolerance || (check == CheckKind::NextChoice && miss < 0.0);
        Self { check, strategy: strategy.into(), logged, simulated, miss, tolerance, passed, excess: 0.0 }
    }

    fn of_means(check: CheckKind, strategy: &str, logged: &Jackknife, simulated: &Jackknife) -> Self {
        let gap: Option<Estimate> = match check.is_relative() {
            true => simulated.log_ratio(logged).map(|ratio| ratio.estimate),
            false => Some(simulated.difference(logged)),
        };
        let (size, variance) = gap.map_or((0.0, 0.0), |gap| (gap.value.abs(), gap.variance));
        let mut result = Self::new(check, strategy, logged.estimate.value, simulated.estimate.value);
        result.excess = (size * size - variance).max(0.0);
        // Another strategy's log has other people and tasks, so two standard errors are allowed for as well.
        result.passed |= check == CheckKind::OtherStrategy && size - 2.0 * variance.sqrt() <= result.tolerance.ln_1p();
        result
    }
}

/// The mean surprise, in nats, at the next choice of users who were left out of the fit. Lower is better.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct NextChoiceScore {
    pub choices: u64,
    pub model: f64,
    pub chain: f64,
    pub frequencies: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct CurvePoint {
    pub cycle: usize,
    /// The share of all sessions that were accepted by this cycle.
    pub accepted: f64,
    /// The share of this cycle's feedback that was a compound critique.
    pub compound: Option<f64>,
}

/// How well the people fitted to one logged strategy reproduce users that they were not fitted to.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Calibration {
    pub logged: String,
    /// Those that were fitted and played again.
    pub sessions: u64,
    pub users: usize,
    pub logged_length: Option<Mean>,
    pub logged_completion: Option<f64>,
    /// `None` if the logged strategy is unknown, or there is no second user to leave out.
    pub simulated_length: Option<Mean>,
    pub simulated_completion: Option<f64>,
    /// Simulated length over logged length, minus 1.
    pub miss: Option<f64>,
    pub calibrated: bool,
    pub next_choice: Option<NextChoiceScore>,
    pub checks: Vec<Check>,
    pub logged_curve: Vec<CurvePoint>,
    pub simulated_curve: Vec<CurvePoint>,
    #[serde(skip)]
    pub(super) is_known: bool,
}

fn curve(courses: &Courses, cycles: usize) -> Vec<CurvePoint> {
    let sessions = courses.total().count;
    let mut accepted = 0;
    let point = |cycle: usize| {
        let counts = courses.by_cycle.get(cycle - 1).copied().unwrap_or_default();
        accepted += counts.accepted;
        let compound = (counts.feedback >= ENOUGH_FOR_USE).then(|| counts.compound as f64 / counts.feedback as f64);
        CurvePoint { cycle, accepted: accepted as f64 / sessions as f64, compound }
    };
    if sessions == 0 { Vec::new() } else { (1..=cycles).map(point).collect() }
}

fn next_choice(tally: &OutcomeTally) -> Option<NextChoiceScore> {
    let sums = tally.next_choice;
    let choices = sums.choices as f64;
    (sums.choices > 0).then(|| NextChoiceScore {
        choices: sums.choices,
        model: sums.model / choices,
        chain: sums.chain / choices,
        frequencies: sums.frequencies / choices,
    })
}

/// What a calibration is made from.
pub(super) struct Checker<'a> {
    /// Every user of the log, rising.
    pub users: &'a [u64],
    /// Finds how another strategy's sessions went as logged.
    pub logged_under: &'a dyn Fn(&str) -> Option<&'a Courses>,
    pub confidence: Confidence,
}

impl Checker<'_> {
    fn checks(&self, name: &str, tally: &OutcomeTally) -> Vec<Check> {
        let (logged, held_out) = (&tally.logged, &tally.held_out);
        let mut checks = Vec::new();
        if let Some(score) = next_choice(tally) {
            checks.push(Check::new(CheckKind::NextChoice, name, score.chain, score.model));
        }
        if let (Some(logged), Some(simulated)) = (logged.length(self.users), held_out.length(self.users)) {
            checks.push(Check::of_means(CheckKind::Length, name, &logged, &simulated));
        }
        if let (Some(logged), Some(simulated)) = (logged.completion(self.users), held_out.completion(self.users)) {
            checks.push(Check::of_means(CheckKind::Completion, name, &logged, &simulated));
        }
        if let (Some(logged), Some(simulated)) = (logged.spread().filter(|&spread| spread > 0.0), held_out.spread()) {
            checks.push(Check::new(CheckKind::Spread, name, logged, simulated));
        }
        for (other, played) in &tally.crossed {
            let logged = (self.logged_under)(other).and_then(|logged| logged.length(self.users));
            if let (Some(logged), Some(simulated)) = (logged, played.length(self.users)) {
                checks.push(Check::of_means(CheckKind::OtherStrategy, other, &logged, &simulated));
            }
        }
        checks
    }

    pub fn calibration(&self, name: &str, group: &GroupTally, tally: &OutcomeTally) -> Calibration {
        let mean = |length: Jackknife| length.estimate.mean(Scale::Positive, self.confidence);
        let logged_length = tally.logged.length(self.users).or_else(|| tally.logged.length_of_all(self.users));
        let checks = self.checks(name, tally);
        let miss = checks.iter().find(|check| check.check == CheckKind::Length).map(|length| length.miss);
        let cycles = tally.logged.by_cycle.len().min(CURVE_CYCLES);
        Calibration {
            logged: name.into(),
            sessions: tally.logged.total().count,
            users: tally.logged.by_user.len(),
            logged_length: logged_length.map(mean),
            logged_completion: (group.accepted > 0).then(|| group.accepted as f64 / group.sessions as f64),
            simulated_length: tally.held_out.length(self.users).map(mean),
            simulated_completion: tally.held_out.completion(self.users).map(|share| share.estimate.value),
            miss,
            calibrated: miss.is_some() && checks.iter().all(|check| check.passed),
            next_choice: next_choice(tally),
            checks,
            logged_curve: curve(&tally.logged, cycles),
            simulated_curve: curve(&tally.held_out, cycles),
            is_known: tally.is_known,
        }
    }
}
