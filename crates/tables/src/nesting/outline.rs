//! Which fields and collections the first documents have.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::sample::looks_like_id;
use super::{BARE_TURNS, Sample, below, dotted};
use crate::{MAX_NESTED_KEYS, ReadOptions, name_key};

/// The documents themselves, or the records of a collection inside them.
#[derive(Debug, Default)]
pub(super) struct Level {
    /// The [keys](name_key) of the records' dotted fields.
    pub fields: HashSet<String>,
    /// The collection is an object keyed by id, not an array.
    pub is_keyed: bool,
}

/// The keys of all the objects at one path.
#[derive(Debug, Default)]
struct KeyCounts {
    objects: usize,
    keys: usize,
    distinct: HashSet<String>,
}

#[derive(Debug, Default)]
pub(crate) struct Outline {
    /// By path. The empty path is the documents'.
    pub(super) levels: BTreeMap<String, Level>,
    key_counts: HashMap<String, KeyCounts>,
    /// The user's word on where the turns are.
    named_turns: String,
    /// The file holds one document.
    pub(super) is_alone: bool,
    /// The first documents are known each to have a session of their own, or none.
    pub(super) has_distinct_sessions: bool,
    is_schema: bool,
}

impl Outline {
    pub fn of_documents(documents: &[Sample], is_alone: bool, options: &ReadOptions) -> Self {
        let mut sessions = HashSet::new();
        let mut has_distinct_sessions = true;
        for (key, value) in documents.iter().flat_map(Sample::fields) {
            if let Sample::Scalar(id) = value
                && options.header_names.first() == Some(&name_key(key))
            {
                has_distinct_sessions &= sessions.insert(id);
            }
        }
        let named_turns = options.turns.clone().unwrap_or_default();
        let mut outline = Self { named_turns, is_alone, has_distinct_sessions, ..Self::default() };
        for document in documents {
            outline.add_record(document, "");
        }
        outline
    }

    pub fn of_schema(schema: &Sample) -> Self {
        let mut outline = Self { is_schema: true, ..Self::default() };
        outline.add_record(schema, "");
        outline
    }

    fn add_record(&mut self, record: &Sample, level: &str) {
        if record.is_array_of_objects() {
            self.add_field(record, level, BARE_TURNS);
        }
        for (key, value) in record.fields() {
            self.add_field(value, level, key);
        }
    }

    /// `name` is the field's dotted name within its record.
    fn add_field(&mut self, value: &Sample, level: &str, name: &str) {
        let path = dotted(level, name);
        match value {
            Sample::Object(fields) => {
                let counts = self.key_counts.entry(path.clone()).or_default();
                counts.objects += 1;
                counts.keys += fields.len();
                counts.distinct.extend(value.keys().map(String::from));
                if self.is_keyed_collection(value, &path) {
                    self.levels.entry(path.clone()).or_default().is_keyed = true;
                    for (_, record) in fields {
                        self.add_record(record, &path);
                    }
                } else {
                    for (key, inner) in fields {
                        self.add_field(inner, level, &dotted(name, key));
                    }
                }
                return;
            }
            Sample::Array(records) if value.is_array_of_objects() => {
                self.levels.entry(path.clone()).or_default();
                for record in records {
                    self.add_record(record, &path);
                }
            }
            _ => {}
        }
        self.levels.entry(level.into()).or_default().fields.insert(name_key(name));
    }

    fn is_keyed_collection(&self, object: &Sample, path: &str) -> bool {
        let named_next = below(&self.named_turns, path).and_then(|rest| rest.split('.').next());
        let is_named_through_a_key = object.keys().any(|key| Some(key) == named_next);
        !self.is_schema && !is_named_through_a_key && (self.named_turns == path || object.is_keyed())
    }

    /// The paths of the collections that are keyed by id.
    pub fn keyed_paths(&self) -> HashSet<String> {
        self.levels.iter().filter(|(_, level)| level.is_keyed).map(|(path, _)| path.clone()).collect()
    }

    /// The paths of the objects whose keys are data, such as `{"item17": 3}`. Each is one column, not one for each key.
    pub fn map_paths(&self) -> HashSet<String> {
        let is_map = |KeyCounts { objects, keys, distinct }: &KeyCounts| {
            let keys_are_rare = distinct.len() > 16 && distinct.len() * objects > 4 * keys;
            let keys_are_ids = 2 * distinct.iter().filter(|key| looks_like_id(key)).count() > distinct.len();
            distinct.len() > MAX_NESTED_KEYS || (keys_are_rare && keys_are_ids)
        };
        self.key_counts.iter().filter(|(_, counts)| is_map(counts)).map(|(path, _)| path.clone()).collect()
    }

    /// Whether pandas wrote it with an object for each column: `{"session": {"0": "a", "1": "a"}, ...}`.
    pub fn is_by_column(&self) -> bool {
        let is_numbered = |name: &String| name.rsplit_once('.').is_some_and(|(_, last)| last.parse::<u64>().is_ok());
        let fields = self.levels.get("").map(|level| &level.fields);
        self.is_alone && fields.is_some_and(|fields| fields.len() > 3 && fields.iter().all(is_numbered))
    }
}
