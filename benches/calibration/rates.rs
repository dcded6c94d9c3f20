//! How often each method rejects, covers and detects, over many trials of one model.

use critlab_analysis::power::{EffectSize, PowerOptions};
use critlab_analysis::stats::two_samples::{Counts, welch};
use critlab_analysis::stats::{Confidence, Interval};
use critlab_analysis::{Analysis, AnalysisOptions, analyse, plan_trial};
use rayon::prelude::*;

use super::model::{Design, Model, Session, trial};

/// Shares of the trials.
pub struct Rates {
    /// With p below 0.05: length, frequency, completion, and the same-cycle effects on length and completion.
    pub rejects: [f64; 5],
    pub welch_rejects: f64,
    pub split_rejects: f64,
    /// Whose interval holds the mean length, the mean frequency, completion, and the difference in length.
    /// A trial that gives no interval counts as a miss.
    pub covers: [f64; 4],
}

fn analysed(sessions: &[Session]) -> Analysis {
    analyse(&trial(sessions), &AnalysisOptions::default()).unwrap()
}

fn is_significant(p: Option<f64>) -> bool {
    p.is_some_and(|p| p < 0.05)
}

fn shares<const N: usize>(trials: u64, outcome: impl Fn(u64) -> [bool; N] + Sync + Send) -> [f64; N] {
    let outcomes: Vec<[bool; N]> = (0..trials).into_par_iter().map(outcome).collect();
    std::array::from_fn(|at| outcomes.iter().filter(|own| own[at]).count() as f64 / trials as f64)
}

/// The first strategy's mean length, mean frequency and completion, counted over a very large trial.
fn truth(model: Model) -> [f64; 3] {
    let sessions = Model { design: Design::Within, users: 30_000, effect: 0.0, ..model }.sessions(u64::MAX);
    let mean = |value: &dyn Fn(&Session) -> Option<f64>| {
        sessions.iter().filter_map(value).sum::<f64>() / sessions.iter().filter_map(value).count() as f64
    };
    let uses = |session: &Session| session.feedback.iter().filter(|&&used| used).count() as f64;
    [
        mean(&|own| own.is_accepted.then_some(own.feedback.len() as f64 + 1.0)),
        mean(&|own| (!own.feedback.is_empty()).then(|| uses(own) / own.feedback.len() as f64)),
        mean(&|own| Some(own.is_accepted.into())),
    ]
}

pub fn rates(model: Model, trials: u64) -> Rates {
    let [length, frequency, completion] = truth(model);
    let [rejects @ .., welch_rejects, split_rejects, a, b, c, d] = shares(trials, |seed| {
        let sessions = model.sessions(seed);
        let (analysis, covers) =
            (analysed(&sessions), |ci: Interval, truth| ci.is_some_and(|ci| ci[0] <= truth && truth <= ci[1]));
        let (first, compared) = (&analysis.strategies[0], |at: usize| analysis.comparisons[at].effect);
        let [cycles_left, completed] = [&first.same_cycle.length, &first.same_cycle.completion]
            .map(|effect| effect.as_ref().filter(|own| own.within_user).and_then(|own| own.p));
        let [x, y] = [0, 1].map(|strategy| {
            let accepted = sessions.iter().filter(|own| own.strategy == strategy && own.is_accepted);
            accepted.map(|own| (own.feedback.len() as u32 + 1, 1)).collect::<Counts>()
        });
        [
            is_significant(compared(0).p),
            is_significant(compared(1).p),
            is_significant(compared(2).p),
            is_significant(cycles_left),
            is_significant(completed),
            is_significant(welch(&x, &y).map(|test| test.p)),
            is_significant(first.split.as_ref().and_then(|split| Some(split.welch?.p))),
            covers(first.length.and_then(|own| own.ci), length),
            covers(first.frequency.and_then(|own| own.ci), frequency),
            covers(first.completion_ci, completion),
            covers(compared(0).ci, -model.effect * length),
        ]
    });
    Rates { rejects, welch_rejects, split_rejects, covers: [a, b, c, d] }
}

/// Each time, `critlab power` plans a trial from a new pilot, and that trial is run. Gives the median number of
/// users planned for each strategy, and the share of those trials that detect the effect.
pub fn planned_power(pilot: Model, design: Design, effect: f64, trials: u64) -> (usize, f64) {
    let options = PowerOptions {
        measure: "length".into(),
        effect: Some(EffectSize::Share(effect)),
        columns: Default::default(),
        power: 0.8,
        confidence: Confidence::default(),
        population: None,
        sessions_per_user: None,
    };
    let plan = |seed: u64| {
        plan_trial(&trial(&pilot.sessions(!seed)), &options).unwrap().plans[design as usize].users_per_strategy
    };
    let mut planned: Vec<usize> = (0..trials).into_par_iter().map(plan).collect();
    let [detected] = shares(trials, |seed| {
        let model = Model { design, users: planned[seed as usize], effect, ..pilot };
        [is_significant(analysed(&model.sessions(seed)).comparisons[0].effect.p)]
    });
    planned.sort_unstable();
    (planned[planned.len() / 2], detected)
}
