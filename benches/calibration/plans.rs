//! Whether a trial that `power` planned has the power that was asked for. Each is planned from a new pilot, and run.

use critlab_analysis::power::{Design as Planned, EffectSize, PowerOptions};
use critlab_analysis::stats::Confidence;
use critlab_analysis::{Analysis, AnalysisOptions, Trial, analyse, plan_trial};

use super::cases::{analysed, comparison};
use super::model::{Design, Model, trial};
use super::rates::{each_trial, share};
use super::study::{Effects, Order, Study, measuring};

pub const ASKED_POWER: f64 = 0.8;

#[derive(Debug)]
pub struct Delivered {
    /// The median over the plans.
    pub users_per_strategy: usize,
    pub power: f64,
}

struct Planning<'a> {
    measure: &'a str,
    effect: EffectSize,
    design: Planned,
}

impl Planning<'_> {
    /// `run` is told the users for each strategy.
    fn deliver(
        &self,
        trials: u64,
        pilot: impl Fn(u64) -> Trial + Sync,
        run: impl Fn(usize, u64) -> Analysis + Sync,
    ) -> Delivered {
        let options = PowerOptions {
            measure: self.measure.into(),
            effect: Some(self.effect),
            power: ASKED_POWER,
            confidence: Confidence::default(),
            population: None,
            sessions_per_user: None,
            columns: measuring(self.measure).columns,
        };
        let mut outcomes = each_trial(trials, |seed| {
            let plans = plan_trial(&pilot(!seed), &options).unwrap().plans;
            let users = plans.iter().find(|plan| plan.design == self.design).unwrap().users_per_strategy;
            (users, comparison(&run(users, seed), self.measure).is_some_and(|found| found.verdict.differs()))
        });
        outcomes.sort_unstable();
        let (users_per_strategy, _) = outcomes[outcomes.len() / 2];
        Delivered { users_per_strategy, power: share(&outcomes, |&(_, is_detected)| is_detected) }
    }
}

/// For sessions shorter by the share `effect`, from a pilot in which each user met one strategy.
pub fn for_length(pilot_users: usize, design: Planned, effect: f64, trials: u64) -> Delivered {
    let pilot = Model::null(Design::Between, pilot_users / 2, 0.5);
    let run = |users, seed| {
        let design = if design == Planned::BetweenUsers { Design::Between } else { Design::Within };
        let sessions = Model { design, users, effect, ..pilot }.sessions(seed);
        analyse(&trial(&sessions), &AnalysisOptions::default()).unwrap()
    };
    Planning { measure: "length", effect: EffectSize::Share(effect), design }.deliver(
        trials,
        |seed| trial(&pilot.sessions(seed)),
        run,
    )
}

/// For a rise in `ease`, `completion` or speed (`time`), from a pilot in which each user met both strategies.
pub fn for_measure(measure: &str, pilot_users: usize, design: Planned, effect: f64, trials: u64) -> Delivered {
    let options = measuring(measure);
    let none = Effects::default();
    let effects = match measure {
        "completion" => Effects { completion: effect, ..none },
        "time" => Effects { speed: effect, ..none },
        _ => Effects { rating: effect, ..none },
    };
    // A pilot of a rating has the effect too, since the way that it is added varies between users.
    let in_pilot = Effects { rating: effects.rating, ..none };
    let pilot = Study { users: pilot_users, sessions: [2, 4], effects: in_pilot, ..Study::PLAIN };
    let run = |users, seed| {
        let study = match design {
            Planned::BetweenUsers => Study { users: 2 * users, order: Order::Separate(2), effects, ..pilot },
            Planned::WithinUsers => Study { users, effects, ..pilot },
        };
        analysed(study, &options, seed)
    };
    Planning { measure, effect: EffectSize::Bare(effect), design }.deliver(
        trials,
        |seed| pilot.trial(seed, &options.columns),
        run,
    )
}
