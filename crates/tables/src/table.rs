//! One source, opened: its columns, and how it was read.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use encoding_rs::Encoding;

use crate::body::Body;
use crate::json::Discoveries;
use crate::nesting::Siblings;
use crate::{DeclaredType, MAX_COLUMNS, Problem, ReadOptions, Result, Source, name_key};

pub struct Table {
    pub(crate) source: Source,
    pub(crate) body: Body,
    pub(crate) encoding: Option<&'static Encoding>,
    names: Vec<String>,
    /// The [key](name_key) of each name.
    pub(crate) keys: Vec<String>,
    /// How many of the first columns are the body's. Those of the folders' names and of JSON cells follow.
    pub(crate) body_width: usize,
    /// The positions of the columns whose cells hold JSON.
    pub(crate) json_columns: Vec<usize>,
    pub(crate) discoveries: Discoveries,
    /// The key of the column whose lists are offers.
    pub(crate) offered: Option<String>,
    format: String,
    pub(crate) counts: ScanCounts,
}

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
    pub(crate) fn open(source: &Source, options: &ReadOptions, siblings: Siblings) -> Result<Self> {
        let partitions = source.partitions.iter().map(|partition| partition.column.clone());
        let is_partition = |key: &String| partitions.clone().any(|column| name_key(&column) == *key);
        let session_name = options.session_name.clone().filter(|key| !is_partition(key));
        let opened = Body::open(source, &ReadOptions { session_name, ..options.clone() }, siblings)?;
        let compression = source.compression()?.map(|name| format!(", {name}")).unwrap_or_default();
        let mut table = Self {
            source: source.clone(),
            body: opened.body,
            encoding: options.encoding()?,
            keys: opened.columns.iter().map(|name| name_key(name)).collect(),
            body_width: opened.columns.len(),
            names: opened.columns,
            json_columns: Vec::new(),
            discoveries: Discoveries::default(),
            offered: options.offered_name.clone(),
            format: opened.format + &compression,
            counts: ScanCounts::default(),
        };
        table.add_columns(partitions)?;
        if !opened.may_hold_json.is_empty() {
            table.json_columns = opened.may_hold_json;
            table.json_columns = crate::scan::probe_json_columns(&table);
            table.adopt_late_columns()?;
        }
        Ok(table)
    }

    pub(crate) fn adopt_late_columns(&mut self) -> Result<()> {
        self.add_columns(self.discoveries.take_names().into_iter())
    }

    /// Adds those names that are new.
    fn add_columns(&mut self, names: impl Iterator<Item = String>) -> Result<()> {
        for name in names {
            let key = name_key(&name);
            if !self.keys.contains(&key) {
                self.keys.push(key);
                self.names.push(name);
            }
        }
        if self.keys.len() > MAX_COLUMNS {
            let problem = Problem::new(format!("it is past the limit of {MAX_COLUMNS} columns"));
            return Err(problem.file(self.name()).into());
        }
        Ok(())
    }

    pub fn name(&self) -> &str {
        &self.source.name
    }

    /// The names in its header, as written.
    pub fn columns(&self) -> &[String] {
        &self.names
    }

    /// The position of the column with this name. Fails if two have it.
    pub fn find(&self, name: &str) -> Result<Option<usize>> {
        let key = self.key_of(name);
        let mut positions = (0..self.keys.len()).filter(|&column| self.keys[column] == key);
        let first = positions.next();
        if positions.next().is_some() && !key.is_empty() {
            let problem = Problem::new(format!("two columns are named `{name}`")).file(self.name());
            return Err(problem.remedy("Rename or remove one of them.").into());
        }
        Ok(first)
    }

    /// The key of the column that a user means, who may start its name with the path to the turns.
    pub(crate) fn key_of(&self, name: &str) -> String {
        let key = name_key(name);
        match self.body.nesting() {
            Some(nesting) if !self.keys.contains(&key) => nesting.local_key(&key).into(),
            _ => key,
        }
    }

    /// The path of the collection whose records are its rows, if they are the turns of documents.
    pub fn turns(&self) -> Option<&str> {
        self.body.nesting()?.turns.as_deref()
    }

    pub fn is_nested(&self) -> bool {
        self.turns().is_some()
    }

    /// The paths that [`ReadOptions::turns`] could be, likeliest first.
    pub fn turn_candidates(&self) -> &[String] {
        self.body.nesting().map_or(&[], |nesting| &nesting.candidates)
    }

    /// The name of the first column, if the metadata says that it is a data frame's index. It may be empty.
    pub fn index_column(&self) -> Option<&str> {
        self.body.arrow_layout()?.has_index.then(|| self.names[0].as_str())
    }

    /// The type that a header such as `item_id:token` gives its column.
    pub fn declared_type(&self, name: &str) -> Option<DeclaredType> {
        let Body::Delimited(delimited) = &self.body else { return None };
        delimited.header.types.get(self.find(name).ok()??).copied()
    }

    pub fn is_delimited(&self) -> bool {
        self.delimiter().is_some()
    }

    pub(crate) fn delimiter(&self) -> Option<u8> {
        if let Body::Delimited(delimited) = &self.body { Some(delimited.delimiter) } else { None }
    }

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
            columns: self.names[unnamed_index..].to_vec(),
            rows: self.counts.rows.load(Relaxed),
            repeated_headers: self.counts.repeated_headers.load(Relaxed),
        }
    }
}
