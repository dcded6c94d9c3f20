//! The formats that can be written, and the endings that ask for them.

use std::path::Path;

use crate::{Problem, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Layout {
    Delimited(u8),
    JsonLines,
    JsonArray,
    Parquet,
    Arrow,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Compression {
    None,
    Gzip,
    Zstd,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OutputFormat {
    pub(super) layout: Layout,
    pub(super) compression: Compression,
}

impl OutputFormat {
    pub const CSV: Self = Self { layout: Layout::Delimited(b','), compression: Compression::None };
    pub const PARQUET: Self = Self { layout: Layout::Parquet, compression: Compression::None };
    pub const ARROW: Self = Self { layout: Layout::Arrow, compression: Compression::None };

    /// Whether a reader takes `1.234` in it as a decimal. Between tabs it could be a thousand.
    pub fn implies_point(self) -> bool {
        self.layout != Layout::Delimited(b'\t')
    }

    /// The format that a file's name asks for. Standard output, `-`, takes CSV.
    pub fn of(path: &Path) -> Result<Self> {
        let name = path.to_string_lossy().to_lowercase();
        let (name, compression) = match name.rsplit_once('.') {
            Some((name, "gz")) => (name, Compression::Gzip),
            Some((name, "zst")) => (name, Compression::Zstd),
            _ => (name.as_str(), Compression::None),
        };
        let layout = match name.rsplit('.').next() {
            Some("csv" | "-") => Layout::Delimited(b','),
            Some("tsv") => Layout::Delimited(b'\t'),
            Some("jsonl" | "ndjson") => Layout::JsonLines,
            Some("json") => Layout::JsonArray,
            Some("parquet") => Layout::Parquet,
            Some("arrow" | "feather" | "ipc") => Layout::Arrow,
            _ => {
                let problem = Problem::new("its name does not say which format to write")
                    .file(&path.display().to_string())
                    .remedy("End it in .csv, .tsv, .jsonl, .json, .parquet or .arrow, then .gz or .zst if you like.");
                return Err(problem.into());
            }
        };
        Ok(Self { layout, compression })
    }
}
