//! The results of `check`: how the input was read, and all that is wrong with it.

use critlab_recommender_core::{Catalogue, Feature, Kind};
use critlab_tables::catalogue::CatalogueReading;
use critlab_tables::{Problem, Reading};

use crate::Accounting;
use crate::Warning;
use crate::words::list;

/// The document of `check --json`.
#[derive(Clone, Debug, Default, serde::Serialize)]
pub struct Check {
    pub format: u32,
    pub files: Vec<Reading>,
    /// Files in the folders given that are not logs.
    pub passed_over: Vec<String>,
    /// Each role that has a column, and that column.
    pub roles: Vec<(crate::Role, String)>,
    pub accounting: Option<Accounting>,
    pub catalogue: Option<CatalogueCheck>,
    pub problems: Vec<Problem>,
    pub warnings: Vec<Warning>,
}

#[derive(Clone, Debug, serde::Serialize)]
pub struct CatalogueCheck {
    #[serde(flatten)]
    pub reading: CatalogueReading,
    pub cases: usize,
    pub features: Vec<FeatureCheck>,
}

#[derive(Clone, Debug, serde::Serialize)]
pub struct FeatureCheck {
    pub name: String,
    #[serde(rename = "type")]
    pub kind: Kind,
    pub unit: Option<String>,
    pub weight: f64,
    pub missing: usize,
    /// Its range or its levels, in words.
    pub values: String,
}

impl CatalogueCheck {
    pub fn new(catalogue: &Catalogue, reading: CatalogueReading) -> Self {
        let check = |feature: &Feature| FeatureCheck {
            name: feature.name.clone(),
            kind: feature.kind(),
            unit: feature.unit.clone(),
            weight: feature.weight,
            missing: feature.missing(),
            values: match (feature.kind(), feature.range()) {
                (Kind::Nominal | Kind::Set, _) | (_, None) => list(feature.levels()),
                (_, Some((low, high))) => format!("{} to {}", feature.display(low), feature.display(high)),
            },
        };
        Self { reading, cases: catalogue.size(), features: catalogue.features().iter().map(check).collect() }
    }
}
