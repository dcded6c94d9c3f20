//! How a table was read, for `check` and the report.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::Table;

/// What the latest scan met.
#[derive(Default)]
pub(crate) struct ScanCounts {
    pub rows: AtomicU64,
    pub repeated_headers: AtomicU64,
    pub comment_lines: AtomicU64,
    /// The pieces that a sample stopped before.
    pub cuts: AtomicU64,
}

impl ScanCounts {
    pub fn reset(&self) {
        for count in [&self.rows, &self.repeated_headers, &self.comment_lines, &self.cuts] {
            count.store(0, Relaxed);
        }
    }
}

/// How a file was read.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Reading {
    pub file: String,
    pub format: String,
    pub columns: Vec<String>,
    pub rows: u64,
    pub repeated_headers: u64,
}

impl Table {
    /// Whether the latest scan, being of a [sample](ReadOptions::sample), left rows unread.
    pub fn is_cut_short(&self) -> bool {
        self.counts.cuts.load(Relaxed) > 0
    }

    /// Its counts are those of the latest scan.
    pub fn reading(&self) -> Reading {
        let unnamed_index = usize::from(self.index_column() == Some(""));
        let comments = match self.counts.comment_lines.load(Relaxed) {
            0 => String::new(),
            1 => ", 1 comment line left out".into(),
            count => format!(", {count} comment lines left out"),
        };
        Reading {
            file: self.name().into(),
            format: format!("{}{comments}", self.format),
            columns: self.columns()[unnamed_index..].to_vec(),
            rows: self.counts.rows.load(Relaxed),
            repeated_headers: self.counts.repeated_headers.load(Relaxed),
        }
    }
}
