//! People refitted to half of the users, and how well they predict the other half.
//!
//! A fit to half of the users strays from the whole fit by as much as the whole fit strays from the truth, so the
//! same refits also measure the model's uncertainty.

use std::collections::BTreeMap;

use rand::seq::{IndexedRandom, SliceRandom};
use serde::{Deserialize, Serialize};

use super::Fit;
use super::hidden::{HiddenSession, Judge, sum};
use crate::people::model::{Decision, Mind, Weights};
use crate::people::{Choice, Visit, Wishes};
use crate::random::{self, Stream};

const ROUNDS: usize = 2;
/// The guesses at an unseen user's hidden values that their session's likelihood is averaged over. A target leaves
/// less to guess.
const GUESSES: usize = 128;
const GUESSES_WITH_TARGET: usize = 32;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HeldOut {
    pub(crate) weights: Weights,
    /// The positions, rising, of the users that it was fitted to.
    pub fitted_to: Vec<usize>,
}

/// How surprising people's next choices were: sums of negative log-likelihoods, in nats. Both endings count as one
/// choice, and each offer's place and each unit critique as its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct NextChoice {
    pub choices: u64,
    pub model: f64,
    /// Predicting from the last choice alone.
    pub chain: f64,
    /// Predicting from how common each choice is.
    pub frequencies: f64,
}

impl NextChoice {
    pub fn merge(&mut self, other: &Self) {
        self.choices += other.choices;
        self.model += other.model;
        self.chain += other.chain;
        self.frequencies += other.frequencies;
    }
}

const START: usize = 0;

/// Each known choice of a session as a number, with the number of the one before it.
fn transitions(visit: &Visit) -> impl Iterator<Item = (usize, usize)> {
    let symbols = visit.choices().filter_map(|choice| match choice {
        Choice::Accept | Choice::GiveUp => Some(1),
        Choice::Other => Some(2),
        Choice::Offer(place) => Some(3 + 2 * place),
        Choice::Unit(unit) => Some(4 + 2 * unit.index()),
        Choice::Unknown => None,
    });
    symbols.scan(START, |last, symbol| Some((std::mem::replace(last, symbol), symbol)))
}

/// Scores the two baselines. The chain leans on the frequencies where it has seen little.
fn baselines<'a>(fitted: impl Iterator<Item = &'a Visit>, unseen: impl Iterator<Item = &'a Visit>) -> NextChoice {
    let mut pairs = BTreeMap::<(usize, usize), f64>::new();
    let mut leaving = BTreeMap::<usize, f64>::new();
    let mut arriving = BTreeMap::<usize, f64>::new();
    for (last, next) in fitted.flat_map(transitions) {
        *pairs.entry((last, next)).or_default() += 1.0;
        *leaving.entry(last).or_default() += 1.0;
        *arriving.entry(next).or_default() += 1.0;
    }
    let symbols = arriving.len() as f64 + 1.0;
    let total: f64 = arriving.values().sum();
    let mut score = NextChoice::default();
    for (last, next) in unseen.flat_map(transitions) {
        let frequency = (arriving.get(&next).unwrap_or(&0.0) + 0.5) / (total + 0.5 * symbols);
        let together = pairs.get(&(last, next)).unwrap_or(&0.0) + symbols * frequency;
        score.choices += 1;
        score.frequencies -= frequency.ln();
        score.chain -= (together / (leaving.get(&last).unwrap_or(&0.0) + symbols)).ln();
    }
    score
}

impl<'a> Fit<'a> {
    /// Refits to half of the users. Halves 0 and 1 make up one random split, 2 and 3 the next, and so on.
    /// `None` if there are too few users to split.
    pub fn half(&self, number: usize) -> Option<(Self, HeldOut)> {
        if self.users.len() < 2 {
            return None;
        }
        let mut order: Vec<usize> = (0..self.users.len()).collect();
        order.shuffle(&mut random::stream([self.seed, u64::MAX, number as u64 / 2]));
        let mut fitted_to: Vec<usize> = order.into_iter().skip(number % 2).step_by(2).collect();
        fitted_to.sort_unstable();
        let users = fitted_to.iter().map(|&user| self.users[user].clone()).collect();
        let mut half = Self { users, seed: random::mix([self.seed, number as u64]), ..self.clone() };
        half.improve_weights(4);
        for _ in 0..ROUNDS {
            half.draw_hidden_values();
            half.improve_weights(1);
        }
        let held_out = HeldOut { weights: half.weights.clone(), fitted_to };
        Some((half, held_out))
    }

    fn visits(&self) -> impl Iterator<Item = &'a Visit> {
        self.users.iter().flat_map(|user| &user.sessions).map(|session| session.visit)
    }

    /// Predicts each choice of the users that a half was not fitted to, from their session so far.
    pub fn score(&self, half: &Self, held_out: &HeldOut) -> NextChoice {
        let is_unseen = |user: &usize| held_out.fitted_to.binary_search(user).is_err();
        let unseen = || (0..self.users.len()).filter(is_unseen).flat_map(|user| &self.users[user].sessions);
        let mut judge = Judge { model: &half.model, weights: &half.weights, mind: Mind::new(self.terrain) };
        let mut stream = random::stream([half.seed]);
        let model = -unseen().map(|session| half.log_likelihood(&mut judge, session, &mut stream)).sum::<f64>();
        NextChoice { model, ..baselines(half.visits(), unseen().map(|session| session.visit)) }
    }

    /// The chance of a whole session is the product of each choice's chance given those before it, so its logarithm
    /// scores them all. It is averaged over guesses at the hidden values, which if anything understates it.
    fn log_likelihood(&self, judge: &mut Judge, session: &HiddenSession, stream: &mut Stream) -> f64 {
        let guesses = if session.visit.target.is_some() { GUESSES_WITH_TARGET } else { GUESSES };
        let mut terms = Vec::with_capacity(guesses);
        for _ in 0..guesses {
            let stranger = self.users.choose(stream).expect("a half has users");
            let wish = session.propose_wish(self.terrain.catalogue.size(), stream);
            let first = session.propose_first_thought(&self.population, stream);
            let weight = wish.weight * first.weight * self.population.chance_of_first_thought(first.value.is_some());
            judge.mind.become_person(&stranger.person);
            let wishes = Wishes { wish: wish.value, first_thought: first.value };
            terms.push(f64::from(log_chance_with_one_ending(judge, session.visit, wishes) + weight.ln()));
        }
        let highest = terms.iter().copied().fold(f64::MIN, f64::max);
        highest + (terms.iter().map(|term| (term - highest).exp()).sum::<f64>() / guesses as f64).ln()
    }
}

fn log_chance_with_one_ending(judge: &mut Judge, visit: &Visit, wishes: Wishes) -> f32 {
    let Some((page, _)) = visit.cycles.last().filter(|(_, choice)| choice.is_ending()) else {
        return sum(judge.session(visit, wishes, usize::MAX));
    };
    let before = sum(judge.session(visit, wishes, visit.cycles.len() - 1));
    judge.mind.see(page);
    let goes_on = |decision| 1.0 - judge.model.stop_chance(judge.weights, decision, &judge.mind, page);
    before + (1.0 - goes_on(Decision::Accept) * goes_on(Decision::GiveUp)).max(1e-12).ln()
}
