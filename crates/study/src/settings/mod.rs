//! Every setting, under the one name that it has as an option, as a Python keyword and in `critlab.toml`.
//!
//! Each file holds the settings of one area. They all read one flat table, so two areas may share a key.

mod analysis;
mod catalogue;
pub(crate) mod columns;
mod experiments;
mod figures;
mod forms;
mod keys;
mod reading;
mod strategies;

use serde::Deserialize;
use serde_json::Value;

pub(crate) use analysis::AnalysisSettings;
pub(crate) use catalogue::CatalogueSettings;
pub(crate) use experiments::ExperimentSettings;
pub(crate) use figures::FigureSettings;
pub(crate) use forms::{Sessions, Share};
pub(crate) use reading::ReadingSettings;
pub(crate) use strategies::{StrategyChoice, StrategyDefinition};

use keys::keys_of;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct TrialSettings {
    pub trial: critlab_trial_server::Design,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Settings {
    pub reading: ReadingSettings,
    pub analysis: AnalysisSettings,
    pub catalogue: CatalogueSettings,
    pub strategies: StrategyChoice,
    pub experiments: ExperimentSettings,
    pub figures: FigureSettings,
    pub trial: critlab_trial_server::Design,
}

/// The name of every setting.
pub fn setting_names() -> Vec<&'static str> {
    let areas = [
        keys_of::<ReadingSettings>(),
        keys_of::<AnalysisSettings>(),
        keys_of::<CatalogueSettings>(),
        keys_of::<StrategyChoice>(),
        keys_of::<ExperimentSettings>(),
        keys_of::<FigureSettings>(),
        keys_of::<TrialSettings>(),
    ];
    let mut names = areas.concat();
    names.sort_unstable();
    names.dedup();
    names
}

impl Settings {
    pub fn read(table: &Value) -> serde_json::Result<Self> {
        Ok(Self {
            reading: ReadingSettings::deserialize(table)?,
            analysis: AnalysisSettings::deserialize(table)?,
            catalogue: CatalogueSettings::deserialize(table)?,
            strategies: StrategyChoice::deserialize(table)?,
            experiments: ExperimentSettings::deserialize(table)?,
            figures: FigureSettings::deserialize(table)?,
            trial: TrialSettings::deserialize(table)?.trial,
        })
    }
}
