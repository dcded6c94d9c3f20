//! One source, opened: its columns, and how it was read.

use encoding_rs::Encoding;

use crate::body::{Body, OpenedBody};
use crate::json::{Discoveries, turn_candidates_in_cell};
use crate::nesting::{Nesting, Siblings, below};
use crate::reading::ScanCounts;
use crate::{DeclaredType, MAX_COLUMNS, Problem, ReadOptions, Result, Source, Tables, name_key, turns_in_cells};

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
    pub(crate) format: String,
    turn_candidates: Vec<String>,
    pub(crate) counts: ScanCounts,
}

impl Table {
    pub(crate) fn open(source: &Source, options: &ReadOptions, siblings: Siblings) -> Result<Self> {
        let is_partition = |key: &String| source.partitions.iter().any(|partition| name_key(&partition.column) == *key);
        let session_name = options.session_name.clone().filter(|key| !is_partition(key));
        let options = ReadOptions { session_name, ..options.clone() };
        let table = Self::new(source, Body::open(source, &options, siblings)?, &options)?;
        let Some(column) = table.column_of_turns(&options) else { return Ok(table) };
        let format = format!("{}, with JSON in `{column}`", table.format);
        let documents = turns_in_cells::as_documents(&Tables::of(table, options.sample), &column)?;
        let options = ReadOptions { encoding: None, ..options };
        let mut table = Self::new(source, Body::open(&documents, &options, siblings)?, &options)?;
        table.format = format + &table.body.nesting().map(Nesting::describe).unwrap_or_default();
        Ok(table)
    }

    fn new(source: &Source, opened: OpenedBody, options: &ReadOptions) -> Result<Self> {
        let compression = source.compression()?.map(|name| format!(", {name}")).unwrap_or_default();
        let mut table = Self {
            source: source.clone(),
            turn_candidates: opened.body.nesting().map(|nesting| nesting.candidates.clone()).unwrap_or_default(),
            body: opened.body,
            encoding: options.encoding()?,
            keys: opened.columns.iter().map(|name| name_key(name)).collect(),
            body_width: opened.columns.len(),
            names: opened.columns,
            json_columns: opened.may_hold_json,
            discoveries: Discoveries::default(),
            offered: options.offered_name.clone(),
            format: opened.format + &compression,
            counts: ScanCounts::default(),
        };
        table.add_columns(source.partitions.iter().map(|partition| partition.column.clone()))?;
        if !table.json_columns.is_empty() {
            let found = crate::scan::probe_json_columns(&table);
            table.json_columns.clear();
            for (position, cell) in found {
                table.json_columns.push(position);
                table.turn_candidates.extend(turn_candidates_in_cell(&cell, &table.names[position]));
            }
            table.adopt_late_columns()?;
        }
        Ok(table)
    }

    /// The column whose cells hold the turns as JSON, if the user's path to them leads into one.
    fn column_of_turns(&self, options: &ReadOptions) -> Option<String> {
        let path = options.turns.as_deref().filter(|_| !self.is_nested())?;
        let mut names = self.json_columns.iter().map(|&position| &self.names[position]);
        names.find(|name| path == *name || below(path, name).is_some()).cloned()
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
        &self.turn_candidates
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
}
