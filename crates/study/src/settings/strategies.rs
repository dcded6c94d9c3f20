//! Which strategies run, and with what settings.

use std::collections::BTreeMap;
use std::num::NonZeroU8;
use std::path::PathBuf;

use critlab_recommender_core::{Outside, Ranking, Selector, Strategy};
use serde::Deserialize;

use super::forms::{one_or_many, texts};

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub(crate) struct StrategyChoice {
    #[serde(deserialize_with = "texts")]
    pub strategy: Vec<String>,
    pub strategies: BTreeMap<String, StrategyDefinition>,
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

/// What `[strategies.NAME]` holds. For a built-in name, all of it is optional.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct StrategyDefinition {
    pub ranking: Option<Ranking>,
    pub selector: Option<Selector>,
    k: Option<usize>,
    min_support: Option<f64>,
    max_size: Option<usize>,
    alpha: Option<f64>,
    /// Where a recommender answers over HTTP, the seconds that it may take, and the calls that it gets at once.
    pub url: Option<String>,
    pub timeout: Option<f64>,
    pub parallel: Option<NonZeroU8>,
    /// The `url` of a settings file that was found and not named.
    pub found_url: Option<String>,
    /// A recommender from the calling program.
    #[serde(skip)]
    pub supplied: Option<Outside>,
}

impl StrategyDefinition {
    pub fn has_url(&self) -> bool {
        self.url.is_some() || self.found_url.is_some()
    }

    pub fn apply_to(&self, strategy: &mut Strategy) {
        strategy.ranking = self.ranking.unwrap_or(strategy.ranking);
        strategy.selector = self.selector.unwrap_or(strategy.selector);
        strategy.k = self.k.unwrap_or(strategy.k);
        strategy.min_support = self.min_support.unwrap_or(strategy.min_support);
        strategy.max_size = self.max_size.unwrap_or(strategy.max_size);
        strategy.alpha = self.alpha.unwrap_or(strategy.alpha);
    }
}
