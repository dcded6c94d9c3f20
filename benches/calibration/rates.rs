//! How often each method rejects and covers, over many trials of one model.

use critlab_analysis::measures::SameCycle;
use critlab_analysis::stats::Interval;
use critlab_analysis::stats::two_samples::{Counts, welch};
use critlab_analysis::{Analysis, AnalysisOptions, analyse};
use rayon::prelude::*;

use super::model::{Design, Model, Session, trial};

pub fn each_trial<T: Send>(trials: u64, outcome: impl Fn(u64) -> T + Sync + Send) -> Vec<T> {
    (0..trials).into_par_iter().map(outcome).collect()
}

pub fn share<T>(outcomes: &[T], holds: impl Fn(&T) -> bool) -> f64 {
    outcomes.iter().filter(|outcome| holds(outcome)).count() as f64 / outcomes.len() as f64
}

/// A trial that gives no interval counts as a miss.
pub fn covers(ci: Interval, truth: f64) -> bool {
    ci.is_some_and(|[low, high]| low <= truth && truth <= high)
}

/// A share of the trials.
#[derive(Clone, Copy, Debug)]
pub struct Rate {
    pub name: &'static str,
    pub share: f64,
}

pub struct Rates {
    /// With p below 0.05, by critlab's tests and by the usual ones.
    pub rejections: Vec<Rate>,
    pub usual_rejections: Vec<Rate>,
    pub coverage: Vec<Rate>,
}

/// The first strategy's means, counted over a very large trial.
struct Truth {
    length: f64,
    frequency: f64,
    completion: f64,
}

impl Truth {
    fn of(model: Model) -> Self {
        let sessions = Model { design: Design::Within, users: 30_000, effect: 0.0, ..model }.sessions(u64::MAX);
        let mean = |value: fn(&Session) -> Option<f64>| {
            sessions.iter().filter_map(value).sum::<f64>() / sessions.iter().filter_map(value).count() as f64
        };
        Self {
            length: mean(|session| session.is_accepted.then_some(session.feedback.len() as f64 + 1.0)),
            frequency: mean(|Session { feedback, .. }| (!feedback.is_empty()).then(|| share(feedback, |&used| used))),
            completion: mean(|session| Some(session.is_accepted.into())),
        }
    }
}

/// Each check's name, and whether it held in one trial.
type Checks = Vec<(&'static str, bool)>;

fn is_significant(p: Option<f64>) -> bool {
    p.is_some_and(|p| p < 0.05)
}

fn rejections(analysis: &Analysis) -> Checks {
    let compared = |measure: &str| {
        analysis.comparisons.iter().any(|found| found.metric == measure && is_significant(found.effect.p))
    };
    let followed = |effect: &Option<SameCycle>| is_significant(effect.as_ref().and_then(|effect| effect.p));
    let same_cycle = &analysis.strategies[0].same_cycle;
    vec![
        ("Length", compared("length")),
        ("Frequency", compared("frequency")),
        ("Completion", compared("completion")),
        ("Same-cycle length", followed(&same_cycle.length)),
        ("Same-cycle completion", followed(&same_cycle.completion)),
    ]
}

fn usual_rejections(analysis: &Analysis, sessions: &[Session]) -> Checks {
    let [first, second] = [0, 1].map(|strategy| {
        let accepted = sessions.iter().filter(|session| session.strategy == strategy && session.is_accepted);
        accepted.map(|session| (session.feedback.len() as u32 + 1, 1)).collect::<Counts>()
    });
    let split = analysis.strategies[0].split.as_ref();
    vec![
        ("Welch's test on sessions", is_significant(welch(&first, &second).map(|test| test.p))),
        ("The median split", is_significant(split.and_then(|split| Some(split.welch?.p)))),
    ]
}

fn coverage(analysis: &Analysis, truth: &Truth, effect: f64) -> Checks {
    let first = &analysis.strategies[0];
    vec![
        ("Mean length", covers(first.length.and_then(|length| length.ci), truth.length)),
        ("Mean frequency", covers(first.frequency.and_then(|frequency| frequency.ci), truth.frequency)),
        ("Completion", covers(first.completion_ci, truth.completion)),
        ("Difference in length", covers(analysis.comparisons[0].effect.ci, -effect * truth.length)),
    ]
}

pub fn rates(model: Model, trials: u64) -> Rates {
    let truth = Truth::of(model);
    let outcomes = each_trial(trials, |seed| {
        let sessions = model.sessions(seed);
        let analysis = analyse(&trial(&sessions), &AnalysisOptions::default()).unwrap();
        [rejections(&analysis), usual_rejections(&analysis, &sessions), coverage(&analysis, &truth, model.effect)]
    });
    let [rejections, usual_rejections, coverage] = std::array::from_fn(|kind| {
        let names = outcomes[0][kind].iter().map(|&(name, _)| name);
        let rate = |name| Rate { name, share: share(&outcomes, |checks| checks[kind].contains(&(name, true))) };
        names.map(rate).collect()
    });
    Rates { rejections, usual_rejections, coverage }
}
