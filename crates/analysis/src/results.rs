//! The results of an analysis.

use std::collections::BTreeMap;

use critlab_logs::{Accounting, Population, Session, Skipped, Trial, Warning, export};
use critlab_tables::Frame;

use crate::columns::SessionColumn;
use crate::measures::{GroupResult, Measure};
use crate::stats::Confidence;
use crate::why::Why;
use crate::{Best, Comparison, Factorial, Moderation, Reliability, Verdict};

/// The document of `analyse --json`.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Analysis {
    pub format: u32,
    pub population: Population,
    pub focus: String,
    /// The focus in a sentence: `compound critiques`, or `browse actions`.
    #[serde(skip)]
    pub focus_words: String,
    pub confidence: Confidence,
    pub simulated: bool,
    pub grouped_by: Vec<String>,
    pub users: usize,
    pub findings: Vec<Finding>,
    pub strategies: Vec<GroupResult>,
    /// For each measure but frequency, the best group.
    pub best: Vec<Best>,
    /// The one group that the others are compared with. `None` if every pair is compared.
    pub baseline: Option<String>,
    /// What comparisons allow for: `order`, and covariates.
    pub adjusted_for: Vec<String>,
    pub comparisons: Vec<Comparison>,
    pub time_comparisons: Vec<Comparison>,
    pub factorial: Option<Factorial>,
    pub moderators: Vec<Moderation>,
    pub scales: Vec<Reliability>,
    /// What the comparisons' metrics are.
    pub measures: Vec<Measure>,
    /// Where people leave, what they do, and the sessions themselves.
    pub why: Why,
    pub accounting: Accounting,
    pub skipped: Vec<Skipped>,
    pub warnings: Vec<Warning>,
    /// What sentences call a group, where that is not its name.
    #[serde(skip)]
    pub labels: BTreeMap<String, String>,
    /// The metrics, scales and covariates of each session.
    #[serde(skip)]
    pub(crate) session_columns: Vec<SessionColumn>,
}

impl Analysis {
    /// A row for each session of the trial that was analysed, with the metrics, scales and covariates in use.
    /// `group` is what the groups' column is called.
    pub fn sessions_frame(&self, trial: &Trial, group: &str, keep_ids: bool) -> Frame {
        let readers: Vec<_> =
            self.session_columns.iter().map(|column| |session: &Session| column.by_row[session.row()]).collect();
        let columns = self.session_columns.iter().zip(&readers);
        let columns: Vec<_> =
            columns.map(|(column, value)| export::SessionColumn { name: &column.name, value }).collect();
        export::sessions_frame_with(trial, self.population, group, keep_ids, &columns)
    }

    pub fn measure(&self, name: &str) -> &Measure {
        self.measures.iter().find(|measure| measure.name == name).unwrap_or(&self.measures[0])
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Topic {
    Overview,
    Best,
    Comparison,
    Interaction,
    Moderator,
    Leaving,
    SameCycle,
    Calibration,
}

/// A result that leads a report.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Finding {
    pub topic: Topic,
    /// The measure that it is about, if it is about one.
    pub metric: Option<String>,
    pub verdict: Option<Verdict>,
    pub sentence: String,
}

impl Finding {
    pub(crate) fn new(topic: Topic, metric: &str, verdict: Verdict, sentence: &str) -> Self {
        Self { topic, metric: Some(metric.into()), verdict: Some(verdict), sentence: sentence.into() }
    }
}

impl From<&Comparison> for Finding {
    fn from(comparison: &Comparison) -> Self {
        Self::new(Topic::Comparison, &comparison.metric, comparison.verdict, &comparison.sentence)
    }
}
