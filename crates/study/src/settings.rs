//! Every setting, under the one name that it has as an option, as a Python keyword and in `critlab.toml`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use critlab_analysis::ingest::{Action, Condition, LogOptions, Role};
use critlab_analysis::measures::Population;
use critlab_analysis::replay::Mode;
use critlab_analysis::stats::Confidence;
use critlab_analysis::{Factor, Level};
use critlab_recommender_core::syntax::Syntax;
use critlab_recommender_core::user::UserKind;
use critlab_tables::catalogue::FeatureSettings;
use critlab_tables::number::Decimal;
use critlab_tables::time::DateOrder;
use critlab_tables::{ReadOptions, Source, quoted_list};
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::error::require;
use crate::strategies::StrategySettings;
use crate::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum LogFormat {
    Critlab,
    Entree,
}

/// The population for `analyse`, and the number of sessions for `simulate`.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(untagged, expecting = "accepted, all, or a number of sessions")]
pub(crate) enum Sessions {
    Population(Population),
    Count(usize),
}

/// A fraction, or a percentage: `0.15`, `15%` or `15`.
#[derive(Clone, Debug, Deserialize)]
#[serde(untagged, expecting = "a fraction or a percentage")]
pub(crate) enum Share {
    Number(f64),
    Text(String),
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Settings {
    pub from: Option<LogFormat>,
    pub column: BTreeMap<String, String>,
    pub action: BTreeMap<String, String>,
    pub delimiter: Option<String>,
    pub encoding: Option<String>,
    pub sheet: Option<String>,
    pub turns: Option<String>,
    pub dates: Option<DateOrder>,
    pub decimal: Option<Decimal>,
    pub parts: bool,
    pub only_rows: Vec<String>,
    pub join: Vec<PathBuf>,
    pub skip_invalid: bool,
    pub words: BTreeMap<String, String>,
    pub separator: Option<String>,

    pub r#where: Vec<String>,
    pub exclude_user: Vec<String>,
    pub exclude_session: Vec<String>,
    pub by: Vec<String>,
    pub sessions: Option<Sessions>,
    pub focus: Option<String>,
    pub metric: Vec<String>,
    pub baseline: Option<String>,
    pub confidence: Option<Share>,
    pub keep_ids: bool,
    /// For each factor, the groups at each of its levels, in the order written.
    pub factors: Map<String, Value>,

    pub catalogue: Option<PathBuf>,
    pub id: Option<String>,
    pub features: BTreeMap<String, FeatureSettings>,
    pub strategy: Vec<String>,
    pub strategies: BTreeMap<String, StrategySettings>,
    pub k: Vec<usize>,
    pub min_support: Vec<f64>,
    pub max_size: Vec<usize>,
    pub alpha: Vec<f64>,
    pub history: Vec<PathBuf>,
    pub seed: u64,

    pub slip: Option<f64>,
    pub compound: Option<f64>,
    pub limit: Option<usize>,
    pub user_kind: UserKind,
    pub leave_one_out: bool,
    pub mode: Option<Mode>,
    pub plays: Option<u32>,

    pub effect: Option<Share>,
    pub power: Option<Share>,
    pub sessions_per_user: Option<f64>,

    pub trial: critlab_trial_server::Design,
}

impl Share {
    pub fn fraction(&self) -> f64 {
        let bare = |number: f64| if number.abs() >= 1.0 { number / 100.0 } else { number };
        match self {
            Self::Number(number) => bare(*number),
            Self::Text(text) => match text.trim().strip_suffix('%') {
                Some(percent) => percent.trim().parse().map_or(f64::NAN, |number: f64| number / 100.0),
                None => text.trim().parse().map_or(f64::NAN, bare),
            },
        }
    }
}

fn conditions(option: &str, texts: &[String]) -> Result<Vec<Condition>> {
    let wrong = |text| Error::Usage(format!("--{option} takes COLUMN=VALUE or COLUMN!=VALUE, not `{text}`"));
    texts.iter().map(|text| Condition::parse(text).ok_or_else(|| wrong(text))).collect()
}

impl Settings {
    pub fn confidence(&self) -> Result<Confidence> {
        let level = self.confidence.as_ref().map_or(Confidence::default().0, Share::fraction);
        require((0.5..=0.999_999).contains(&level), "confidence", "from 0.5 to 0.999999, or a percentage such as 95%")?;
        Ok(Confidence(level))
    }

    pub fn population(&self) -> Option<Population> {
        if let Some(Sessions::Population(population)) = self.sessions { Some(population) } else { None }
    }

    pub fn syntax(&self) -> Syntax {
        Syntax::new(self.separator.as_deref(), self.words.clone())
    }

    pub fn factors(&self) -> Result<Vec<Factor>> {
        let factor = |(name, levels): (&String, &Value)| {
            let level = |(name, groups): (&String, &Value)| {
                Some(Level { name: name.clone(), groups: Vec::deserialize(groups).ok()? })
            };
            let levels = levels.as_object().and_then(|levels| levels.iter().map(level).collect());
            let wrong = || {
                Error::Usage(format!(
                    "the factor `{name}` must give a list of strategies for each level, as in off = [\"a\", \"b\"]"
                ))
            };
            Ok(Factor { name: name.clone(), levels: levels.ok_or_else(wrong)? })
        };
        self.factors.iter().map(factor).collect()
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
        let column = |(role, name): (&String, &String)| {
            let wrong = || {
                format!(
                    "--column takes ROLE=NAME, and `{role}` is not a role; the roles are {}",
                    quoted_list(Role::all().map(Role::name))
                )
            };
            Ok((Role::named(role).ok_or_else(|| Error::Usage(wrong()))?, name.trim().into()))
        };
        let action = |(word, meaning): (&String, &String)| {
            let other = ["browse", "skip"].map(|word| (word, Action::Other));
            let found =
                Action::MEANINGS.into_iter().chain(other).find(|(name, _)| name.eq_ignore_ascii_case(meaning.trim()));
            let wrong = || {
                format!(
                    "--action takes WORD=MEANING, and `{meaning}` is not a meaning; the meanings are {}",
                    quoted_list(Action::MEANINGS.map(|own| own.0))
                )
            };
            Ok((word.clone(), found.ok_or_else(|| Error::Usage(wrong()))?.1))
        };
        Ok(LogOptions {
            read: self.read_options()?,
            columns: self.column.iter().map(column).collect::<Result<_>>()?,
            actions: self.action.iter().map(action).collect::<Result<_>>()?,
            syntax: self.syntax(),
            dates: self.dates,
            parts: self.parts,
            only_rows: conditions("only-rows", &self.only_rows)?,
            joins: joins.into(),
            skip_invalid: self.skip_invalid,
            focus: self.focus.clone(),
            by: self.by.clone(),
            conditions: conditions("where", &self.r#where)?,
            exclude_users: self.exclude_user.iter().map(|id| id.trim().into()).collect(),
            exclude_sessions: self.exclude_session.iter().map(|id| id.trim().into()).collect(),
            metrics: self.metric.clone(),
        })
    }
}
