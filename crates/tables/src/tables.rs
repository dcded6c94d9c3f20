//! The files of one log or catalogue, opened together.

use std::collections::HashSet;

use rayon::prelude::*;

use crate::body::Body;
use crate::chunks::Chunks;
use crate::error::guarded;
use crate::nesting::Siblings;
use crate::{ReadOptions, Result, Source, Table, Watch, name_key};

pub struct Tables {
    tables: Vec<Table>,
    empty_files: Vec<String>,
    pub(crate) is_sample: bool,
}

impl Tables {
    pub fn open(sources: &[Source], options: &ReadOptions) -> Result<Self> {
        let stems: HashSet<&str> = sources.iter().map(Source::stem).collect();
        let open = |source: &Source| {
            let stem = if stems.len() == sources.len() { source.stem() } else { &source.name };
            let siblings = Siblings { stem, is_one_of_several: sources.len() > 1 };
            guarded(|| Table::open(source, options, siblings)).map_err(|error| error.in_file(&source.name))
        };
        let opened: Vec<Result<Table>> = sources.par_iter().map(open).collect();
        let is_empty: Vec<bool> =
            sources.iter().zip(&opened).map(|(source, table)| is_empty_part(source, table)).collect();
        let has_rows = is_empty.contains(&false);
        let mut tables = Self { tables: Vec::new(), empty_files: Vec::new(), is_sample: options.sample };
        for ((source, table), is_empty) in sources.iter().zip(opened).zip(is_empty) {
            if is_empty && has_rows {
                tables.empty_files.push(source.name.clone());
            } else {
                tables.tables.push(table?);
            }
        }
        Ok(tables)
    }

    pub(crate) fn of(table: Table, is_sample: bool) -> Self {
        Self { tables: vec![table], empty_files: Vec::new(), is_sample }
    }

    pub fn each(&self) -> &[Table] {
        &self.tables
    }

    /// The names of the parts of a data set that have no rows. They are not among [`Self::each`].
    pub fn empty_files(&self) -> &[String] {
        &self.empty_files
    }

    /// The names of all columns, each once, without those that a data frame's unnamed index leaves.
    pub fn columns(&self) -> Vec<&str> {
        let is_index = |key: &str| key.is_empty() || key.starts_with("unnamed: ") || key.starts_with("__index_level_");
        let mut seen = HashSet::new();
        let all = self.tables.iter().flat_map(|table| table.columns()).map(String::as_str);
        all.filter(|name| !is_index(&name_key(name)) && seen.insert(name_key(name))).collect()
    }

    /// Makes columns of the JSON keys that the latest scan met for the first time. Those that it was asked for are
    /// among them, but it did not look inside objects that it had no need of.
    pub fn adopt_late_columns(&mut self) -> Result<()> {
        self.tables.iter_mut().try_for_each(Table::adopt_late_columns)
    }

    /// Reads JSON through, so that every key is a column, except those of maps.
    pub fn find_all_columns(&mut self, watch: &Watch) -> Result<()> {
        let has_json = |table: &Table| matches!(table.body, Body::Json(_)) || !table.json_columns.is_empty();
        if self.tables.iter().any(has_json) {
            self.scan(&[], watch, || (), |(), _| Ok(()))?;
        }
        self.adopt_late_columns()
    }
}

/// Data engines write a part for each task, with rows or without.
fn is_empty_part(source: &Source, table: &Result<Table>) -> bool {
    let is_blank = || Chunks::peek(source, None).is_ok_and(|start| start.len() < 8 && start.trim_ascii().is_empty());
    source.is_part && table.as_ref().map_or_else(|_| is_blank(), |table| table.body.has_no_rows())
}
