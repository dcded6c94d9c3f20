//! What a study says of its catalogue.

use std::collections::BTreeMap;

use critlab_recommender_core::{Better, Kind};
use serde::{Deserialize, Serialize};

use crate::number::Decimal;
use crate::{ReadOptions, same_name};

/// What a study says of one feature. Saying anything makes the column a feature, unless it is to be ignored.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct FeatureSettings {
    #[serde(rename = "type")]
    pub kind: Option<Kind>,
    /// From lowest to highest, which makes `<` and `>` apply.
    pub levels: Option<Vec<String>>,
    /// What stands between the members of a set.
    pub separator: Option<String>,
    pub weight: Option<f64>,
    pub better: Option<Better>,
    pub scale: Option<Scale>,
    pub label: Option<String>,
    pub unit: Option<String>,
    /// The wording of its unit critiques.
    pub less: Option<String>,
    pub more: Option<String>,
    pub same: Option<String>,
    pub different: Option<String>,
    pub ignore: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scale {
    Linear,
    Log,
}

/// What to do with a cell that is no value of its feature.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum BadCells {
    #[default]
    Refuse,
    Missing,
}

#[derive(Clone, Debug, Default)]
pub struct CatalogueOptions {
    pub read: ReadOptions,
    pub id: Option<String>,
    pub decimal: Option<Decimal>,
    pub bad_cells: BadCells,
    pub features: BTreeMap<String, FeatureSettings>,
}

impl CatalogueOptions {
    pub(super) fn settings_of(&self, column: &str) -> Option<&FeatureSettings> {
        self.features.iter().find(|(name, _)| same_name(name, column)).map(|(_, settings)| settings)
    }
}
