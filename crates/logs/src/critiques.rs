//! The distinct critiques of a log, each parsed once.

use std::borrow::Cow;
use std::sync::Mutex;

use critlab_recommender_core::syntax::{self, Syntax};
use critlab_tables::Texts;

use crate::{Action, Step};

/// Stands for text that is no critique, and may be something a person typed.
pub(crate) const OTHER_TEXT: &str = "(other text)";
const LONGEST_LABEL: usize = 40;

/// A critique's label, as its number, and the action that it amounts to. That is unknown if it does not parse.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Parsed {
    pub label: u32,
    pub action: Action,
}

/// A critique without its values and with its parts in order, and the action that it amounts to.
pub(crate) fn label_of(syntax: &Syntax, text: &str) -> (String, Action) {
    match syntax.parse(text) {
        _ if text.is_empty() => (String::new(), Action::Empty),
        Ok(mut parts) => {
            parts.sort();
            parts.dedup();
            let label = syntax::write(parts.iter().map(|part| (part.feature.as_str(), part.operator, None)));
            (label, Action::of_parts(parts.len()))
        }
        Err(_) => (if text.len() <= LONGEST_LABEL { text } else { OTHER_TEXT }.into(), Action::Unknown),
    }
}

pub(crate) struct Critiques<'a> {
    pub syntax: &'a Syntax,
    written: Texts,
    parsed: Vec<Parsed>,
    /// What threads add while they make cycles.
    added: Mutex<Added>,
}

#[derive(Default)]
struct Added {
    labels: Texts,
    /// Critiques that were joined from the parts of a turn. Their numbers follow those of the written ones.
    joined: Texts,
    parsed: Vec<Parsed>,
}

impl Added {
    fn parse(&mut self, syntax: &Syntax, text: &str) -> Parsed {
        let (label, action) = label_of(syntax, text);
        let has_room = self.labels.count() + 1 < Step::MOST_CRITIQUES;
        let known = self.labels.find(label.as_bytes());
        let label = known.unwrap_or_else(|| self.labels.intern(if has_room { &label } else { OTHER_TEXT }.as_bytes()));
        Parsed { label, action }
    }
}

impl<'a> Critiques<'a> {
    pub fn new(syntax: &'a Syntax, written: Texts) -> Self {
        let mut added = Added::default();
        let parsed: Vec<Parsed> = written.iter().map(|text| added.parse(syntax, text)).collect();
        added.parsed.push(parsed[0]);
        Self { syntax, written, parsed, added: Mutex::new(added) }
    }

    #[inline]
    pub fn parsed(&self, critique: u32) -> Parsed {
        match self.parsed.get(critique as usize) {
            Some(&parsed) => parsed,
            None => self.added.lock().unwrap().parsed[critique as usize - self.parsed.len()],
        }
    }

    pub fn text(&self, critique: u32) -> Cow<'_, str> {
        match critique.checked_sub(self.parsed.len() as u32) {
            None => self.written.get(critique).into(),
            Some(joined) => self.added.lock().unwrap().joined.get(joined).to_owned().into(),
        }
    }

    /// The number of the label of any text, such as an offer.
    pub fn label(&self, text: &str) -> u32 {
        self.added.lock().unwrap().parse(self.syntax, text).label
    }

    /// One critique with the parts of several written ones.
    pub fn join(&self, parts: &[u32]) -> u32 {
        let [_, _, ..] = parts else { return parts.first().copied().unwrap_or(0) };
        let texts: Vec<&str> = parts.iter().map(|&part| self.written.get(part)).collect();
        let text = texts.join(&format!(" {} ", self.syntax.separator()));
        let mut added = self.added.lock().unwrap();
        let joined = added.joined.intern(text.as_bytes());
        if joined as usize == added.parsed.len() {
            let parsed = added.parse(self.syntax, &text);
            added.parsed.push(parsed);
        }
        self.parsed.len() as u32 + joined
    }

    /// The text of each critique, by its number.
    pub fn texts(&self) -> Vec<String> {
        self.written.iter().chain(self.added.lock().unwrap().joined.iter()).map(String::from).collect()
    }

    pub fn into_labels(self) -> Texts {
        self.added.into_inner().unwrap().labels
    }
}
