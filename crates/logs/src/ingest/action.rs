//! What the words in a log's `action` column mean.

use std::collections::BTreeMap;

use critlab_tables::{Error, Place, Problem, Tables, name_key, quoted_list};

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

    #[inline]
    pub fn is_feedback(self) -> bool {
        self as u8 <= Self::Other as u8
    }

    pub fn is_ending(self) -> bool {
        matches!(self, Self::Accept | Self::Abandon)
    }

    pub fn word(self) -> &'static str {
        Self::MEANINGS.iter().find(|(_, action)| *action == self).map_or("", |(word, _)| word)
    }

    pub fn of_parts(parts: usize) -> Self {
        [Self::Empty, Self::Unit, Self::Compound][parts.min(2)]
    }

    pub(super) fn bit(self) -> u16 {
        1 << self as u16
    }
}

/// An action, and whether it is the one whose use is studied.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Step {
    pub action: Action,
    pub is_focus: bool,
}

#[derive(Clone, Debug)]
pub struct Vocabulary {
    words: BTreeMap<String, Action>,
    focus: String,
}

impl Vocabulary {
    pub fn new(declared: &BTreeMap<String, Action>, focus: &str) -> Self {
        let built_in = Action::MEANINGS[..5].iter().chain(&[
            ("browse", Action::Other),
            ("skip", Action::Other),
            ("", Action::Empty),
            ("na", Action::Empty),
            ("null", Action::Empty),
        ]);
        let declared = declared.iter().map(|(word, &action)| (name_key(word), action));
        Self {
            words: built_in.map(|&(word, action)| (word.into(), action)).chain(declared).collect(),
            focus: name_key(focus),
        }
    }

    /// The name of the focus: a word for other feedback stands for itself, and any other for its meaning.
    pub fn focus(&self) -> Result<&str, Problem> {
        match self.words.get(&self.focus) {
            Some(Action::Other) => Ok(&self.focus),
            Some(action) if action.is_feedback() => Ok(action.word()),
            _ => {
                let choices = self.words.iter().filter(|(_, action)| action.is_feedback()).map(|(word, _)| word);
                let problem = Problem::new(format!("the focus `{}` is not a kind of feedback", self.focus));
                Err(problem.remedy(format!("Give --focus one of {}.", quoted_list(choices))))
            }
        }
    }

    pub fn read(&self, cell: &str) -> Step {
        let word = name_key(cell);
        let action = self.words.get(&word).copied().unwrap_or(Action::Unknown);
        Step { action, is_focus: self.step(action).is_focus || (action.is_feedback() && word == self.focus) }
    }

    pub fn step(&self, action: Action) -> Step {
        Step { action, is_focus: action.is_feedback() && self.focus().is_ok_and(|focus| focus == action.word()) }
    }
}

/// Words with no meaning, each with the first place that has it.
#[derive(Clone, Debug, Default)]
pub(super) struct UnknownWords(BTreeMap<String, Place>);

impl UnknownWords {
    const KEPT: usize = 100;

    pub fn note(&mut self, word: &str, place: Place) {
        self.0.entry(name_key(word)).and_modify(|first| *first = place.min(*first)).or_insert(place);
        if self.0.len() > Self::KEPT {
            self.0.pop_last();
        }
    }

    pub fn merge(&mut self, other: &Self) {
        other.0.iter().for_each(|(word, &place)| self.note(word, place));
    }

    pub fn refuse(&self, tables: &Tables) -> Result<(), Error> {
        let Some(&first) = self.0.values().min() else { return Ok(()) };
        let words = quoted_list(self.0.keys());
        let cause = match self.0.len() {
            1 => format!("the action {words} is not one that critlab knows"),
            _ => format!("the actions {words} are not ones that critlab knows"),
        };
        let option =
            |word: &String| format!("--action {}", super::shell_word(&format!("{word}={}", likely_meaning(word))));
        let options: Vec<String> = self.0.keys().take(8).map(option).collect();
        let remedy = format!(
            "Correct the log, or say what each word means. As a guess: {}\n  \
             A word can mean unit, compound, accept, abandon, other (feedback that is no critique), ignore (drop \
             its rows) or shown (its rows give the item for the next action).",
            options.join(" ")
        );
        Err(tables.locate(first, Problem::new(cause).remedy(remedy)).into())
    }
}

/// Only for the example in a message.
fn likely_meaning(word: &str) -> &'static str {
    let hints: [(&str, &[&str]); 5] = [
        ("ignore", &["show", "view", "impress", "display", "start", "load", "hover"]),
        ("accept", &["acc", "acep", "buy", "purchase", "basket", "cart", "checkout"]),
        ("abandon", &["aban", "quit", "give", "gave", "exit", "leave", "timeout"]),
        ("compound", &["comp", "multi", "dynamic"]),
        ("unit", &["unit", "single", "tweak"]),
    ];
    hints.iter().find(|(_, stems)| stems.iter().any(|stem| word.contains(stem))).map_or("other", |hint| hint.0)
}
