//! What a log does not show: how each person differs from the rest, and what they wanted in each session.

use serde::{Deserialize, Serialize};

use crate::Case;

/// The decisions of a cycle, in the order in which they are made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Decision {
    Accept,
    GiveUp,
    Other,
    Offer,
    Unit,
}

impl Decision {
    pub const ALL: [Self; 5] = [Self::Accept, Self::GiveUp, Self::Other, Self::Offer, Self::Unit];
}

/// One value for each [`Decision`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct ByDecision<T>(pub [T; 5]);

impl<T> std::ops::Index<Decision> for ByDecision<T> {
    type Output = T;

    fn index(&self, decision: Decision) -> &T {
        &self.0[decision as usize]
    }
}

impl<T> std::ops::IndexMut<Decision> for ByDecision<T> {
    fn index_mut(&mut self, decision: Decision) -> &mut T {
        &mut self.0[decision as usize]
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Person {
    /// In each feature. Well below 0 it is ignored, and above 0 it weighs in proportion.
    pub(crate) interests: Vec<f32>,
    /// In standard deviations from the rest: toward accepting, giving up, browsing, reading offers and slipping.
    pub(crate) leanings: ByDecision<f32>,
}

impl Person {
    /// Each feature's share of the person's interest.
    pub fn cares(&self) -> impl Iterator<Item = f32> {
        let weight = |interest: &f32| interest.clamp(-20.0, 60.0).exp().ln_1p();
        let total: f32 = self.interests.iter().map(weight).sum();
        self.interests.iter().map(move |interest| weight(interest) / total)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Wishes {
    /// The case that would suit best. The person may well accept another.
    pub wish: Case,
    pub(crate) first_thought: Option<FirstThought>,
}

/// Another case, which the first critiques of a session aim at.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct FirstThought {
    pub wish: Case,
    /// The number of cycles that it lasts, unless the case is shown sooner.
    pub cycles: usize,
}
