//! The settings that name columns for the analysis: metrics, scales, covariates and moderators.

use std::collections::BTreeMap;

use critlab_analysis::{Column, ColumnOptions, Metric, NoAnswer, RatingScale, ScaleItem, Summary};
use critlab_logs::{LogOptions, Role};
use critlab_tables::same_name;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer};
use serde_json::{Map, Value};

use super::analysis::AnalysisSettings;
use super::forms::texts;
use crate::config::{items, text};
use crate::{Error, Result};

/// One `[scales.NAME]`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct ScaleSettings {
    #[serde(deserialize_with = "texts")]
    items: Vec<String>,
    #[serde(deserialize_with = "texts", alias = "reverse")]
    reversed: Vec<String>,
    range: Option<[f64; 2]>,
}

impl ScaleSettings {
    /// A reversed item need not be listed twice.
    pub fn columns(&self) -> impl Iterator<Item = &String> {
        self.items.iter().chain(&self.reversed)
    }
}

/// A table of scales, in the order written.
pub(super) fn scales<'de, D: Deserializer<'de>>(
    given: D,
) -> std::result::Result<Vec<(String, ScaleSettings)>, D::Error> {
    let scale = |(name, settings)| Ok((name, ScaleSettings::deserialize(settings).map_err(D::Error::custom)?));
    Map::<String, Value>::deserialize(given)?.into_iter().map(scale).collect()
}

/// A list of `NAME=VALUE` or of bare values; or a table, whose values may be lists.
pub(super) fn named_values<'de, D: Deserializer<'de>>(given: D) -> std::result::Result<Vec<String>, D::Error> {
    let pairs_of =
        |(name, values): (String, Value)| items(values).into_iter().map(move |value| format!("{name}={}", text(value)));
    Ok(match Value::deserialize(given)? {
        Value::Object(table) => table.into_iter().flat_map(pairs_of).collect(),
        values => items(values).into_iter().map(text).collect(),
    })
}

/// Without those that name a column again.
pub(crate) fn keyed<'a>(names: impl IntoIterator<Item = &'a String>, log: &LogOptions) -> Vec<Column> {
    let mut columns: Vec<Column> = Vec::new();
    for name in names {
        let key = log.attribute_key(name);
        if columns.iter().all(|known| known.key != key) {
            columns.push(Column { name: name.trim().into(), key });
        }
    }
    columns
}

fn scale(name: &str, settings: &ScaleSettings, log: &LogOptions) -> Result<RatingScale> {
    let reversed = keyed(&settings.reversed, log);
    let item = |column: Column| ScaleItem { is_reversed: reversed.iter().any(|other| other.key == column.key), column };
    let items: Vec<ScaleItem> = keyed(settings.columns(), log).into_iter().map(item).collect();
    if items.is_empty() {
        return Err(Error::Usage(format!("the scale `{name}` needs its columns, as in items = [\"q1\", \"q2\"]")));
    }
    if settings.range.is_some_and(|[low, high]| low >= high) {
        return Err(Error::Usage(format!("the range of the scale `{name}` must rise, as in range = [1, 5]")));
    }
    Ok(RatingScale { name: name.into(), items, range: settings.range })
}

fn answer(given: &str) -> Result<(String, f64)> {
    let pair =
        given.rsplit_once('=').and_then(|(word, number)| Some((word.trim().into(), number.trim().parse().ok()?)));
    let wrong = || Error::Usage(format!("--answer takes WORD=NUMBER, not `{given}`"));
    pair.filter(|(_, number): &(String, f64)| number.abs() < 1e15).ok_or_else(wrong)
}

fn no_answer(given: &str, log: &LogOptions) -> NoAnswer {
    match given.split_once('=') {
        Some((column, code)) => NoAnswer { key: Some(log.attribute_key(column)), code: code.trim().into() },
        None => NoAnswer { key: None, code: given.trim().into() },
    }
}

impl AnalysisSettings {
    pub(super) fn is_scale(&self, name: &str) -> bool {
        self.scales.iter().any(|(scale, _)| same_name(scale, name))
    }

    /// Those that are columns. A scale that is named as a metric too is compared once.
    fn metric_names(&self) -> impl Iterator<Item = &String> {
        self.metric.iter().filter(|name| !self.is_scale(name))
    }

    /// The columns whose values the analysis needs for each session.
    pub fn columns_to_keep(&self) -> Vec<String> {
        let metrics = self.metric_names().map(|name| Summary::split(name).0);
        let items = self.scales.iter().flat_map(|(_, scale)| scale.columns());
        let others = items.chain(&self.covariate).chain(&self.moderator).map(String::as_str);
        metrics
            .chain(others)
            .chain(self.column_to_plan().map(|name| Summary::split(name).0))
            .map(String::from)
            .collect()
    }

    fn metrics(&self, log: &LogOptions) -> Vec<Metric> {
        let mut metrics: Vec<Metric> = Vec::new();
        for name in self.metric_names() {
            let (column, summary) = Summary::split(name);
            let column = Column { name: column.into(), key: log.attribute_key(column) };
            if !metrics.iter().any(|known| known.column.key == column.key && known.summary == summary) {
                metrics.push(Metric { name: name.trim().into(), column, summary });
            }
        }
        metrics
    }

    pub fn column_options(&self, log: &LogOptions) -> Result<ColumnOptions> {
        let options = ColumnOptions {
            metrics: self.metrics(log),
            scales: self.scales.iter().map(|(name, settings)| scale(name, settings, log)).collect::<Result<_>>()?,
            covariates: keyed(&self.covariate, log),
            moderators: keyed(&self.moderator, log),
            answers: self.answer.iter().map(|given| answer(given)).collect::<Result<BTreeMap<_, _>>>()?,
            no_answers: self.no_answer.iter().map(|given| no_answer(given, log)).collect(),
        };
        for Column { name, key } in options.covariates.iter().chain(&options.moderators) {
            if [Role::User, Role::Session].iter().any(|role| role.name() == key) {
                return Err(Error::Usage(format!("`{name}` holds ids, and cannot be a covariate or a moderator")));
            }
            if options.metrics.iter().any(|metric| metric.column.key == *key) {
                return Err(Error::Usage(format!(
                    "`{name}` is a metric, and cannot also be a covariate or a moderator"
                )));
            }
        }
        Ok(options)
    }
}
