//! What is measured and compared, and how a next trial is planned.

use critlab_analysis::stats::Confidence;
use critlab_analysis::{Factor, Level};
use critlab_logs::Population;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::forms::texts;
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
    pub baseline: Option<String>,
    pub confidence: Option<Share>,
    /// For each factor, the groups at each of its levels, in the order written.
    pub factors: Map<String, Value>,

    pub effect: Option<Share>,
    pub power: Option<Share>,
    pub sessions_per_user: Option<f64>,
}

impl AnalysisSettings {
    /// The columns whose values the analysis needs for each session.
    pub fn columns_to_keep(&self) -> Vec<String> {
        self.metric.clone()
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
