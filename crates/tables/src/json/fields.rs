//! What to do with each key, worked out once. Objects mostly repeat the keys of the one before, in the same order,
//! so each field remembers which came next.

use std::collections::HashMap;

use super::{FieldPlan, Shape};
use crate::nesting::{below, dotted};
use crate::{name_key, same_bytes};

/// A field's position in its [`FieldTree`].
pub(super) type FieldId = usize;
pub(super) const ROOT: FieldId = 0;
/// Past this many fields, as when keys are data, the tree starts again.
const MOST_FIELDS: usize = 20_000;

/// How a field stands to the path of the turns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Route {
    #[default]
    Off,
    /// It is on the way to them.
    Above,
    Turns,
}

/// A key of an object, or else a whole record: a document, or an item of a collection on the way to the turns.
#[derive(Debug, Default)]
pub(super) struct Field {
    written: Box<[u8]>,
    /// Dotted from its record, for which it is empty.
    pub name: String,
    /// Dotted from the document.
    pub path: String,
    /// The name of the outermost field above it in its record.
    pub family: String,
    /// How many collections it is inside.
    pub level: usize,
    pub route: Route,
    pub slot: Option<usize>,
    /// The fields inside it must be looked at.
    pub is_entered: bool,
    /// There is no need to report it as a new column.
    pub is_known: bool,
    pub is_map: bool,
    pub is_offers: bool,
    is_in_map: bool,
    children: HashMap<Box<[u8]>, FieldId, foldhash::fast::RandomState>,
    records: Option<FieldId>,
    first_child: FieldId,
    next_sibling: FieldId,
}

pub(super) struct FieldTree<'a> {
    shape: &'a Shape,
    plan: &'a FieldPlan,
    /// The keys of the table's columns.
    columns: &'a [String],
    pub fields: Vec<Field>,
}

impl<'a> FieldTree<'a> {
    pub fn new(shape: &'a Shape, plan: &'a FieldPlan, columns: &'a [String]) -> Self {
        let route = if shape.nesting.turns.is_some() { Route::Above } else { Route::Off };
        Self { shape, plan, columns, fields: vec![Field { route, ..Field::default() }] }
    }

    /// Bounds its memory. No [`FieldId`] may be kept across this.
    pub fn prune(&mut self) {
        if self.fields.len() > MOST_FIELDS {
            *self = Self::new(self.shape, self.plan, self.columns);
        }
    }

    /// The field of `parent` whose key is `written`, escapes and all. `previous` is the field before it.
    #[inline(always)]
    pub fn child(&mut self, parent: FieldId, previous: Option<FieldId>, written: &[u8]) -> FieldId {
        let expected = previous.map_or(self.fields[parent].first_child, |previous| self.fields[previous].next_sibling);
        if expected != ROOT && same_bytes(&self.fields[expected].written, written) {
            return expected;
        }
        self.unexpected_child(parent, previous, written)
    }

    fn unexpected_child(&mut self, parent: FieldId, previous: Option<FieldId>, written: &[u8]) -> FieldId {
        let child = self.fields[parent].children.get(written).copied().unwrap_or_else(|| {
            self.fields.push(self.new_field(&self.fields[parent], written));
            let child = self.fields.len() - 1;
            self.fields[parent].children.insert(written.into(), child);
            child
        });
        match previous {
            Some(previous) => self.fields[previous].next_sibling = child,
            None => self.fields[parent].first_child = child,
        }
        child
    }

    /// What stands for each record of a collection on the way to the turns.
    pub fn records(&mut self, collection: FieldId) -> FieldId {
        if let Some(records) = self.fields[collection].records {
            return records;
        }
        let Field { path, level, route, .. } = &self.fields[collection];
        let route = if *route == Route::Turns { Route::Off } else { Route::Above };
        self.fields.push(Field { path: path.clone(), level: level + 1, route, ..Field::default() });
        self.fields[collection].records = Some(self.fields.len() - 1);
        self.fields.len() - 1
    }

    fn new_field(&self, parent: &Field, written: &[u8]) -> Field {
        let key = unescaped(written);
        let path = dotted(&parent.path, &key);
        let mut name = dotted(&parent.name, &key);
        if parent.level > 0 && parent.route == Route::Off {
            name = self.shape.nesting.name_in_turn(&name);
        }
        let route = match &self.shape.nesting.turns {
            Some(turns) if parent.route == Route::Above && *turns == path => Route::Turns,
            Some(turns) if parent.route == Route::Above && below(turns, &path).is_some() => Route::Above,
            _ => Route::Off,
        };
        let column_key = name_key(&name);
        let slot = self.plan.slot(&column_key);
        let is_map = route == Route::Off && self.shape.maps.contains(&path);
        let is_in_map = parent.is_map || parent.is_in_map;
        let is_explored = self.plan.is_discovery && !is_map && !is_in_map;
        Field {
            written: written.into(),
            family: if parent.family.is_empty() { &parent.name } else { &parent.family }.clone(),
            level: parent.level,
            is_entered: is_explored || route != Route::Off || self.plan.needs_fields_of(&column_key),
            is_known: (is_in_map && slot.is_none()) || self.columns.contains(&column_key),
            is_offers: column_key == self.shape.offered,
            name,
            path,
            route,
            slot,
            is_map,
            is_in_map,
            ..Field::default()
        }
    }
}

fn unescaped(key: &[u8]) -> String {
    let as_written = || String::from_utf8_lossy(key).into_owned();
    if !key.contains(&b'\\') {
        return as_written();
    }
    super::parser(&[b"\"", key, b"\""].concat()).next_str().map_or_else(|_| as_written(), String::from)
}
