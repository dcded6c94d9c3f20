//! What is kept of each feedback cycle.

use critlab_recommender_core::Operator;

use crate::Action;
use crate::action::Meaning;

/// One feedback cycle in four bytes: its action, whether that is the focus, its word and its critique.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Step(u32);

const FOCUS_SHIFT: u32 = 2;
const WORD_SHIFT: u32 = 3;
const CRITIQUE_SHIFT: u32 = 10;

impl Step {
    /// How many critiques steps can tell apart.
    pub(crate) const MOST_CRITIQUES: usize = 1 << (32 - CRITIQUE_SHIFT);

    #[inline]
    pub(crate) fn new(meaning: Meaning, critique: u32) -> Self {
        Self(meaning.action as u32 | u32::from(meaning.word) << WORD_SHIFT | critique << CRITIQUE_SHIFT)
    }

    #[inline]
    pub(crate) fn with_critique(self, critique: u32) -> Self {
        Self(self.0 & ((1 << CRITIQUE_SHIFT) - 1) | critique << CRITIQUE_SHIFT)
    }

    #[inline]
    pub(crate) fn with_focus(self, is_focus: bool) -> Self {
        Self(self.0 | u32::from(is_focus) << FOCUS_SHIFT)
    }

    /// `Unit`, `Compound` or `Other`.
    #[inline]
    pub fn action(self) -> Action {
        match self.0 & 3 {
            0 => Action::Unit,
            1 => Action::Compound,
            _ => Action::Other,
        }
    }

    #[inline]
    pub fn is_focus(self) -> bool {
        self.0 >> FOCUS_SHIFT & 1 == 1
    }

    /// For other feedback, its position in [`Trial::words`](crate::Trial::words). Below 128.
    #[inline]
    pub fn word(self) -> u32 {
        self.0 >> WORD_SHIFT & 127
    }

    /// Its position in [`Trial::critiques`](crate::Trial::critiques). 0 is none.
    #[inline]
    pub fn critique(self) -> u32 {
        self.0 >> CRITIQUE_SHIFT
    }
}

/// The offers of one feedback cycle.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct OfferUse {
    pub shown: u8,
    /// The position of the one taken, from 1, or else 0.
    pub taken: u8,
}

#[derive(Clone, Debug, PartialEq)]
pub struct CritiquePart {
    pub feature: String,
    pub operator: Operator,
}

/// A critique as it is counted: without its values, and with its parts in order.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct CritiqueLabel {
    pub text: String,
    /// None if the text is no critique that critlab can parse.
    pub parts: Vec<CritiquePart>,
}
