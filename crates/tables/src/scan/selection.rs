//! Where each requested column comes from in one table.

use crate::body::Body;
use crate::column::new_dictionary_id;
use crate::json::FieldPlan;
use crate::nesting::below;
use crate::span::Span;
use crate::{Result, Table, name_key};

/// A column to read, by name.
#[derive(Clone, Debug, PartialEq)]
pub struct ColumnRequest {
    name: Option<String>,
    as_time: bool,
}

impl ColumnRequest {
    /// Stands for a column that is not read, so that the others keep their positions.
    pub const NOTHING: Self = Self { name: None, as_time: false };

    pub fn text(name: &str) -> Self {
        Self { name: Some(name.into()), as_time: false }
    }

    /// Gives [`Column::nanoseconds`](crate::Column::nanoseconds) where the file stores times with a type.
    pub fn time(name: &str) -> Self {
        Self { name: Some(name.into()), as_time: true }
    }
}

pub(super) enum Origin {
    Absent,
    /// The body's column at this position in [`Selection::stored`].
    Stored(usize),
    /// The same in every row, from a folder's name.
    Constant {
        text: String,
        span: [Span; 1],
        dictionary: u64,
    },
    /// A field in the cells of the column at this position in [`Selection::json_cells`].
    InCell {
        column: usize,
        slot: usize,
    },
}

#[derive(PartialEq)]
pub(super) struct StoredColumn {
    /// Among the body's columns, or for JSON in the plan.
    pub position: usize,
    pub as_time: bool,
}

/// A column whose cells hold JSON.
pub(super) struct JsonCells {
    /// Its position in [`Selection::stored`].
    pub stored: usize,
    pub plan: FieldPlan,
}

pub(super) struct Selection<'t> {
    pub table: &'t Table,
    /// One for each request.
    pub origins: Vec<Origin>,
    pub stored: Vec<StoredColumn>,
    /// A flag for each of the body's columns, unless it is JSON.
    pub needed: Vec<bool>,
    /// The fields of a JSON body.
    pub plan: FieldPlan,
    pub json_cells: Vec<JsonCells>,
}

impl<'t> Selection<'t> {
    /// With no requests, the scan is made to find every key of JSON.
    pub fn new(table: &'t Table, requests: &[ColumnRequest]) -> Result<Self> {
        let mut selection = Self::empty(table);
        if requests.is_empty() {
            selection.discover();
        }
        for request in requests {
            let origin = match &request.name {
                Some(name) => selection.add(name, request.as_time)?,
                None => Origin::Absent,
            };
            selection.origins.push(origin);
        }
        Ok(selection)
    }

    /// Gives the text of each of the table's `json_columns`, and finds their keys.
    pub fn of_json_columns(table: &'t Table) -> Self {
        let mut selection = Self::empty(table);
        selection.discover();
        selection.origins = (0..selection.stored.len()).map(Origin::Stored).collect();
        selection
    }

    fn empty(table: &'t Table) -> Self {
        Self {
            table,
            origins: Vec::new(),
            stored: Vec::new(),
            needed: vec![false; table.body_width],
            plan: FieldPlan::default(),
            json_cells: Vec::new(),
        }
    }

    fn discover(&mut self) {
        self.plan = FieldPlan::for_discovery();
        for &position in &self.table.json_columns {
            let stored = self.store(position, false);
            self.json_cells.push(JsonCells { stored, plan: FieldPlan::for_discovery() });
        }
    }

    fn add(&mut self, name: &str, as_time: bool) -> Result<Origin> {
        let table = self.table;
        let key = table.key_of(name);
        if let Some(position) = table.find(name)?.filter(|&position| position < table.body_width) {
            return self.add_stored(position, as_time);
        }
        if let Some(partition) = table.source.partitions.iter().find(|partition| name_key(&partition.column) == key) {
            let span = [Span::trimmed(partition.value.as_bytes(), 0, partition.value.len())];
            return Ok(Origin::Constant { text: partition.value.clone(), span, dictionary: new_dictionary_id() });
        }
        if let Body::Json(_) = table.body {
            return Ok(self.add_field(&key));
        }
        let outer = table.keys[..table.body_width].iter().position(|column| below(&key, column).is_some());
        Ok(outer.map_or(Origin::Absent, |position| self.add_in_cell(position, &key)))
    }

    fn add_stored(&mut self, position: usize, as_time: bool) -> Result<Origin> {
        let table = self.table;
        match &table.body {
            Body::Json(_) => return Ok(self.add_field(&table.keys[position])),
            Body::Sheet(sheet) => sheet.check_column(position).map_err(|problem| problem.file(table.name()))?,
            _ => {}
        }
        Ok(Origin::Stored(self.store(position, as_time)))
    }

    fn add_field(&mut self, key: &str) -> Origin {
        let position = self.plan.add(key);
        self.stored.push(StoredColumn { position, as_time: false });
        Origin::Stored(self.stored.len() - 1)
    }

    fn add_in_cell(&mut self, position: usize, key: &str) -> Origin {
        let stored = self.store(position, false);
        let column = self.json_cells.iter().position(|cells| cells.stored == stored).unwrap_or_else(|| {
            self.json_cells.push(JsonCells { stored, plan: FieldPlan::default() });
            self.json_cells.len() - 1
        });
        Origin::InCell { column, slot: self.json_cells[column].plan.add(key) }
    }

    /// Returns the column's position in `stored`.
    fn store(&mut self, position: usize, as_time: bool) -> usize {
        self.needed[position] = true;
        let column = StoredColumn { position, as_time };
        self.stored.iter().position(|known| *known == column).unwrap_or_else(|| {
            self.stored.push(column);
            self.stored.len() - 1
        })
    }
}
