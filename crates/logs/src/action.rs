//! What the words in a log's `action` column mean.

use std::collections::BTreeMap;

use critlab_tables::{Missing, name_key};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    Unit,
    Compound,
    /// Feedback that is no critique, such as browsing.
    Other,
    Accept,
    Abandon,
    /// The item was shown and nothing followed.
    #[default]
    Empty,
    /// The row is dropped.
    Ignore,
    /// The row gives the item and offers of the action that follows it.
    Shown,
    /// As `Shown`, but never a cycle by itself: the system's turn in a dialogue.
    Aside,
    Unknown,
    /// The row has the wrong shape, so none of its cells can be trusted.
    Damaged,
    /// The row only carries values: it stands for a dialogue with no turns, or comes after the ending.
    NoTurn,
}

impl Action {
    /// What a word can be declared to mean.
    pub const MEANINGS: [(&str, Self); 7] = [
        ("unit", Self::Unit),
        ("compound", Self::Compound),
        ("other", Self::Other),
        ("accept", Self::Accept),
        ("abandon", Self::Abandon),
        ("ignore", Self::Ignore),
        ("shown", Self::Shown),
    ];

    /// The action whose number is in the lowest four bits.
    #[inline]
    pub(crate) fn from_bits(bits: u32) -> Self {
        use Action::*;
        const BY_NUMBER: [Action; 16] = [
            Unit, Compound, Other, Accept, Abandon, Empty, Ignore, Shown, Aside, Unknown, Damaged, NoTurn, Unknown,
            Unknown, Unknown, Unknown,
        ];
        BY_NUMBER[bits as usize & 15]
    }

    #[inline]
    pub fn is_feedback(self) -> bool {
        matches!(self, Self::Unit | Self::Compound | Self::Other)
    }

    #[inline]
    pub fn is_critique(self) -> bool {
        matches!(self, Self::Unit | Self::Compound)
    }

    #[inline]
    pub fn is_ending(self) -> bool {
        matches!(self, Self::Accept | Self::Abandon)
    }

    /// Whether a row with this action is a cycle, or part of one.
    #[inline]
    pub(crate) fn is_cycle(self) -> bool {
        !matches!(self, Self::Ignore | Self::Shown | Self::Aside | Self::NoTurn)
    }

    pub fn word(self) -> &'static str {
        Self::MEANINGS.iter().find(|(_, action)| *action == self).map_or("", |(word, _)| word)
    }

    /// The action that a critique of this many parts amounts to.
    pub fn of_parts(parts: usize) -> Self {
        [Self::Empty, Self::Unit, Self::Compound][parts.min(2)]
    }

    /// Of several actions in one turn, the one for which this is highest decides.
    pub(crate) fn telling(self) -> u8 {
        match self {
            Self::Unknown | Self::Damaged => 7,
            Self::Accept => 6,
            Self::Abandon => 5,
            Self::Compound => 4,
            Self::Unit => 3,
            Self::Other => 2,
            Self::Shown => 1,
            Self::Empty | Self::Ignore | Self::Aside | Self::NoTurn => 0,
        }
    }
}

/// Reads `true`, `yes` or `1`, and their opposites.
pub fn yes_or_no(text: &str) -> Option<bool> {
    let is_among = |words: &[&str]| words.iter().any(|word| text.eq_ignore_ascii_case(word));
    let is_yes = is_among(&["true", "t", "yes", "y", "1", "1.0"]);
    (is_yes || is_among(&["false", "f", "no", "n", "0", "0.0"])).then_some(is_yes)
}

/// An action and, for other feedback, the position of its word among [`Vocabulary::other_words`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Meaning {
    pub action: Action,
    pub word: u8,
}

impl Meaning {
    #[inline]
    pub fn to_bits(self) -> u32 {
        self.action as u32 | u32::from(self.word) << 4
    }

    #[inline]
    pub fn from_bits(bits: u32) -> Self {
        Self { action: Action::from_bits(bits), word: (bits >> 4) as u8 }
    }
}

impl From<Action> for Meaning {
    fn from(action: Action) -> Self {
        Self { action, word: 0 }
    }
}

/// Stands for every word that has no meaning of its own.
pub(crate) const ANY_WORD: &str = "*";
/// What stands between the labels of one turn.
const LABEL_SEPARATORS: [char; 5] = ['&', '|', ',', ';', '+'];
const MOST_OTHER_WORDS: usize = 128;

#[derive(Clone, Debug)]
pub(crate) struct Vocabulary {
    words: BTreeMap<String, Action>,
    /// The words for feedback that is no critique. The first is `other`.
    pub other_words: Vec<String>,
}

impl Vocabulary {
    pub fn new(declared: &BTreeMap<String, Action>) -> Self {
        let built_in = Action::MEANINGS.into_iter().filter(|(_, action)| action.is_cycle());
        let built_in = built_in.chain([("browse", Action::Other), ("skip", Action::Other)]);
        let mut words: BTreeMap<String, Action> = built_in.map(|(word, action)| (word.into(), action)).collect();
        words.extend(declared.iter().map(|(word, &action)| (name_key(word), action)));
        let mut other_words = vec![Action::Other.word().to_owned()];
        for (word, &action) in &words {
            if action == Action::Other && word != ANY_WORD && !other_words.contains(word) {
                other_words.push(word.clone());
            }
        }
        other_words.truncate(MOST_OTHER_WORDS);
        Self { words, other_words }
    }

    /// The meaning of a word that is built in or declared by name.
    pub fn find(&self, word: &str) -> Option<Meaning> {
        let key = name_key(word);
        let action = *self.words.get(&key)?;
        Some(Meaning { action, word: self.other_words.iter().position(|other| *other == key).unwrap_or(0) as u8 })
    }

    /// What `*` was declared to mean.
    pub fn of_any_word(&self) -> Option<Action> {
        self.words.get(ANY_WORD).copied()
    }

    pub fn read(&self, cell: &str) -> Meaning {
        if let Some(meaning) = self.find(cell) {
            return meaning;
        } else if Missing::is_in_values(cell.as_bytes()) {
            return Action::Empty.into();
        }
        let otherwise = Meaning::from(self.of_any_word().unwrap_or(Action::Unknown));
        let meanings = labels(cell).map(|label| self.find(label).unwrap_or(otherwise));
        meanings.max_by_key(|meaning| (meaning.action.telling(), meaning.word)).unwrap_or(Action::Empty.into())
    }

    /// The labels of a cell that have no meaning.
    pub fn unknown_in<'c>(&self, cell: &'c str) -> impl Iterator<Item = &'c str> {
        labels(cell).filter(|label| self.find(label).is_none())
    }

    pub fn feedback_words(&self) -> impl Iterator<Item = &str> {
        self.words
            .iter()
            .filter(|(word, action)| action.is_feedback() && *word != ANY_WORD)
            .map(|(word, _)| word.as_str())
    }
}

/// The labels of a turn, which may be written as a list: `reject & ask`, or `['reject', 'ask']`.
pub(crate) fn labels(cell: &str) -> impl Iterator<Item = &str> {
    let is_wrapping = |character: char| character.is_whitespace() || "[]'\"".contains(character);
    cell.split(LABEL_SEPARATORS).map(move |label| label.trim_matches(is_wrapping)).filter(|label| !label.is_empty())
}
