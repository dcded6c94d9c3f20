//! Learns how people choose from their logged sessions, by stochastic expectation-maximisation.
//!
//! Each round draws every user's [hidden values](hidden) afresh, given the weights, and then moves the weights
//! toward the [best fit](regression) for those values. The last rounds' weights are averaged, and their draws kept.

mod candidates;
mod held_out;
mod hidden;
mod names;
mod population;
mod regression;
mod slopes;
mod start;

use std::sync::Arc;

pub use held_out::{HeldOut, NextChoice};
pub(crate) use regression::Examples;

use super::describe::Describer;
use super::model::{ByDecision, Decision, Mind, Model, Weights};
use super::{Choice, FittedSession, Page, People, Person, Terrain, Visit, Wishes};
use crate::random;
use hidden::{Effort, HiddenUser, Judge};
use population::Population;

/// The last rounds, from which the result is taken.
const KEPT_ROUNDS: usize = 5;
/// A round judges about this many cycles for each kind of hidden value, so a small log gets more proposals.
const CYCLES_JUDGED: usize = 40_000;
/// Where people start out differing by this much in each leaning. From 0, the difference would be slow to grow.
const FIRST_LEANING_WEIGHT: f32 = 0.6;

/// The hidden values at the end of one round.
#[derive(Clone)]
struct Draw {
    weights: Weights,
    persons: Vec<Person>,
    /// User by user.
    wishes: Vec<Wishes>,
}

#[derive(Clone)]
pub struct Fit<'a> {
    terrain: &'a Terrain<'a>,
    model: Arc<Model>,
    weights: Weights,
    population: Population,
    users: Vec<HiddenUser<'a>>,
    effort: Effort,
    seed: u64,
    rounds_done: usize,
    draws: Vec<Draw>,
}

impl<'a> Fit<'a> {
    /// How often [`Self::round`] is to be called.
    pub const ROUNDS: usize = 24;

    /// `terrain` must have the model's [`NAME_GAP`](super::NAME_GAP). Everyone gives up at cycle `limit`.
    pub fn new(terrain: &'a Terrain, visits: &'a [Visit], limit: usize, seed: u64) -> Self {
        let model = Model::new(start::scope(visits, terrain.features(), limit));
        let cycles: usize = visits.iter().map(|visit| visit.cycles.len()).sum();
        let tries = (CYCLES_JUDGED / cycles.max(1)).clamp(2, 10);
        let mut fit = Self {
            terrain,
            weights: start::weights(&model, visits),
            model: Arc::new(model),
            population: Population::new(terrain.features()),
            users: start::users(terrain, visits, &mut random::stream([seed])),
            effort: Effort { wishes: tries, first_thoughts: tries, interests: tries },
            seed,
            rounds_done: 0,
            draws: Vec::new(),
        };
        fit.learn_whether_names_are_kept();
        fit.improve_weights(6);
        for decision in Decision::ALL {
            if let Some(weight) = fit.weights[decision].get_mut(fit.model.leaning(decision).0) {
                *weight = FIRST_LEANING_WEIGHT;
            }
        }
        fit
    }

    pub fn round(&mut self) {
        self.draw_hidden_values();
        if self.rounds_done == Self::ROUNDS / 3 {
            // By now the hidden wishes are worth a second look.
            self.learn_whether_names_are_kept();
        }
        self.improve_weights(1);
        if self.rounds_done + KEPT_ROUNDS > Self::ROUNDS {
            self.draws.push(Draw {
                weights: self.weights.clone(),
                persons: self.users.iter().map(|user| user.person.clone()).collect(),
                wishes: self.users.iter().flat_map(|user| &user.sessions).map(|session| session.wishes).collect(),
            });
        }
    }

    fn draw_hidden_values(&mut self) {
        self.rounds_done += 1;
        let mut judge = Judge { model: &self.model, weights: &self.weights, mind: Mind::new(self.terrain) };
        let mut stream = random::stream([self.seed, self.rounds_done as u64]);
        for user in &mut self.users {
            user.update(&mut judge, &self.population, self.effort, &mut stream);
        }
        self.population.learn(&self.users);
    }

    /// Calls `visit` in each logged cycle, with the mind that the hidden values give.
    fn walk(&self, mut visit: impl FnMut(&Mind, &Page, Choice)) {
        let mut mind = Mind::new(self.terrain);
        for user in &self.users {
            mind.become_person(&user.person);
            for session in &user.sessions {
                mind.begin_session(session.wishes);
                for (page, choice) in &session.visit.cycles {
                    mind.see(page);
                    visit(&mind, page, *choice);
                    mind.remember(page, *choice);
                }
            }
        }
    }

    fn improve_weights(&mut self, steps: usize) {
        let mut examples = ByDecision::<Examples>::default();
        self.walk(|mind, page, choice| self.model.record(mind, page, choice, &mut examples));
        for decision in Decision::ALL {
            if !self.weights[decision].is_empty() {
                examples[decision].improve(&self.model.layouts[decision], &mut self.weights[decision], steps);
            }
        }
    }

    fn mean_weights(&self) -> Weights {
        let mean = |decision: Decision, term: usize| {
            self.draws.iter().map(|draw| draw.weights[decision][term]).sum::<f32>() / self.draws.len() as f32
        };
        ByDecision(
            Decision::ALL.map(|decision| (0..self.weights[decision].len()).map(|term| mean(decision, term)).collect()),
        )
    }

    /// The result, once all the rounds are done.
    pub fn people(&self) -> People {
        let visits = self
            .users
            .iter()
            .enumerate()
            .flat_map(|(user, hidden)| hidden.sessions.iter().map(move |session| (user, session.visit)));
        let session = |(position, (user, visit)): (usize, (usize, &Visit))| FittedSession {
            identity: visit.identity,
            start: visit.start(),
            has_target: visit.target.is_some(),
            user,
            wishes: self.draws.iter().map(|draw| draw.wishes[position]).collect(),
        };
        let mut sessions: Vec<FittedSession> = visits.enumerate().map(session).collect();
        sessions.sort_by_key(|session| session.identity);
        let persons = |user: usize| self.draws.iter().map(|draw| draw.persons[user].clone()).collect();
        let mut describer = Describer::default();
        self.walk(|mind, page, choice| describer.note(mind, page, choice, self.model.scope.limit));
        People {
            scope: self.model.scope.clone(),
            weights: self.mean_weights(),
            persons: (0..self.users.len()).map(persons).collect(),
            sessions,
            description: describer.finish(self.terrain.catalogue.features()),
        }
    }
}
