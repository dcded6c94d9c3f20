//! One question of a questionnaire: `[[trial.questions]]` in `critlab.toml`.

use serde::{Deserialize, Serialize};

/// The longest answer in free text.
pub(crate) const MOST_LETTERS: usize = 2000;

/// The columns of the view `log`, and others that critlab gives a meaning.
const RESERVED: &str = "session user strategy cycle time item action critique offered target phase position answered \
                        simulated in_progress failed_checks";

/// When a question is asked: before everything, after each task, after each block of tasks, or after everything.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Occasion {
    Start,
    #[default]
    Task,
    Block,
    End,
}

impl Occasion {
    pub(crate) const ALL: [Self; 4] = [Self::Start, Self::Task, Self::Block, Self::End];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Start => "start",
            Self::Task => "task",
            Self::Block => "block",
            Self::End => "end",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum QuestionKind {
    Rating,
    Choice,
    Text,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "a rating, or a choice in quotes")]
pub enum Answer {
    Rating(u8),
    Text(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Question {
    /// The log's column for its answers.
    pub column: String,
    pub text: String,
    #[serde(default)]
    pub when: Occasion,
    #[serde(rename = "type")]
    declared_kind: Option<QuestionKind>,
    /// Ratings run from 1 to this.
    #[serde(default = "five")]
    pub scale: u8,
    #[serde(default)]
    pub low: String,
    #[serde(default)]
    pub high: String,
    #[serde(default)]
    pub choices: Vec<String>,
    /// The answer of someone who pays attention, which makes the question a check.
    pub expect: Option<Answer>,
    pub required: Option<bool>,
    /// The analysis's scale that this rating is an item of.
    pub part_of: Option<String>,
    #[serde(default)]
    pub reversed: bool,
}

fn five() -> u8 {
    5
}

impl Question {
    pub fn kind(&self) -> QuestionKind {
        let implied = if self.choices.is_empty() { QuestionKind::Rating } else { QuestionKind::Choice };
        self.declared_kind.unwrap_or(implied)
    }

    /// The answer that a form's field stands for. A choice is sent as its number, from 1.
    pub(crate) fn read(&self, field: &str) -> Option<Answer> {
        match self.kind() {
            QuestionKind::Rating => {
                field.parse().ok().filter(|rating| (1..=self.scale).contains(rating)).map(Answer::Rating)
            }
            QuestionKind::Choice => {
                let index = field.parse::<usize>().ok()?.checked_sub(1)?;
                self.choices.get(index).cloned().map(Answer::Text)
            }
            QuestionKind::Text => {
                let is_kept = |letter: &char| !letter.is_control() || ['\n', '\t'].contains(letter);
                let text: String = field.trim().chars().filter(is_kept).take(MOST_LETTERS).collect();
                (!text.is_empty()).then_some(Answer::Text(text))
            }
        }
    }

    /// Whether this is an attention check that `answer` fails.
    pub(crate) fn is_failed_by(&self, answer: Option<&Answer>) -> bool {
        match (&self.expect, answer) {
            (None, _) => false,
            (Some(Answer::Text(expected)), Some(Answer::Text(given))) if self.kind() == QuestionKind::Text => {
                expected.trim().to_lowercase() != given.to_lowercase()
            }
            (Some(expected), given) => given != Some(expected),
        }
    }

    fn can_be_answered_with(&self, answer: &Answer) -> bool {
        match (self.kind(), answer) {
            (QuestionKind::Rating, Answer::Rating(rating)) => (1..=self.scale).contains(rating),
            (QuestionKind::Choice, Answer::Text(choice)) => self.choices.contains(choice),
            (QuestionKind::Text, Answer::Text(text)) => !text.trim().is_empty(),
            _ => false,
        }
    }

    fn fault(&self) -> Option<&'static str> {
        let is_choice = self.kind() == QuestionKind::Choice;
        if !(2..=11).contains(&self.scale) {
            Some("must have a scale from 2 to 11")
        } else if is_choice && self.choices.len() < 2 {
            Some("needs at least two `choices`")
        } else if !is_choice && !self.choices.is_empty() {
            Some("has `choices`, so its type must be \"choice\"")
        } else if self.expect.as_ref().is_some_and(|answer| !self.can_be_answered_with(answer)) {
            Some("expects an answer that cannot be given")
        } else if self.part_of.is_some() && (self.kind() != QuestionKind::Rating || self.expect.is_some()) {
            Some("can be `part-of` a scale only if it is a rating, and not an attention check")
        } else if self.reversed && self.part_of.is_none() {
            Some("is `reversed`, so it must be `part-of` a scale")
        } else {
            None
        }
    }
}

/// Such names go into SQL and forms as they are.
fn is_new_name(name: &str, others: &[Question]) -> bool {
    let is_plain = name.starts_with(char::is_alphabetic)
        && name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
    let mut taken = RESERVED.split(' ').chain(others.iter().map(|question| question.column.as_str()));
    is_plain && !taken.any(|other| other.eq_ignore_ascii_case(name))
}

pub(super) fn check_all(questions: &[Question]) -> Result<(), String> {
    for (index, question) in questions.iter().enumerate() {
        let column = &question.column;
        if !is_new_name(column, &questions[..index]) {
            return Err(format!(
                "the question column `{column}` must be a new name of letters, digits and underscores"
            ));
        }
        if let Some(fault) = question.fault() {
            return Err(format!("the question `{column}` {fault}"));
        }
        let Some(scale) = &question.part_of else { continue };
        if !is_new_name(scale, questions) {
            return Err(format!("the scale `{scale}` must be a new name of letters, digits and underscores"));
        }
        let mut items = questions.iter().filter(|other| other.part_of == question.part_of);
        if items.clone().count() < 2 {
            return Err(format!("the scale `{scale}` needs at least two questions that are `part-of` it"));
        }
        if items.any(|item| item.scale != question.scale || item.when != question.when) {
            return Err(format!("the questions that are part of `{scale}` must have the same `scale` and `when`"));
        }
    }
    Ok(())
}
