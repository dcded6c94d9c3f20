//! Turns a document into rows: one for each turn, which inherits the fields of the records around it.

use jiter::{Jiter, Peek};

use super::documents::{Document, entries};
use super::fields::{FieldId, ROOT, Route};
use super::flatten::{Flattener, Invalid, Parsed};
use super::parser;
use super::shape::KEY_COLUMN;
use crate::Problem;
use crate::nesting::BARE_TURNS;
use crate::rows::RowBuffer;

impl Flattener<'_> {
    /// Replaces `rows` with those of some documents in `text`.
    pub(super) fn read(&mut self, text: &[u8], documents: impl Iterator<Item = Document>, rows: &mut RowBuffer) {
        std::mem::swap(rows, &mut self.rows);
        self.rows.bytes.clear();
        self.rows.reset(self.plan.keys.len());
        let is_flat = self.shape.is_flat();
        for document in documents {
            self.begin(document.line, document.number);
            let first_row = self.rows.len;
            if is_flat {
                if self.flat_object(&text[document.place.start..], document.place.len()).is_some() {
                    self.rows.end_row(document.line);
                    continue;
                }
                self.rows.truncate(first_row);
            }
            if let Err(Invalid(cause)) = self.document(&document, document.of(text)) {
                self.rows.truncate(first_row);
                let problem = Problem::new(format!("this is not a valid JSON object: {cause}"));
                self.rows.flaw(problem.remedy("Complete or remove it; the file may have been cut short."));
                // The cells before the break may still say whose row it is.
                self.end_row(0);
            }
        }
        self.rows.finish();
        std::mem::swap(rows, &mut self.rows);
    }

    fn document(&mut self, document: &Document, text: &[u8]) -> Parsed {
        if let (Some(key), Some(slot)) = (&document.key, self.plan.slot(KEY_COLUMN)) {
            self.add_cell(slot, key.as_bytes());
        }
        if self.shape.nesting.session_column.is_some() {
            self.enter_session(self.shape.session_of(document));
        }
        let mut json = parser(text);
        let first_row = self.rows.len;
        self.record_fields(&mut json, ROOT)?;
        json.finish()?;
        self.end_record(ROOT, 0, first_row);
        Ok(())
    }

    fn enter_session(&mut self, name: String) {
        if let Some(slot) = self.shape.nesting.session_column.as_ref().and_then(|column| self.plan.slot(column)) {
            self.add_cell(slot, name.as_bytes());
        }
        self.session = name;
    }

    #[inline]
    fn record_fields(&mut self, json: &mut Jiter, record: FieldId) -> Parsed {
        if self.tree.fields[record].route == Route::Above && json.peek()? == Peek::Array {
            let turns = self.tree.child(record, None, BARE_TURNS.as_bytes());
            return self.towards_turns(json, Peek::Array, turns);
        }
        self.object(json, record)
    }

    /// A turn becomes a row. A record above the turns gives its cells to the rows that were made inside it.
    #[inline]
    fn end_record(&mut self, record: FieldId, first_cell: usize, first_row: usize) {
        if self.tree.fields[record].route == Route::Off {
            return self.end_row(first_cell);
        }
        if self.rows.len == first_row && self.shape.wants_placeholders {
            self.rows.placeholders.push(first_row);
            self.rows.end_row(self.line);
        }
        for cell in self.cells.drain(first_cell..).rev() {
            self.rows.fill_unset(cell.slot, first_row, cell.text);
        }
    }

    /// Reads a field that holds the turns, or lies on the way to them.
    pub(super) fn towards_turns(&mut self, json: &mut Jiter, peek: Peek, id: FieldId) -> Parsed {
        let field = &self.tree.fields[id];
        match peek {
            Peek::Null => Ok(json.known_null()?),
            // The turns are JSON inside a text.
            Peek::String => {
                let mut embedded = parser(json.known_str()?.as_bytes());
                let Ok(peek) = embedded.peek() else { return Ok(()) };
                self.towards_turns(&mut embedded, peek, id)
            }
            Peek::Object if field.route == Route::Turns || self.shape.keyed.contains(&field.path) => {
                self.keyed_records(json, id)
            }
            Peek::Object => self.object(json, id),
            _ => self.listed_records(json, id),
        }
    }

    fn listed_records(&mut self, json: &mut Jiter, collection: FieldId) -> Parsed {
        let record = self.tree.records(collection);
        let mut next = json.next_array()?;
        let mut position = 0usize;
        while next.is_some() {
            position += 1;
            self.record(json, record, || position.to_string(), false)?;
            next = json.array_step()?;
        }
        Ok(())
    }

    fn keyed_records(&mut self, json: &mut Jiter, collection: FieldId) -> Parsed {
        let record = self.tree.records(collection);
        let mut entries = entries(json)?;
        if self.tree.fields[collection].route == Route::Turns {
            restore_order(&mut entries);
        }
        let text = json.slice_to_current(0);
        for (key, place) in entries {
            self.record(&mut parser(&text[place]), record, || key, true)?;
        }
        Ok(())
    }

    /// `label` gives the record's key if it `is_keyed`, and otherwise its position.
    #[inline]
    fn record(&mut self, json: &mut Jiter, record: FieldId, label: impl FnOnce() -> String, is_keyed: bool) -> Parsed {
        let (first_cell, first_row) = (self.cells.len(), self.rows.len);
        // Each record that holds turns of its own is a session.
        let is_session = self.tree.fields[record].route == Route::Above && self.shape.nesting.session_column.is_some();
        let outer_session = is_session.then(|| std::mem::take(&mut self.session));
        if let Some(outer) = &outer_session {
            self.enter_session(self.shape.inner_session(outer, &label(), is_keyed));
        }
        self.record_fields(json, record)?;
        self.end_record(record, first_cell, first_row);
        if let Some(outer) = outer_session {
            self.session = outer;
        }
        Ok(())
    }
}

/// Some writers sort keys as text (`R2`, `S1`, `S11`, `S3`), and some shuffle them. The numbers in them still say
/// the order of the turns.
fn restore_order<T>(entries: &mut [(String, T)]) {
    let number = |key: &str| key.trim_start_matches(|character: char| !character.is_ascii_digit()).parse::<u64>().ok();
    let Some(mut numbers) = entries.iter().map(|(key, _)| number(key)).collect::<Option<Vec<u64>>>() else { return };
    numbers.sort_unstable();
    let are_distinct = numbers.windows(2).all(|pair| pair[0] < pair[1]);
    let are_consecutive = numbers.windows(2).all(|pair| pair[1] - pair[0] == 1);
    if are_consecutive || (are_distinct && entries.is_sorted_by_key(|(key, _)| key)) {
        entries.sort_by_cached_key(|(key, _)| number(key));
    }
}
