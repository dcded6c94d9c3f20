//! Turns the values of an object into cells with dotted names, and skips those that are not needed.

use jiter::{Jiter, Peek};

use super::fields::{FieldId, Route};
use super::flatten::{Cell, Flattener, Parsed};
use super::{Json, parser};
use crate::typed::list_separators;

impl Flattener<'_> {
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
    pub(super) fn embedded(&mut self, id: FieldId, text: &[u8]) -> Parsed {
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
}
