//! What a person sees in one cycle, and what they can do about it.

use serde::{Deserialize, Serialize};

use crate::{Case, Critique, Feedback, Unit};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Page {
    pub item: Case,
    /// Whether the session has shown this item before.
    pub is_repeat: bool,
    pub offers: Vec<Critique>,
    /// For each unit critique, whether some remaining case satisfies it.
    pub available: Vec<bool>,
}

impl Page {
    pub fn available_units(&self) -> impl Iterator<Item = Unit> + Clone {
        (0..self.available.len()).filter(|&index| self.available[index]).map(unit_at)
    }
}

/// The inverse of [`Unit::index`].
pub(crate) fn unit_at(index: usize) -> Unit {
    Unit::new(index / 2, index % 2)
}

/// A person's answer to a [`Page`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Choice {
    Unit(Unit),
    /// The offer at this place, from 0.
    Offer(usize),
    /// Feedback that is no critique, such as browsing.
    Other,
    Accept,
    GiveUp,
    /// A logged critique that is not written down, or that the catalogue cannot take.
    Unknown,
}

impl Choice {
    pub fn is_ending(self) -> bool {
        matches!(self, Self::Accept | Self::GiveUp)
    }

    /// The critique that this choice makes on a page.
    pub fn critique(self, page: &Page) -> Option<Critique> {
        match self {
            Self::Unit(unit) => Some(unit.into()),
            Self::Offer(place) => Some(page.offers[place]),
            _ => None,
        }
    }

    pub fn feedback(self, page: &Page) -> Feedback {
        match self {
            Self::Unit(unit) => Feedback::Critique(unit.into()),
            Self::Offer(place) => Feedback::Critique(page.offers[place]),
            Self::Other => Feedback::Other,
            Self::Accept => Feedback::Accept,
            Self::GiveUp => Feedback::Abandon,
            Self::Unknown => Feedback::UnknownCritique,
        }
    }
}
