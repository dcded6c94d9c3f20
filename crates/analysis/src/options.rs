//! What an analysis is asked for.

use critlab_logs::Population;
use critlab_tables::number::Decimal;

use crate::stats::Confidence;

/// A column of the log, or of a joined table.
#[derive(Clone, Debug, PartialEq)]
pub struct Column {
    /// As the user named it.
    pub name: String,
    /// Under which the trial keeps its values.
    pub key: String,
}

#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Factor {
    pub name: String,
    pub levels: Vec<Level>,
}

#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Level {
    pub name: String,
    pub groups: Vec<String>,
}

#[derive(Clone, Debug, Default)]
pub struct AnalysisOptions {
    pub population: Option<Population>,
    pub confidence: Confidence,
    pub baseline: Option<String>,
    pub metrics: Vec<Column>,
    /// The columns that made the groups. Two or more are a factorial design.
    pub by: Vec<Column>,
    pub factors: Vec<Factor>,
    pub decimal: Option<Decimal>,
    pub keep_ids: bool,
}
