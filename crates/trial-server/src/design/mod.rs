//! What participants go through: the table `[trial]` in `critlab.toml`.

mod question;
mod wording;

use std::collections::BTreeMap;

use critlab_recommender_core::Catalogue;
use critlab_recommender_core::task::Task;
use serde::{Deserialize, Serialize};

use crate::{Error, Result};

pub(crate) use question::MOST_LETTERS;
pub use question::{Answer, Occasion, Question, QuestionKind};
pub(crate) use wording::Wording;

/// How long a participant stays with a strategy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Assign {
    Session,
    /// The tasks are split evenly, into one block for each strategy.
    Block,
    Participant,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(untagged, expecting = "a number of pairs, or a list of [start, target] ids in quotes")]
pub enum Pairs {
    /// Drawn at random from the seed.
    Count(usize),
    Listed(Vec<[String; 2]>),
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Design {
    pub title: String,
    pub introduction: String,
    pub consent: String,
    /// What one item is called.
    pub item: String,
    /// A language tag, such as `de`.
    pub language: String,
    /// Texts in place of those in `templates/wording.toml`.
    pub wording: BTreeMap<String, String>,
    /// The sessions for practice, and those that count.
    pub training: u32,
    pub tasks: u32,
    pub pairs: Pairs,
    /// Without targets, participants look for what they like.
    pub targets: bool,
    pub assign: Assign,
    /// After this long without a click, an unfinished participant counts as having dropped out.
    pub active_minutes: f64,
    pub questions: Vec<Question>,
    /// The name under which links carry the participant's code, if it is not one of the usual ones.
    pub id_parameter: Option<String>,
    /// One code for everyone, in place of one for each participant.
    pub completion_code: Option<String>,
    /// Where to send those who finish, and those who do not consent.
    pub completion_redirect: Option<String>,
    pub decline_redirect: Option<String>,
}

impl Default for Design {
    fn default() -> Self {
        Self {
            title: "Recommender study".into(),
            introduction: "You will use a recommender that shows one item at a time. Tell it what should be different, \
                and it shows another, until you have found the one you are looking for."
                .into(),
            consent: "The study records the items that you see, the buttons that you press, when you press them, and your \
                answers to any questions. It does not record your network address. Taking part is voluntary, and you may \
                stop at any time by closing the page."
                .into(),
            item: "item".into(),
            language: "en".into(),
            wording: BTreeMap::new(),
            training: 1,
            tasks: 4,
            pairs: Pairs::Count(25),
            targets: true,
            assign: Assign::Session,
            active_minutes: 30.0,
            questions: Vec::new(),
            id_parameter: None,
            completion_code: None,
            completion_redirect: None,
            decline_redirect: None,
        }
    }
}

fn refusal(cause: impl std::fmt::Display) -> Error {
    Error::Refused(format!("in [trial], {cause}"))
}

fn is_web_address(text: &str) -> bool {
    (text.starts_with("https://") || text.starts_with("http://")) && !text.contains(char::is_whitespace)
}

impl Design {
    pub(crate) fn check(&self, strategies: usize) -> Result<()> {
        if !(1..=1000).contains(&self.tasks) || self.training > 100 {
            return Err(refusal("tasks must be from 1 to 1,000, and training at most 100"));
        }
        if self.assign == Assign::Block && !(self.tasks as usize).is_multiple_of(strategies) {
            let tasks = self.tasks;
            return Err(refusal(format!(
                "{tasks} tasks cannot be split into equal blocks for {strategies} strategies"
            )));
        }
        if !(self.active_minutes > 0.0 && self.active_minutes <= 1e6) {
            return Err(refusal("active-minutes must be above 0, and at most 1,000,000"));
        }
        for address in self.completion_redirect.iter().chain(&self.decline_redirect) {
            if !is_web_address(address) {
                return Err(refusal(format!("the redirect `{address}` must start with https:// and have no spaces")));
            }
        }
        question::check_all(&self.questions).map_err(refusal)
    }

    pub(crate) fn questions_at(&self, occasion: Occasion) -> impl Iterator<Item = &Question> {
        self.questions.iter().filter(move |question| question.when == occasion)
    }

    pub(crate) fn pairs(&self, catalogue: &Catalogue, seed: u64) -> Result<Vec<Task>> {
        let find = |id: &String| {
            catalogue.find(id).ok_or_else(|| refusal(format!("the pair's item `{id}` is not in the catalogue")))
        };
        match &self.pairs {
            Pairs::Count(count @ 1..=100_000) => {
                Ok((0..*count as u64).map(|number| Task::random(catalogue, seed, number)).collect())
            }
            Pairs::Listed(pairs) if !pairs.is_empty() => {
                pairs.iter().map(|[start, target]| Ok(Task::new(find(start)?, find(target)?))).collect()
            }
            _ => Err(refusal("there must be from 1 to 100,000 pairs")),
        }
    }
}
