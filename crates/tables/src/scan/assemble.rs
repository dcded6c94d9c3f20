//! Makes the requested columns of a batch from those that the body stores.

use super::selection::{Origin, Selection};
use crate::column::Codes;
use crate::json::{Flattener, Shape};
use crate::rows::RowBuffer;
use crate::{Batch, Column, Result};

pub(super) struct Assembler<'t> {
    selection: &'t Selection<'t>,
    /// One for each column whose cells hold JSON.
    flatteners: Vec<Flattener<'t>>,
    /// The dictionary codes of a constant.
    zeros: Vec<u32>,
}

impl<'t> Assembler<'t> {
    pub fn new(selection: &'t Selection<'t>) -> Self {
        let table = selection.table;
        let plans = selection.json_cells.iter().map(|cells| &cells.plan);
        let flatteners = plans.map(|plan| Flattener::new(Shape::of_cells(), plan, &table.keys, &table.discoveries));
        Self { selection, flatteners: flatteners.collect(), zeros: Vec::new() }
    }

    /// `stored` has a column for each of [`Selection::stored`].
    pub fn emit(&mut self, stored: Batch, emit: &mut dyn FnMut(&Batch) -> Result<()>) -> Result<()> {
        let selection = self.selection;
        if selection.origins.iter().any(|origin| matches!(origin, Origin::Constant { .. })) {
            self.zeros.resize(stored.len, 0);
        }
        let mut flaws = stored.flaws.to_vec();
        let mut in_cells: Vec<&RowBuffer> = Vec::new();
        for (flattener, json) in self.flatteners.iter_mut().zip(&selection.json_cells) {
            let name = &selection.table.columns()[selection.stored[json.stored].position];
            let cells = (0..stored.len).map(|row| (stored.columns[json.stored].cell(row), stored.line(row)));
            let rows = flattener.read_cells(name, cells);
            flaws.extend_from_slice(&rows.flaws);
            in_cells.push(rows);
        }
        flaws.sort_by_key(|(row, _)| *row);
        let columns = selection.origins.iter().map(|origin| match origin {
            Origin::Absent => Column::default(),
            Origin::Stored(position) => stored.columns[*position],
            Origin::InCell { column, slot } => in_cells[*column].column(*slot),
            Origin::Constant { text, span, dictionary } => {
                let codes = Some(Codes { rows: &self.zeros, dictionary: *dictionary });
                Column { bytes: text.as_bytes(), spans: span, codes, ..Column::default() }
            }
        });
        emit(&Batch { columns: columns.collect(), flaws: &flaws, ..stored })
    }
}
