//! Which strategies run, and with what settings.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Deserialize;

use super::forms::{one_or_many, texts};
use crate::strategies::StrategySettings;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub(crate) struct StrategyChoice {
    #[serde(deserialize_with = "texts")]
    pub strategy: Vec<String>,
    pub strategies: BTreeMap<String, StrategySettings>,
    #[serde(deserialize_with = "one_or_many")]
    pub k: Vec<usize>,
    #[serde(deserialize_with = "one_or_many")]
    pub min_support: Vec<f64>,
    #[serde(deserialize_with = "one_or_many")]
    pub max_size: Vec<usize>,
    #[serde(deserialize_with = "one_or_many")]
    pub alpha: Vec<f64>,
    #[serde(deserialize_with = "one_or_many")]
    pub history: Vec<PathBuf>,
    pub seed: u64,
}
