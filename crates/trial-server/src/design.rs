//! What participants go through: the table `[trial]` in `critlab.toml`.

use critlab_recommender_core::Catalogue;
use critlab_recommender_core::task::Task;
use serde::{Deserialize, Serialize};

use crate::{Error, Result};

/// The columns of the view `log`, and others that critlab gives a meaning.
const RESERVED: &str =
    "session user strategy cycle time item action critique offered target phase position answered simulated";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Assign {
    Session,
    Participant,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(untagged, expecting = "a number of pairs, or a list of [start, target] ids in quotes")]
pub enum Pairs {
    /// Drawn at random from the seed.
    Count(usize),
    Listed(Vec<[String; 2]>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Question {
    /// The log's column for its answers.
    pub column: String,
    pub text: String,
    /// Answers run from 1 to this.
    #[serde(default = "five")]
    pub scale: u8,
    #[serde(default)]
    pub low: String,
    #[serde(default)]
    pub high: String,
}

fn five() -> u8 {
    5
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Design {
    pub title: String,
    pub introduction: String,
    pub consent: String,
    /// What one item is called.
    pub item: String,
    /// The sessions for practice, and those that count.
    pub training: u32,
    pub tasks: u32,
    pub pairs: Pairs,
    /// Without targets, participants look for what they like.
    pub targets: bool,
    pub assign: Assign,
    pub questions: Vec<Question>,
    /// One code for everyone, in place of one for each participant.
    pub completion_code: Option<String>,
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
            training: 1,
            tasks: 4,
            pairs: Pairs::Count(25),
            targets: true,
            assign: Assign::Session,
            questions: Vec::new(),
            completion_code: None,
        }
    }
}

impl Design {
    pub(crate) fn check(&self) -> Result<()> {
        let refuse = |cause: String| Err(Error::Refused(format!("in [trial], {cause}")));
        if !(1..=1000).contains(&self.tasks) || self.training > 100 {
            return refuse("tasks must be from 1 to 1,000, and training at most 100".into());
        }
        for (at, Question { column, scale, .. }) in self.questions.iter().enumerate() {
            let is_plain = column.starts_with(char::is_alphabetic)
                && column.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
            let mut taken =
                RESERVED.split(' ').chain(self.questions[..at].iter().map(|earlier| earlier.column.as_str()));
            if !is_plain || taken.any(|name| name.eq_ignore_ascii_case(column)) {
                return refuse(format!(
                    "the question column `{column}` must be a new name of letters, digits and underscores"
                ));
            } else if !(2..=11).contains(scale) {
                return refuse(format!("the scale of `{column}` must be from 2 to 11"));
            }
        }
        Ok(())
    }

    pub(crate) fn pairs(&self, catalogue: &Catalogue, seed: u64) -> Result<Vec<Task>> {
        let find = |id: &String| {
            catalogue
                .find(id)
                .ok_or(Error::Refused(format!("in [trial], the pair's item `{id}` is not in the catalogue")))
        };
        match &self.pairs {
            Pairs::Count(count @ 1..=100_000) => {
                Ok((0..*count as u64).map(|number| Task::random(catalogue, seed, number)).collect())
            }
            Pairs::Listed(pairs) if !pairs.is_empty() => {
                pairs.iter().map(|[start, target]| Ok(Task::new(find(start)?, find(target)?))).collect()
            }
            _ => Err(Error::Refused("in [trial], there must be from 1 to 100,000 pairs".into())),
        }
    }
}
