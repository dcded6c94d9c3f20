//! What is measured and compared, and how a next trial is planned.

use critlab_analysis::measures::Measure;
use critlab_analysis::stats::Confidence;
use critlab_analysis::{Factor, Level};
use critlab_logs::{MAX_CYCLES, Population};
use critlab_tables::same_name;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::columns::{ScaleSettings, named_values, scales};
use super::forms::{one_or_many, texts};
use super::{Sessions, Share};
use crate::error::require;
use crate::{Error, Result};

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub(crate) struct AnalysisSettings {
    #[serde(deserialize_with = "texts")]
    pub by: Vec<String>,
    pub sessions: Option<Sessions>,
    pub focus: Option<String>,
    #[serde(deserialize_with = "texts")]
    pub metric: Vec<String>,
    #[serde(deserialize_with = "scales")]
    pub scales: Vec<(String, ScaleSettings)>,
    #[serde(deserialize_with = "texts")]
    pub covariate: Vec<String>,
    #[serde(deserialize_with = "texts")]
    pub moderator: Vec<String>,
    #[serde(deserialize_with = "named_values")]
    pub answer: Vec<String>,
    #[serde(deserialize_with = "named_values")]
    pub no_answer: Vec<String>,
    #[serde(deserialize_with = "one_or_many")]
    pub within: Vec<usize>,
    pub baseline: Option<String>,
    pub confidence: Option<Share>,
    /// For each factor, the groups at each of its levels, in the order written.
    pub factors: Map<String, Value>,

    pub measure: Option<String>,
    pub effect: Option<Share>,
    pub power: Option<Share>,
    pub sessions_per_user: Option<f64>,
}

impl AnalysisSettings {
    /// In rising order.
    pub fn within(&self) -> Result<Vec<u16>> {
        require(self.within.iter().all(|limit| (1..=MAX_CYCLES).contains(limit)), "within", "from 1 to 10,000 cycles")?;
        let mut limits: Vec<u16> = self.within.iter().map(|&limit| limit as u16).collect();
        limits.sort_unstable();
        limits.dedup();
        Ok(limits)
    }

    pub fn measure_to_plan(&self) -> &str {
        self.measure.as_deref().unwrap_or(Measure::LENGTH).trim()
    }

    /// The measure to plan for, if it is a column.
    pub(super) fn column_to_plan(&self) -> Option<&str> {
        let name = self.measure_to_plan();
        (!Measure::is_built_in(name) && !self.is_scale(name)).then_some(name)
    }

    /// The same settings with no columns but those of the measure to plan for.
    pub fn for_power(&self) -> Self {
        let mut settings = Self { covariate: Vec::new(), moderator: Vec::new(), ..self.clone() };
        settings.metric = self.column_to_plan().into_iter().map(String::from).collect();
        settings.scales.retain(|(name, _)| same_name(name, self.measure_to_plan()));
        settings
    }

    pub fn confidence(&self) -> Result<Confidence> {
        let level = self.confidence.as_ref().map_or(Confidence::default().0, Share::fraction);
        require((0.5..=0.999_999).contains(&level), "confidence", "from 0.5 to 0.999999, or a percentage such as 95%")?;
        Ok(Confidence(level))
    }

    pub fn population(&self) -> Option<Population> {
        if let Some(Sessions::Population(population)) = self.sessions { Some(population) } else { None }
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
}
