//! The state in which JSON becomes rows. `turns` walks documents, `values` makes cells, and `flat` is a fast path.

use jiter::JiterError;

use super::discoveries::{Discoveries, Sighting};
use super::fields::{FieldId, FieldTree, ROOT};
use super::flat::Template;
use super::{FieldPlan, Shape, bad_cell};
use crate::MAX_DEPTH;
use crate::rows::RowBuffer;
use crate::span::Span;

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
