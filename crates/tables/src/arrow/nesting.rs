//! Takes flat columns out of a batch that has structs, and a row for each turn out of one that has turns.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{
    Array, ArrayRef, BooleanArray, Int64Array, LargeListArray, RecordBatch, StringArray, StructArray, UInt64Array,
};
use arrow_schema::{ArrowError, Field};
use arrow_select::nullif::nullif;
use arrow_select::take::take;

use super::as_lists;
use super::layout::{Layout, Origin};

/// The rows of one batch.
pub(crate) struct FlatRows<'a> {
    layout: &'a Layout,
    documents: ArrayRef,
    first_line: u64,
    turns: Option<Turns>,
    /// Each row's line. Empty if each row takes the next.
    pub lines: Vec<u64>,
    /// The rows that stand for a document with no turns.
    pub placeholders: Vec<usize>,
}

struct Turns {
    structs: ArrayRef,
    /// Each row's position among the structs, or null for a placeholder.
    positions: UInt64Array,
    /// Each row's position among the documents.
    documents: UInt64Array,
}

impl<'a> FlatRows<'a> {
    pub fn new(layout: &'a Layout, batch: RecordBatch, first_line: u64) -> Result<Self, ArrowError> {
        let documents: ArrayRef = Arc::new(StructArray::from(batch));
        let mut rows = Self { layout, documents, first_line, turns: None, lines: Vec::new(), placeholders: Vec::new() };
        if let Some(route) = &layout.turns_route {
            let lists = as_lists(&field_at(&rows.documents, route)?)?.ok_or_else(|| missing_field(route))?;
            rows.spread(&lists);
        }
        Ok(rows)
    }

    fn spread(&mut self, lists: &LargeListArray) {
        let offsets = lists.value_offsets();
        let (first, last) = (offsets[0], offsets[lists.len()]);
        let mut positions = Vec::new();
        let mut documents = Vec::new();
        for document in 0..lists.len() {
            if lists.is_valid(document) && lists.value_length(document) > 0 {
                positions.extend((offsets[document]..offsets[document + 1]).map(|turn| Some((turn - first) as u64)));
            } else if self.layout.wants_placeholders {
                self.placeholders.push(positions.len());
                positions.push(None);
            }
            documents.resize(positions.len(), document as u64);
        }
        self.lines = documents.iter().map(|document| self.first_line + document).collect();
        let structs = lists.values().slice(first as usize, (last - first) as usize);
        self.turns = Some(Turns { structs, positions: positions.into(), documents: documents.into() });
    }

    pub fn len(&self) -> usize {
        self.turns.as_ref().map_or(self.documents.len(), |turns| turns.positions.len())
    }

    /// The values of the layout's column at `position`.
    pub fn column(&self, position: usize) -> Result<ArrayRef, ArrowError> {
        let lines = self.first_line..self.first_line + self.documents.len() as u64;
        let of_documents: ArrayRef = match (&self.layout.leaves[position].origin, &self.turns) {
            (Origin::Field { route, is_in_turns: true }, Some(turns)) => {
                return take(&field_at(&turns.structs, route)?, &turns.positions, None);
            }
            (Origin::Field { route, .. }, _) => field_at(&self.documents, route)?,
            (Origin::Range { start, step }, _) => {
                Arc::new(Int64Array::from_iter_values(lines.map(|line| start + (line as i64 - 1) * step)))
            }
            (Origin::RowName { stem }, _) => {
                Arc::new(StringArray::from_iter_values(lines.map(|line| format!("{stem}:{line}"))))
            }
        };
        match &self.turns {
            Some(turns) => take(&of_documents, &turns.documents, None),
            None => Ok(of_documents),
        }
    }
}

fn missing_field(route: &[String]) -> ArrowError {
    ArrowError::SchemaError(format!("the field `{}` is missing", route.join(".")))
}

/// The field at the end of `route`. Through a list of structs, it is a list of their fields.
fn field_at(array: &ArrayRef, route: &[String]) -> Result<ArrayRef, ArrowError> {
    let [name, rest @ ..] = route else { return Ok(array.clone()) };
    if let Some(lists) = as_lists(array)? {
        let items = field_at(lists.values(), route)?;
        let item = Arc::new(Field::new_list_field(items.data_type().clone(), true));
        return Ok(Arc::new(LargeListArray::try_new(item, lists.offsets().clone(), items, lists.nulls().cloned())?));
    }
    let field = array.as_struct_opt().and_then(|fields| fields.column_by_name(name));
    let field = field.ok_or_else(|| missing_field(route))?;
    match array.nulls() {
        // The fields of a null struct may hold anything.
        Some(nulls) => field_at(&nullif(field, &BooleanArray::new(!nulls.inner(), None))?, rest),
        None => field_at(field, rest),
    }
}
