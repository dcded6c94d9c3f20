//! Trials of two strategies whose truth is known, by users who differ in activity, pace, taste and patience.

use std::fmt::Write;

use critlab_analysis::Trial;
use critlab_logs::LogOptions;
use critlab_recommender_core::random::{self, Stream};
use critlab_tables::{Source, Watch};
use rand::RngExt;
use rand_distr::{Gamma, StandardNormal};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Design {
    Between,
    Within,
    /// Half of a strategy's users meet the other too.
    Mixed,
}

#[derive(Clone, Copy, Debug)]
pub struct Model {
    pub design: Design,
    /// For each strategy.
    pub users: usize,
    /// Of quickness with the taste for compound critiques.
    pub correlation: f64,
    /// How much shorter sessions are under the second strategy, as a share.
    pub effect: f64,
    /// Each compound critique saves a cycle.
    pub compounds_help: bool,
}

pub struct Session {
    user: usize,
    pub strategy: usize,
    /// For each feedback cycle, whether it was compound.
    pub feedback: Vec<bool>,
    pub is_accepted: bool,
}

fn chance(logit: f64) -> f64 {
    1.0 / (1.0 + (-logit).exp())
}

impl Model {
    pub fn null(design: Design, users: usize, correlation: f64) -> Self {
        Self { design, users, correlation, effect: 0.0, compounds_help: false }
    }

    fn add_user(&self, user: usize, strategies: &[usize], stream: &mut Stream, sessions: &mut Vec<Session>) {
        let [activity, quickness, other_taste, patience]: [f64; 4] =
            std::array::from_fn(|_| stream.sample(StandardNormal));
        let taste = 0.6 * (self.correlation * quickness + (1.0 - self.correlation.powi(2)).sqrt() * other_taste);
        for &strategy in strategies {
            let pace = (-0.35 * quickness).exp() * (1.0 - self.effect * strategy as f64);
            let count = (12.0 * (0.6 * activity).exp() * stream.random_range(0.7..1.3)).ceil();
            for _ in 0..count as usize {
                let length = pace * (2.0 + stream.sample(Gamma::new(2.2, 3.5).unwrap())) + stream.random::<f64>();
                let mut left = length as i64 - 1;
                let mut feedback = Vec::new();
                while left > 0 {
                    let usual = 0.12 + 0.68 * 0.72f64.powi(feedback.len() as i32);
                    let is_compound = stream.random_bool(chance((usual / (1.0 - usual)).ln() + taste));
                    feedback.push(is_compound);
                    left -= 1 + i64::from(is_compound && self.compounds_help);
                }
                sessions.push(Session {
                    user,
                    strategy,
                    feedback,
                    is_accepted: stream.random_bool(chance(2.2 + 0.5 * patience)),
                });
            }
        }
    }

    pub fn sessions(&self, seed: u64) -> Vec<Session> {
        let mut stream = random::stream([seed, self.users as u64, self.design as u64]);
        let mut sessions = Vec::new();
        let shared = match self.design {
            Design::Between => 0,
            Design::Within => self.users,
            Design::Mixed => self.users / 2,
        };
        for user in 0..2 * self.users - shared {
            let strategies: &[usize] = if user < shared { &[0, 1] } else { &[usize::from(user >= self.users)] };
            self.add_user(user, strategies, &mut stream, &mut sessions);
        }
        sessions
    }
}

/// Through a log and its reader, as a real trial goes.
pub fn trial(sessions: &[Session]) -> Trial {
    let mut log = String::from("session,user,strategy,cycle,action\n");
    for (id, Session { user, strategy, feedback, is_accepted }) in sessions.iter().enumerate() {
        let actions = feedback.iter().map(|&is_compound| if is_compound { "compound" } else { "unit" });
        for (action, cycle) in actions.chain([if *is_accepted { "accept" } else { "abandon" }]).zip(1..) {
            writeln!(log, "{id},{user},{strategy},{cycle},{action}").unwrap();
        }
    }
    Trial::read(&[Source::bytes("trial", log)], LogOptions::default(), &Watch::default()).unwrap()
}
