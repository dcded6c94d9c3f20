//! Finds where the rows of nested data are, in JSON or in Arrow's structs and lists.
//!
//! An [`Outline`] is drawn from [`Sample`]s of the first documents, and chooses a [`Nesting`].

mod choice;
mod outline;
mod sample;

pub(crate) use outline::Outline;
pub(crate) use sample::Sample;

use crate::name_key;

/// What a document that is itself an array is taken to be the field of.
pub(crate) const BARE_TURNS: &str = "turns";

/// How a file stands among those of its log.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Siblings<'a> {
    /// What to call sessions that are named after the file.
    pub stem: &'a str,
    pub is_one_of_several: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Nesting {
    /// The dotted path to the turns, or `None` if each document is a row.
    pub turns: Option<String>,
    /// The paths that could hold the turns, likeliest first.
    pub candidates: Vec<String>,
    /// The column to fill with a name for each session, where no field has one.
    pub session_column: Option<String>,
    has_outer_id: bool,
}

impl Nesting {
    pub fn is_turns(&self, path: &str) -> bool {
        self.turns.as_deref() == Some(path)
    }

    /// The column of a turn's field. Its `id` must not hide its session's.
    pub fn name_in_turn(&self, field: &str) -> String {
        match &self.turns {
            Some(turns) if field == "id" && self.has_outer_id => format!("{turns}.id"),
            _ => field.into(),
        }
    }

    /// A column's key, given the key of a name that a user wrote, which may start with the path to the turns.
    pub fn local_key<'k>(&self, key: &'k str) -> &'k str {
        self.turns.as_ref().and_then(|turns| below(key, &name_key(turns))).unwrap_or(key)
    }

    /// For `check` and the report, to follow the name of the format.
    pub fn describe(&self) -> String {
        self.turns.as_ref().map(|path| format!(", a row for each of `{path}`")).unwrap_or_default()
    }
}

/// The rest of a dotted `path` that starts with `outer`.
pub(crate) fn below<'p>(path: &'p str, outer: &str) -> Option<&'p str> {
    path.strip_prefix(outer)?.strip_prefix('.')
}

pub(crate) fn dotted(outer: &str, key: &str) -> String {
    if outer.is_empty() { key.into() } else { format!("{outer}.{key}") }
}
