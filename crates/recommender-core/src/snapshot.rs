//! What an outside recommender may ask about a cycle, kept apart from the session so that it can ask at any time.

use crate::cases::{self, Cases};
use crate::mining::Miner;
use crate::picking::tie_order;
use crate::space::Space;
use crate::{Case, Catalogue, Critique, Offer, State, Strategy};

/// The cases that were remaining and eligible at one moment. It costs two bits a case.
#[derive(Clone, Debug)]
pub struct Snapshot {
    pub current: Case,
    remaining: Cases,
    left: usize,
    eligible: Cases,
}

/// A mined critique.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Candidate {
    pub critique: Critique,
    /// The number and the share of the remaining cases that satisfy it.
    pub matches: u32,
    pub support: f64,
}

impl State<'_> {
    /// Before the user has answered, every remaining case counts as eligible.
    pub fn snapshot(&self) -> Snapshot {
        let eligible = if self.constraints().is_empty() { &self.remaining } else { &self.satisfying };
        Snapshot {
            current: self.current,
            remaining: self.remaining.clone(),
            left: self.left,
            eligible: eligible.clone(),
        }
    }
}

impl Snapshot {
    /// In the catalogue's order.
    pub fn eligible(&self) -> impl Iterator<Item = Case> {
        self.eligible.iter()
    }

    pub fn eligible_count(&self) -> usize {
        cases::count(&self.eligible) as usize
    }

    /// Each eligible case's similarity to the current one.
    pub fn similarities(&self, catalogue: &Catalogue) -> Vec<f64> {
        similarities(&catalogue.space, self.current, &self.eligible)
    }

    /// The compound critiques that reach `min-support`, in the order that breaks the built-in selectors' ties.
    pub fn candidates(&self, catalogue: &Catalogue, strategy: &Strategy) -> Vec<Candidate> {
        let mut state = State::new(catalogue);
        state.current = self.current;
        state.left = self.left;
        state.remaining.copy_from(&self.remaining);
        state.prepare_patterns();
        let mut offers = Miner::default().mine(&state, strategy).clone();
        offers.sort_by(|a, b| tie_order(a).cmp(&tie_order(b)));
        let candidate = |offer: &Offer| Candidate {
            critique: offer.critique,
            matches: offer.matches,
            support: f64::from(offer.matches) / self.left as f64,
        };
        offers.iter().map(candidate).collect()
    }
}

vectorised! {
    fn similarities(space: &Space, current: Case, among: &Cases) -> Vec<f64> {
        let mut similarities = Vec::with_capacity(cases::count(among) as usize);
        for word in 0..among.words() {
            for bit in cases::bits(among.word(word)) {
                similarities.push(space.similarity(&space.weights, current, word * 64 + bit));
            }
        }
        similarities
    }
}
