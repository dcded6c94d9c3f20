//! Draws the hidden values of one user, given the weights, by Metropolis steps.

use std::sync::Arc;

use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_distr::StandardNormal;

use super::candidates::{self, Candidate};
use super::population::{LONGEST_FIRST_THOUGHT, Population};
use crate::people::model::{ByDecision, Decision, FirstThought, Mind, Model, Weights};
use crate::people::{Person, Terrain, Visit, Wishes};
use crate::random::Stream;

/// How often the accepted item is proposed as the wish.
const TRIES_ACCEPTED: f32 = 0.15;
/// A first thought is looked for among the cases that fit this many opening critiques.
const OPENING: usize = 3;

/// Judges sessions by the model.
pub(super) struct Judge<'a> {
    pub model: &'a Model,
    pub weights: &'a Weights,
    pub mind: Mind<'a>,
}

impl Judge<'_> {
    /// The log-likelihood of a session's first `cycles`, for the person who is in mind.
    pub fn session(&mut self, visit: &Visit, wishes: Wishes, cycles: usize) -> ByDecision<f32> {
        let mut total = ByDecision::<f32>::default();
        self.mind.begin_session(wishes);
        for (page, choice) in visit.cycles.iter().take(cycles) {
            self.mind.see(page);
            let chances = self.model.chances(self.weights, &self.mind, page, *choice);
            for decision in Decision::ALL.into_iter().filter(|&decision| chances[decision] != 1.0) {
                total[decision] += chances[decision].max(1e-12).ln();
            }
            self.mind.remember(page, *choice);
        }
        total
    }

    fn user(&mut self, person: &Person, sessions: &[HiddenSession]) -> ByDecision<f32> {
        let mut total = ByDecision::<f32>::default();
        self.mind.become_person(person);
        for session in sessions {
            let of_session = self.session(session.visit, session.wishes, usize::MAX);
            for decision in Decision::ALL {
                total[decision] += of_session[decision];
            }
        }
        total
    }
}

pub(super) fn sum(log_chances: ByDecision<f32>) -> f32 {
    log_chances.0.iter().sum()
}

fn is_taken(log_ratio: f32, stream: &mut Stream) -> bool {
    stream.random::<f32>().ln() < log_ratio
}

/// A hidden value that is put forward, with its prior chance over its chance of being put forward.
#[derive(Clone, Copy, Debug)]
pub(super) struct Proposal<T> {
    pub value: T,
    pub weight: f32,
}

#[derive(Clone)]
pub(super) struct HiddenSession<'a> {
    pub visit: &'a Visit,
    pub wishes: Wishes,
    /// The weights with which the wish and the first thought were proposed.
    wish_weight: f32,
    first_thought_weight: f32,
    /// Empty if the log has the target.
    candidates: Arc<[Candidate]>,
    opening_candidates: Arc<[Candidate]>,
}

impl<'a> HiddenSession<'a> {
    pub fn new(terrain: &Terrain, visit: &'a Visit, stream: &mut Stream) -> Self {
        let mut candidates = Vec::new();
        if visit.target.is_none() {
            candidates = candidates::draw(terrain, &visit.cycles, stream);
            candidates.retain(|candidate| Some(candidate.case) != visit.accepted_item());
        }
        // The accepted item is no place to start: a model that took it for the wish would never think again.
        let first = candidates.choose(stream);
        let wish = visit.target.or(first.map(|first| first.case)).unwrap_or(visit.start());
        Self {
            visit,
            wishes: Wishes { wish, first_thought: None },
            wish_weight: first.map_or(1.0, |first| first.share * candidates.len() as f32),
            first_thought_weight: 2.0,
            candidates: candidates.into(),
            opening_candidates: candidates::draw(terrain, &visit.cycles[..visit.cycles.len().min(OPENING)], stream)
                .into(),
        }
    }

    pub fn propose_wish(&self, cases: usize, stream: &mut Stream) -> Proposal<usize> {
        let accepted = self.visit.accepted_item();
        let tries_accepted = if accepted.is_some() { TRIES_ACCEPTED } else { 0.0 };
        match (accepted, self.candidates.choose(stream)) {
            (_, None) => Proposal { value: self.wishes.wish, weight: 1.0 },
            (Some(item), _) if stream.random::<f32>() < tries_accepted => {
                Proposal { value: item, weight: 1.0 / (cases as f32 * tries_accepted) }
            }
            (_, Some(candidate)) => Proposal {
                value: candidate.case,
                weight: candidate.share * self.candidates.len() as f32 / (1.0 - tries_accepted),
            },
        }
    }

    /// Half of these are that there was none. The weight leaves out how common first thoughts are.
    pub fn propose_first_thought(
        &self,
        population: &Population,
        stream: &mut Stream,
    ) -> Proposal<Option<FirstThought>> {
        match self.opening_candidates.choose(stream).filter(|_| stream.random_bool(0.5)) {
            None => Proposal { value: None, weight: 2.0 },
            Some(candidate) => Proposal {
                value: Some(FirstThought {
                    wish: candidate.case,
                    cycles: population.draw_first_thought_cycles(stream),
                }),
                weight: 2.0 * candidate.share * self.opening_candidates.len() as f32,
            },
        }
    }

    fn update_wish(&mut self, judge: &mut Judge, tries: usize, stream: &mut Stream) {
        let mut current = sum(judge.session(self.visit, self.wishes, usize::MAX));
        for _ in 0..tries {
            let proposal = self.propose_wish(judge.mind.terrain.catalogue.size(), stream);
            let wishes = Wishes { wish: proposal.value, ..self.wishes };
            let proposed = sum(judge.session(self.visit, wishes, usize::MAX));
            if is_taken(proposed - current + (proposal.weight / self.wish_weight).ln(), stream) {
                (self.wishes, self.wish_weight, current) = (wishes, proposal.weight, proposed);
            }
        }
    }

    fn update_first_thought(&mut self, judge: &mut Judge, population: &Population, tries: usize, stream: &mut Stream) {
        let mut log_weight = |first_thought: Option<FirstThought>, weight: f32| {
            let wishes = Wishes { first_thought, ..self.wishes };
            let prior = population.chance_of_first_thought(first_thought.is_some());
            sum(judge.session(self.visit, wishes, LONGEST_FIRST_THOUGHT)) + (prior * weight).ln()
        };
        let mut held = Proposal { value: self.wishes.first_thought, weight: self.first_thought_weight };
        let mut current = None;
        for _ in 0..tries {
            let proposal = self.propose_first_thought(population, stream);
            if proposal.value == held.value {
                continue;
            }
            let before = *current.get_or_insert_with(|| log_weight(held.value, held.weight));
            let proposed = log_weight(proposal.value, proposal.weight);
            if is_taken(proposed - before, stream) {
                (held, current) = (proposal, Some(proposed));
            }
        }
        self.wishes.first_thought = held.value;
        self.first_thought_weight = held.weight;
    }
}

/// How many proposals of each kind a round makes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Effort {
    pub wishes: usize,
    pub first_thoughts: usize,
    pub interests: usize,
}

#[derive(Clone)]
pub(super) struct HiddenUser<'a> {
    pub person: Person,
    pub sessions: Vec<HiddenSession<'a>>,
}

impl HiddenUser<'_> {
    pub fn update(&mut self, judge: &mut Judge, population: &Population, effort: Effort, stream: &mut Stream) {
        judge.mind.become_person(&self.person);
        for session in &mut self.sessions {
            if !session.candidates.is_empty() {
                session.update_wish(judge, effort.wishes, stream);
            }
            session.update_first_thought(judge, population, effort.first_thoughts, stream);
        }
        let mut current = sum(self.update_leanings(judge, stream));
        for _ in 0..effort.interests {
            let person = Person { interests: population.vary(&self.person.interests, stream), ..self.person };
            let proposed = sum(judge.user(&person, &self.sessions));
            if is_taken(proposed - current, stream) {
                (self.person, current) = (person, proposed);
            }
        }
    }

    /// Each leaning bears on one decision alone, so one pass over the sessions judges a new value of all five.
    fn update_leanings(&mut self, judge: &mut Judge, stream: &mut Stream) -> ByDecision<f32> {
        let mut current = judge.user(&self.person, &self.sessions);
        let mut person = self.person.clone();
        for leaning in &mut person.leanings.0 {
            *leaning = 0.6 * *leaning + 0.8 * stream.sample::<f32, _>(StandardNormal);
        }
        let proposed = judge.user(&person, &self.sessions);
        for decision in Decision::ALL {
            if is_taken(proposed[decision] - current[decision], stream) {
                self.person.leanings[decision] = person.leanings[decision];
                current[decision] = proposed[decision];
            }
        }
        current
    }
}
