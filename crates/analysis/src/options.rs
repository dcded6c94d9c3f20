//! What an analysis is asked for.

use std::collections::BTreeMap;

use critlab_logs::Population;

use crate::stats::Confidence;

/// A column of the log, or of a joined table.
#[derive(Clone, Debug, PartialEq)]
pub struct Column {
    /// As the user named it.
    pub name: String,
    /// Under which the trial keeps its values.
    pub key: String,
}

/// How a session's values in a column become one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Summary {
    #[default]
    Mean,
    /// A session with no value has 0.
    Sum,
    First,
    Last,
    Min,
    Max,
}

impl Summary {
    const NAMED: [(&str, Self); 6] = [
        ("mean", Self::Mean),
        ("sum", Self::Sum),
        ("first", Self::First),
        ("last", Self::Last),
        ("min", Self::Min),
        ("max", Self::Max),
    ];

    /// Splits `clicks:sum` into the column's name and the summary. Any other colon is part of the name.
    pub fn split(text: &str) -> (&str, Self) {
        let (column, suffix) = text.rsplit_once(':').unwrap_or((text, ""));
        match Self::NAMED.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(suffix.trim())) {
            Some((_, summary)) => (column.trim(), summary),
            None => (text.trim(), Self::Mean),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Metric {
    /// As results name it: `ease`, or `clicks:sum`.
    pub name: String,
    pub column: Column,
    pub summary: Summary,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ScaleItem {
    pub column: Column,
    pub is_reversed: bool,
}

/// Questions whose mean is one score.
#[derive(Clone, Debug, PartialEq)]
pub struct RatingScale {
    pub name: String,
    pub items: Vec<ScaleItem>,
    /// The lowest and the highest answer that could be given.
    pub range: Option<[f64; 2]>,
}

/// A value that stands for no answer.
#[derive(Clone, Debug, PartialEq)]
pub struct NoAnswer {
    /// The key of the one column that it holds for. `None` for every column.
    pub key: Option<String>,
    pub code: String,
}

/// The columns that an analysis uses, and how their cells are read.
#[derive(Clone, Debug, Default)]
pub struct ColumnOptions {
    pub metrics: Vec<Metric>,
    pub scales: Vec<RatingScale>,
    pub covariates: Vec<Column>,
    pub moderators: Vec<Column>,
    /// The number for each answer in words.
    pub answers: BTreeMap<String, f64>,
    pub no_answers: Vec<NoAnswer>,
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
    pub columns: ColumnOptions,
    /// For each of these numbers of cycles, success within it and length capped at it are measured.
    pub within: Vec<u16>,
    /// The columns that made the groups. Two or more are a factorial design.
    pub by: Vec<Column>,
    pub factors: Vec<Factor>,
    /// What sentences call a group, where that is not its name.
    pub labels: BTreeMap<String, String>,
    pub keep_ids: bool,
}
