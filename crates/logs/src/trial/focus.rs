//! The feedback whose use is studied: an action, a word for other feedback, a critique, or a feature.

use critlab_tables::{Problem, Result, name_key, quoted_list, same_name};

use super::labels::{FeedbackKinds, parse_label};
use crate::action::Vocabulary;
use crate::critiques::label_of;
use crate::{Action, CritiqueLabel, CritiquePart, SessionTable, Step};

enum Test {
    Action(Action),
    Word(u32),
    /// For each critique, whether it has the focus in it.
    Critiques(Vec<bool>),
}

pub(super) struct Focus {
    pub name: String,
    pub other_words: Vec<String>,
    test: Test,
}

impl Focus {
    pub fn choose(table: &SessionTable, kinds: FeedbackKinds, critiques: &[CritiqueLabel]) -> Result<Self> {
        let options = &table.options;
        // With no compound critique, what can be studied is critiquing against other feedback.
        let studies_units = !kinds.has_compounds && !options.parts && kinds.has_units && kinds.has_others;
        let usual = if options.read.entree || studies_units { Action::Unit } else { Action::Compound };
        let asked = options.focus.as_deref().unwrap_or(usual.word());
        let vocabulary = Vocabulary::new(&options.actions);
        let by_word = vocabulary.find(asked).filter(|meaning| meaning.action.is_feedback());
        let (name, test) = match by_word {
            Some(meaning) if meaning.word > 0 => (name_key(asked), Test::Word(meaning.word.into())),
            Some(meaning) => (meaning.action.word().into(), Test::Action(meaning.action)),
            // The word itself may have been given another meaning.
            None if options.focus.is_none() => (asked.into(), Test::Action(usual)),
            None => {
                let (text, _) = label_of(&options.syntax, asked.trim());
                let holds = among(critiques, &parse_label(&text));
                if !holds.contains(&true) {
                    let problem = Problem::new(format!(
                        "the focus `{asked}` is no kind of feedback, and no critique or feature in the log"
                    ));
                    let words = quoted_list(vocabulary.feedback_words());
                    return Err(problem
                        .remedy(format!("Give --focus one of {words}, a critique such as 'price<', or a feature."))
                        .into());
                }
                (text, Test::Critiques(holds))
            }
        };
        Ok(Self { name, other_words: vocabulary.other_words, test })
    }

    pub fn is_critique(&self) -> bool {
        matches!(self.test, Test::Critiques(_))
    }

    #[inline]
    pub fn holds(&self, step: Step) -> bool {
        match &self.test {
            Test::Action(action) => step.action() == *action,
            Test::Word(word) => step.word() == *word,
            Test::Critiques(holds) => holds[step.critique() as usize],
        }
    }
}

/// For each critique, whether it has every part of the `focus`, or else a part on the feature of that name.
fn among(critiques: &[CritiqueLabel], focus: &CritiqueLabel) -> Vec<bool> {
    let holds = |critique: &CritiqueLabel| {
        let has = |wanted: &CritiquePart| {
            critique
                .parts
                .iter()
                .any(|part| part.operator == wanted.operator && same_name(&part.feature, &wanted.feature))
        };
        match focus.parts.is_empty() {
            true => {
                critique.parts.iter().any(|part| same_name(&part.feature, &focus.text))
                    || same_name(&critique.text, &focus.text)
            }
            false => focus.parts.iter().all(has),
        }
    };
    critiques.iter().map(holds).collect()
}
