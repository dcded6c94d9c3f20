//! People fitted to a log, ready to be played.

use serde::{Deserialize, Serialize};

use super::model::{Decision, FirstThought, Mind, Model, Scope, Weights};
use super::{Choice, Description, HeldOut, Page, Person, Terrain, Wishes};
use crate::random::Stream;
use crate::task::other_than;
use crate::{Case, Catalogue};

/// The log leaves hidden values uncertain, so several plausible draws of each are kept.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct People {
    pub(super) scope: Scope,
    pub(super) weights: Weights,
    /// Draws for each user.
    pub(super) persons: Vec<Vec<Person>>,
    /// In the order of their identities.
    pub sessions: Vec<FittedSession>,
    pub description: Description,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FittedSession {
    pub identity: u64,
    pub start: Case,
    /// Whether the log has its target, which is then its wish.
    pub has_target: bool,
    /// The position of its user among the fitted ones.
    pub user: usize,
    pub(super) wishes: Vec<Wishes>,
}

impl FittedSession {
    pub fn wishes(&self, draw: usize) -> Wishes {
        self.wishes[draw % self.wishes.len()]
    }
}

impl Wishes {
    /// The same course of mind in another task: toward `wish`, after a first thought drawn at random if these had one.
    pub fn toward(self, wish: Case, catalogue: &Catalogue, stream: &mut Stream) -> Self {
        let first_thought =
            self.first_thought.map(|first| FirstThought { wish: other_than(wish, catalogue, stream), ..first });
        Self { wish, first_thought }
    }
}

impl People {
    pub fn session(&self, identity: u64) -> Option<&FittedSession> {
        self.sessions.binary_search_by_key(&identity, |session| session.identity).ok().map(|at| &self.sessions[at])
    }

    pub fn users(&self) -> usize {
        self.persons.len()
    }

    pub fn person(&self, user: usize, draw: usize) -> &Person {
        &self.persons[user][draw % self.persons[user].len()]
    }

    /// The cycle at which they give up at the latest.
    pub fn limit(&self) -> usize {
        self.scope.limit
    }

    /// Whether they were ever seen to take an offer. If not, they take none.
    pub fn take_offers(&self) -> bool {
        !self.weights[Decision::Offer].is_empty()
    }

    /// `terrain` must have the model's [`NAME_GAP`](super::NAME_GAP).
    pub fn player<'a>(&'a self, terrain: &'a Terrain) -> Player<'a> {
        Player { model: Model::new(self.scope.clone()), weights: &self.weights, mind: Mind::new(terrain) }
    }
}

/// Makes the choices of one fitted person at a time.
pub struct Player<'a> {
    model: Model,
    weights: &'a Weights,
    mind: Mind<'a>,
}

impl<'a> Player<'a> {
    /// From now on, chooses by what was learned from half of the users.
    pub fn refit(&mut self, half: &'a HeldOut) {
        self.weights = &half.weights;
    }

    pub fn begin(&mut self, person: &Person, wishes: Wishes) {
        self.mind.become_person(person);
        self.mind.begin_session(wishes);
    }

    pub fn choose(&mut self, page: &Page, stream: &mut Stream) -> Choice {
        self.mind.see(page);
        let choice = self.model.choose(self.weights, &self.mind, page, stream);
        self.mind.remember(page, choice);
        choice
    }
}
