//! Where the catalogue is, and how it is read.

use std::collections::BTreeMap;
use std::path::PathBuf;

use critlab_tables::ReadOptions;
use critlab_tables::catalogue::{BadCells, CatalogueOptions, FeatureSettings};
use critlab_tables::number::Decimal;
use serde::Deserialize;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub(crate) struct CatalogueSettings {
    pub catalogue: Option<PathBuf>,
    pub id: Option<String>,
    pub bad_cells: BadCells,
    pub features: BTreeMap<String, FeatureSettings>,
}

impl CatalogueSettings {
    pub fn options(&self, read: ReadOptions, decimal: Option<Decimal>) -> CatalogueOptions {
        CatalogueOptions {
            read,
            id: self.id.clone(),
            decimal,
            bad_cells: self.bad_cells,
            features: self.features.clone(),
        }
    }
}
