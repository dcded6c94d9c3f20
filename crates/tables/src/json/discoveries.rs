//! What the threads of a scan learn about a file's fields. The outcome does not depend on which thread was first.

use std::collections::{HashMap, HashSet};
use std::sync::Mutex;

use crate::{MAX_COLUMNS, MAX_NESTED_KEYS};

/// Where a key was met. Columns take this order, with a document's own fields before those of its turns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Sighting {
    pub line: u64,
    pub document: u64,
    pub level: usize,
    pub offset: usize,
}

/// The new names under one field of a record, or those of the record's own fields.
struct Family {
    first: Sighting,
    /// It stops growing once it is past its limit.
    names: HashMap<String, Sighting>,
}

#[derive(Default)]
struct Found {
    /// By the name of the field, which is empty for the record itself.
    families: HashMap<String, Family>,
    requested: HashMap<String, Sighting>,
    with_fractions: HashSet<String>,
}

#[derive(Default)]
pub(crate) struct Discoveries(Mutex<Found>);

fn note(names: &mut HashMap<String, Sighting>, name: &str, sighting: Sighting) {
    let first = names.entry(name.into()).or_insert(sighting);
    *first = sighting.min(*first);
}

impl Discoveries {
    /// Notes a name that is not a column. `family` is the outermost field that it lies under, if any.
    pub(super) fn add(&self, name: &str, family: &str, is_requested: bool, sighting: Sighting) {
        let mut found = self.0.lock().unwrap();
        if is_requested {
            return note(&mut found.requested, name, sighting);
        } else if found.families.len() > MAX_COLUMNS + 1 {
            return;
        }
        let limit = if family.is_empty() { MAX_COLUMNS } else { MAX_NESTED_KEYS };
        let family = found.families.entry(family.into()).or_insert(Family { first: sighting, names: HashMap::new() });
        family.first = sighting.min(family.first);
        if family.names.len() <= limit {
            note(&mut family.names, name, sighting);
        }
    }

    /// Notes that a column has a number, not a text, with a decimal point.
    pub(super) fn add_fraction(&self, key: &str) {
        self.0.lock().unwrap().with_fractions.insert(key.into());
    }

    pub fn has_fractions(&self, key: &str) -> bool {
        self.0.lock().unwrap().with_fractions.contains(key)
    }

    /// The new names in order. A field with too many names under it is a map, and is one column itself.
    pub fn take_names(&self) -> Vec<String> {
        let mut found = self.0.lock().unwrap();
        let mut names: Vec<(String, Sighting)> = found.requested.drain().collect();
        for (field, family) in found.families.drain() {
            if field.is_empty() || family.names.len() <= MAX_NESTED_KEYS {
                names.extend(family.names);
            } else {
                names.push((field, family.first));
            }
        }
        names.sort_by(|(a, a_sighting), (b, b_sighting)| (a_sighting, a).cmp(&(b_sighting, b)));
        names.into_iter().map(|(name, _)| name).collect()
    }
}
