//! One line of a proposal.

use critlab_tables::time::{DateOrder, TimeUnit};

use crate::hints::shell_word;
use crate::{Action, Condition, LogOptions, Role};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Certainty {
    /// Names and values agree.
    Sure,
    /// It is in force, and a person should check it.
    Guess,
    /// It is not in force, and may be wanted.
    Offer,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Change {
    Entree,
    Turns(String),
    /// An empty name takes the role from the column that is called by it.
    Column(Role, String),
    Action(String, Action),
    OnlyRows(Condition),
    Parts,
    StopAtEnding,
    TimeFormat(String),
    TimeUnit(TimeUnit),
    Dates(DateOrder),
    Metrics(Vec<String>),
    SkipInvalid,
}

#[derive(Clone, Debug)]
pub struct Setting {
    pub change: Change,
    pub certainty: Certainty,
    /// What was seen in the log. It may be empty.
    pub reason: String,
}

impl Change {
    pub(super) fn apply(&self, options: &mut LogOptions) {
        match self.clone() {
            Self::Entree => options.read.entree = true,
            Self::Turns(path) => options.read.turns = Some(path),
            Self::Column(role, name) => options.columns.extend([(role, name)]),
            Self::Action(word, action) => options.actions.extend([(word, action)]),
            Self::OnlyRows(condition) => options.only_rows.push(condition),
            Self::Parts => options.parts = true,
            Self::StopAtEnding => options.stop_at_ending = true,
            Self::TimeFormat(format) => options.time_format = Some(format),
            Self::TimeUnit(unit) => options.time_unit = Some(unit),
            Self::Dates(order) => options.dates = Some(order),
            Self::Metrics(names) => options.metrics.extend(names),
            Self::SkipInvalid => options.skip_invalid = true,
        }
    }

    /// The name of its setting.
    pub fn key(&self) -> &'static str {
        match self {
            Self::Entree => "from",
            Self::Turns(_) => "turns",
            Self::Column(..) => "column",
            Self::Action(..) => "action",
            Self::OnlyRows(_) => "only-rows",
            Self::Parts => "parts",
            Self::StopAtEnding => "stop-at-ending",
            Self::TimeFormat(_) => "time-format",
            Self::TimeUnit(_) => "time-unit",
            Self::Dates(_) => "dates",
            Self::Metrics(_) => "metric",
            Self::SkipInvalid => "skip-invalid",
        }
    }

    /// Its name in the setting's table, if the setting is one.
    pub fn entry(&self) -> Option<&str> {
        match self {
            Self::Column(role, _) => Some(role.name()),
            Self::Action(word, _) => Some(word),
            _ => None,
        }
    }

    /// A switch has none.
    pub fn values(&self) -> Vec<String> {
        match self {
            Self::Parts | Self::StopAtEnding | Self::SkipInvalid => Vec::new(),
            Self::Entree => vec!["entree".into()],
            Self::Turns(text) | Self::Column(_, text) | Self::TimeFormat(text) => vec![text.clone()],
            Self::Action(_, action) => vec![action.word().into()],
            Self::OnlyRows(condition) => vec![condition.to_string()],
            Self::TimeUnit(unit) => vec![format!("{unit:?}").to_lowercase()],
            Self::Dates(DateOrder::DayFirst) => vec!["day-first".into()],
            Self::Dates(DateOrder::MonthFirst) => vec!["month-first".into()],
            Self::Metrics(names) => names.clone(),
        }
    }

    /// As it would be typed at a shell.
    pub fn option(&self) -> String {
        let entry = self.entry().map(|entry| format!("{entry}=")).unwrap_or_default();
        let with_value = |value: &String| {
            let word = shell_word(&format!("{entry}{value}"));
            format!("--{}{}{word}", self.key(), if word.starts_with('-') { "=" } else { " " })
        };
        let options: Vec<String> = self.values().iter().map(with_value).collect();
        if options.is_empty() { format!("--{}", self.key()) } else { options.join(" ") }
    }
}
