//! How a log is read, and which of its sessions are kept.

use std::collections::BTreeMap;
use std::path::PathBuf;

use critlab_logs::{Action, Condition, LogOptions, Role};
use critlab_recommender_core::syntax::Syntax;
use critlab_tables::number::Decimal;
use critlab_tables::time::{DateOrder, TimeUnit};
use critlab_tables::{ReadOptions, Source, quoted_list};
use serde::Deserialize;

use super::forms::{one_or_many, texts};
use crate::error::require;
use crate::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum LogFormat {
    Critlab,
    Entree,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub(crate) struct ReadingSettings {
    pub from: Option<LogFormat>,
    pub column: BTreeMap<String, String>,
    pub action: BTreeMap<String, String>,
    pub delimiter: Option<String>,
    pub encoding: Option<String>,
    pub sheet: Option<String>,
    pub turns: Option<String>,
    pub dates: Option<DateOrder>,
    pub time_unit: Option<TimeUnit>,
    pub time_format: Option<String>,
    pub decimal: Option<Decimal>,
    pub parts: bool,
    #[serde(deserialize_with = "texts")]
    pub only_rows: Vec<String>,
    #[serde(deserialize_with = "one_or_many")]
    pub join: Vec<PathBuf>,
    #[serde(deserialize_with = "texts")]
    pub join_key: Vec<String>,
    pub stop_at_ending: bool,
    pub skip_invalid: bool,
    pub words: BTreeMap<String, String>,
    pub separator: Option<String>,

    #[serde(deserialize_with = "texts")]
    pub r#where: Vec<String>,
    #[serde(deserialize_with = "texts")]
    pub exclude_user: Vec<String>,
    #[serde(deserialize_with = "texts")]
    pub exclude_user_where: Vec<String>,
    #[serde(deserialize_with = "texts")]
    pub exclude_session: Vec<String>,
    pub keep_ids: bool,
}

fn conditions(option: &str, texts: &[String]) -> Result<Vec<Condition>> {
    let wrong = |text| {
        Error::Usage(format!(
            "--{option} takes COLUMN=VALUE, COLUMN!=VALUE, or <, <=, > or >= and a number or date, not `{text}`"
        ))
    };
    texts.iter().map(|text| Condition::parse(text).ok_or_else(|| wrong(text))).collect()
}

fn role_named(option: &str, name: &str) -> Result<Role> {
    Role::named(name).ok_or_else(|| {
        let roles = quoted_list(Role::all().map(Role::name));
        Error::Usage(format!("--{option} takes ROLE=NAME, and `{name}` is not a role; the roles are {roles}"))
    })
}

fn action_meant(meaning: &str) -> Result<Action> {
    let mut meanings = Action::MEANINGS.into_iter().chain(["browse", "skip"].map(|word| (word, Action::Other)));
    let found = meanings.find(|(name, _)| name.eq_ignore_ascii_case(meaning.trim()));
    found.map(|(_, action)| action).ok_or_else(|| {
        let meanings = quoted_list(Action::MEANINGS.map(|(name, _)| name));
        Error::Usage(format!(
            "--action takes WORD=MEANING, and `{meaning}` is not a meaning; the meanings are {meanings}"
        ))
    })
}

/// `ROLE=COLUMN`, or a column alone for the user's.
fn join_key(text: &str) -> Result<(Role, String)> {
    let (role, column) = text.split_once('=').unwrap_or((Role::User.name(), text));
    let role = role_named("join-key", role)?;
    require([Role::User, Role::Session, Role::Strategy].contains(&role), "join-key", "for user, session or strategy")?;
    Ok((role, column.trim().into()))
}

impl ReadingSettings {
    pub fn syntax(&self) -> Syntax {
        Syntax::new(self.separator.as_deref(), self.words.clone())
    }

    pub fn read_options(&self) -> Result<ReadOptions> {
        let delimiter = self.delimiter.as_deref().map(|text| if ["tab", "\\t"].contains(&text) { "\t" } else { text });
        require(
            delimiter.is_none_or(|text| text.len() == 1 && !"\"\r\n".contains(text)),
            "delimiter",
            "one character, or tab",
        )?;
        Ok(ReadOptions {
            entree: self.from == Some(LogFormat::Entree),
            delimiter: delimiter.map(|text| text.as_bytes()[0]),
            encoding: self.encoding.clone(),
            sheet: self.sheet.clone(),
            turns: self.turns.clone(),
            ..ReadOptions::default()
        })
    }

    pub fn log_options(&self, joins: &[Source]) -> Result<LogOptions> {
        let column = |(role, name): (&String, &String)| Ok((role_named("column", role)?, name.trim().into()));
        let action = |(word, meaning): (&String, &String)| Ok((word.clone(), action_meant(meaning)?));
        Ok(LogOptions {
            read: self.read_options()?,
            columns: self.column.iter().map(column).collect::<Result<_>>()?,
            actions: self.action.iter().map(action).collect::<Result<_>>()?,
            syntax: self.syntax(),
            dates: self.dates,
            time_unit: self.time_unit,
            time_format: self.time_format.clone(),
            decimal: self.decimal,
            stop_at_ending: self.stop_at_ending,
            join_keys: self.join_key.iter().map(|text| join_key(text)).collect::<Result<_>>()?,
            keep_ids: self.keep_ids,
            exclude_users_where: conditions("exclude-user-where", &self.exclude_user_where)?,
            parts: self.parts,
            only_rows: conditions("only-rows", &self.only_rows)?,
            joins: joins.into(),
            skip_invalid: self.skip_invalid,
            conditions: conditions("where", &self.r#where)?,
            exclude_users: self.exclude_user.iter().map(|id| id.trim().into()).collect(),
            exclude_sessions: self.exclude_session.iter().map(|id| id.trim().into()).collect(),
            ..LogOptions::default()
        })
    }
}
