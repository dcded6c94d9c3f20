//! The results of an analysis.

use critlab_logs::{Accounting, Population, Skipped, Warning};

use crate::measures::{GroupResult, Measure};
use crate::stats::Confidence;
use crate::{Comparison, Factorial, Verdict};

/// The document of `analyse --json`.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Analysis {
    pub format: u32,
    pub population: Population,
    pub focus: String,
    pub confidence: Confidence,
    pub simulated: bool,
    pub grouped_by: Vec<String>,
    pub users: usize,
    pub findings: Vec<Finding>,
    pub strategies: Vec<GroupResult>,
    pub comparisons: Vec<Comparison>,
    pub time_comparisons: Vec<Comparison>,
    pub factorial: Option<Factorial>,
    /// What the comparisons' metrics are.
    pub measures: Vec<Measure>,
    pub accounting: Accounting,
    pub skipped: Vec<Skipped>,
    pub warnings: Vec<Warning>,
}

impl Analysis {
    pub fn measure(&self, name: &str) -> &Measure {
        self.measures.iter().find(|measure| measure.name == name).unwrap_or(&self.measures[0])
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Topic {
    Overview,
    Comparison,
    Interaction,
    SameCycle,
    Calibration,
}

/// A result that leads a report.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Finding {
    pub topic: Topic,
    pub verdict: Option<Verdict>,
    pub sentence: String,
}

impl From<&Comparison> for Finding {
    fn from(comparison: &Comparison) -> Self {
        Self { topic: Topic::Comparison, verdict: Some(comparison.verdict), sentence: comparison.sentence.clone() }
    }
}
