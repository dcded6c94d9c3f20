//! Turns the values of an object into cells with dotted names, and skips those that are not needed.

use jiter::{Jiter, JiterError, Peek};

use super::discoveries::{Discoveries, Sighting};
use super::fields::{FieldId, FieldTree, ROOT, Route};
use super::flat::Template;
use super::{FieldPlan, Json, Shape, bad_cell, parser};
use crate::MAX_DEPTH;
use crate::batch::Span;
use crate::rows::RowBuffer;
use crate::typed::list_separators;

/// Why a document cannot be read. It is boxed so that results stay small.
pub(super) struct Invalid(pub Box<str>);
pub(super) type Parsed<T = ()> = Result<T, Invalid>;

impl From<JiterError> for Invalid {
    #[cold]
    fn from(error: JiterError) -> Self {
        Self(error.error_type.to_string().into())
    }
}

#[derive(Clone, Copy)]
pub(super) struct Cell {
    pub slot: usize,
    pub text: Span,
}

/// One thread's reader of one table's JSON.
pub(crate) struct Flattener<'a> {
    pub(super) shape: &'a Shape,
    pub(super) plan: &'a FieldPlan,
    discoveries: &'a Discoveries,
    pub(super) tree: FieldTree<'a>,
    pub(super) template: Template,
    /// The rows so far. It is the caller's buffer while a read is under way.
    pub(super) rows: RowBuffer,
    /// The cells of the records that are open, outermost first.
    pub(super) cells: Vec<Cell>,
    /// The name of the session being read, if the shape makes one.
    pub(super) session: String,
    pub(super) line: u64,
    pub(super) document: u64,
    pub(super) depth: usize,
    /// For each slot, whether it has had a number with a decimal point.
    has_fraction: Vec<bool>,
}

impl<'a> Flattener<'a> {
    /// `columns` are the keys of the table's columns; other names are reported to `discoveries`.
    pub fn new(shape: &'a Shape, plan: &'a FieldPlan, columns: &'a [String], discoveries: &'a Discoveries) -> Self {
        Self {
            shape,
            plan,
            discoveries,
            tree: FieldTree::new(shape, plan, columns),
            template: Template::default(),
            rows: RowBuffer::default(),
            cells: Vec::new(),
            session: String::new(),
            line: 0,
            document: 0,
            depth: 0,
            has_fraction: vec![false; plan.keys.len()],
        }
    }

    /// Reads the JSON inside the cells of another format's `column`, each given with its line, as one row each.
    pub fn read_cells<'c>(&mut self, column: &str, cells: impl Iterator<Item = (&'c [u8], u64)>) -> &RowBuffer {
        self.rows.bytes.clear();
        self.rows.reset(self.plan.keys.len());
        for (text, line) in cells {
            self.begin(line, line);
            let field = self.tree.child(ROOT, None, column.as_bytes());
            if let Err(Invalid(cause)) = self.embedded(field, text) {
                self.rows.flaw(bad_cell(column, cause));
            }
            self.end_row(0);
        }
        self.rows.finish();
        &self.rows
    }

    pub(super) fn begin(&mut self, line: u64, document: u64) {
        (self.line, self.document, self.depth) = (line, document, 0);
        self.cells.clear();
        self.tree.prune();
    }

    /// Makes a row of the cells from `first` on. Of two cells with one name, the later counts.
    #[inline(always)]
    pub(super) fn end_row(&mut self, first: usize) {
        for cell in &self.cells[first..] {
            self.rows.point(cell.slot, cell.text);
        }
        self.cells.truncate(first);
        self.rows.end_row(self.line);
    }

    #[inline(always)]
    pub(super) fn add_cell(&mut self, slot: usize, text: &[u8]) {
        let text = self.rows.store(text);
        self.cells.push(Cell { slot, text });
    }

    pub(super) fn deeper(&mut self) -> Parsed {
        self.depth += 1;
        if self.depth > MAX_DEPTH { Err(Invalid("it is nested past the limit of 32 levels".into())) } else { Ok(()) }
    }

    /// Reads the next value, which must be an object, as the fields of `parent`.
    pub(super) fn object(&mut self, json: &mut Jiter, parent: FieldId) -> Parsed {
        self.deeper()?;
        let mut previous = None;
        let mut next = json.next_object_bytes()?;
        while let Some(key) = next {
            let id = self.tree.child(parent, previous, key);
            let peek = json.peek()?;
            let field = &self.tree.fields[id];
            // Most values are plain texts of known columns.
            if peek == Peek::String && field.is_known && !field.is_entered {
                if let Some(slot) = field.slot {
                    self.add_cell(slot, json.known_str()?.as_bytes());
                } else {
                    json.known_bytes()?;
                }
            } else if field.route == Route::Off {
                self.value(json, peek, id, 0)?;
            } else {
                self.towards_turns(json, peek, id)?;
            }
            previous = Some(id);
            next = json.next_key_bytes()?;
        }
        self.depth -= 1;
        Ok(())
    }

    /// `lists` counts the arrays of this field that the value is inside.
    fn value(&mut self, json: &mut Jiter, peek: Peek, id: FieldId, lists: usize) -> Parsed {
        let field = &self.tree.fields[id];
        let (slot, is_entered, start) = (field.slot, field.is_entered, json.current_index());
        if peek == Peek::Array && (is_entered || slot.is_some()) {
            return self.list(json, id, lists);
        }
        let holds_fields = peek == Peek::Array || (peek == Peek::Object && !field.is_map && slot.is_none());
        if !holds_fields {
            self.report(id, start);
        }
        if peek == Peek::String && (is_entered || slot.is_some()) {
            return self.text(json.known_str()?.as_bytes(), id);
        } else if peek == Peek::Object && is_entered {
            self.object(json, id)?;
        } else {
            json.known_skip(peek)?;
        }
        if let Some(slot) = slot {
            // Numbers stay as written, so that ids keep every digit.
            let written = if peek == Peek::Null || peek == Peek::NaN { &[] } else { json.slice_to_current(start) };
            if peek.is_num() {
                self.note_number(slot, written.contains(&b'.'));
            }
            self.add_cell(slot, written);
        }
        Ok(())
    }

    fn text(&mut self, text: &[u8], id: FieldId) -> Parsed {
        if let Some(slot) = self.tree.fields[id].slot {
            self.add_cell(slot, text);
        }
        if self.tree.fields[id].is_entered {
            let (depth, cells) = (self.depth, self.cells.len());
            if let Err(invalid) = self.embedded(id, text) {
                // While columns are only being listed, it is just a text.
                if !self.plan.is_discovery {
                    return Err(invalid);
                }
                self.depth = depth;
                self.cells.truncate(cells);
            }
        }
        Ok(())
    }

    /// Reads the fields of `id` from a text, if that holds an object or an array of them.
    fn embedded(&mut self, id: FieldId, text: &[u8]) -> Parsed {
        match text {
            _ if !Json::recognises(text) => Ok(()),
            [b'{', ..] => self.object(&mut parser(text), id),
            _ => self.list(&mut parser(text), id, 0),
        }
    }

    /// Reads an array as one cell for the field, or as one for each field of the objects in it.
    fn list(&mut self, json: &mut Jiter, id: FieldId, lists: usize) -> Parsed {
        self.deeper()?;
        let first = self.cells.len();
        let mut next = json.next_array()?;
        if next.is_none() {
            self.report(id, json.current_index());
        }
        while let Some(peek) = next {
            self.value(json, peek, id, lists + 1)?;
            next = json.array_step()?;
        }
        let separators = list_separators(self.tree.fields[id].is_offers);
        self.join_cells(first, separators[lists.min(separators.len() - 1)]);
        self.depth -= 1;
        Ok(())
    }

    /// Replaces the cells from `first` on with one for each slot.
    fn join_cells(&mut self, first: usize, separator: &str) {
        if self.cells.len() < first + 2 {
            return;
        }
        let mut items = self.cells.split_off(first);
        items.retain(|item| item.text.start < item.text.end);
        items.sort_by_key(|item| item.slot);
        for same_slot in items.chunk_by(|a, b| a.slot == b.slot) {
            let text = self.rows.store_joined(same_slot.iter().map(|item| item.text), separator);
            self.cells.push(Cell { slot: same_slot[0].slot, text });
        }
    }

    /// Reports a field that holds values, if it is not a column yet.
    #[inline]
    pub(super) fn report(&mut self, id: FieldId, offset: usize) {
        let field = &mut self.tree.fields[id];
        if !field.is_known {
            field.is_known = true;
            let sighting = Sighting { line: self.line, document: self.document, level: field.level, offset };
            self.discoveries.add(&field.name, &field.family, field.slot.is_some(), sighting);
        }
    }

    #[inline]
    pub(super) fn note_number(&mut self, slot: usize, has_point: bool) {
        if has_point && !self.has_fraction[slot] {
            self.has_fraction[slot] = true;
            self.discoveries.add_fraction(&self.plan.keys[slot]);
        }
    }
}
