use std::collections::HashSet;
use std::sync::LazyLock;

use super::documents::Document;
use crate::nesting::{Nesting, Outline, Siblings};
use crate::{ReadOptions, Result};

/// The column that holds the id under which a document is kept.
pub(super) const KEY_COLUMN: &str = "key";

/// How a file's documents become rows. The default is one row each.
#[derive(Debug, Default)]
pub(crate) struct Shape {
    pub nesting: Nesting,
    /// The paths of the collections that are objects keyed by id.
    pub(super) keyed: HashSet<String>,
    /// The paths of the objects that are one column each.
    pub(super) maps: HashSet<String>,
    pub(super) has_keyed_documents: bool,
    pub(super) wants_placeholders: bool,
    /// The key of the column whose lists are offers.
    pub(super) offered: String,
    stem: String,
    is_alone: bool,
    is_one_of_several: bool,
}

impl Shape {
    pub(super) fn new(
        outline: &Outline,
        first: &[Document],
        is_alone: bool,
        options: &ReadOptions,
        siblings: Siblings,
    ) -> Result<Self> {
        let nesting = outline.choose_turns(options, siblings)?;
        Ok(Self {
            keyed: outline.keyed_paths(),
            maps: outline.map_paths(),
            has_keyed_documents: first.iter().any(|document| document.key.is_some()),
            wants_placeholders: options.placeholders,
            offered: nesting.local_key(options.offered_name.as_deref().unwrap_or_default()).into(),
            stem: siblings.stem.into(),
            is_alone,
            is_one_of_several: siblings.is_one_of_several,
            nesting,
        })
    }

    /// For JSON inside the cells of another format.
    pub fn of_cells() -> &'static Self {
        static ONE_ROW_EACH: LazyLock<Shape> = LazyLock::new(Shape::default);
        &ONE_ROW_EACH
    }

    /// Whether a document of plain values is a whole row as it stands.
    pub(super) fn is_flat(&self) -> bool {
        self.nesting.turns.is_none() && self.filled_columns().next().is_none()
    }

    /// The columns that are not fields of the documents.
    pub(super) fn filled_columns(&self) -> impl Iterator<Item = String> {
        let key = self.has_keyed_documents.then(|| KEY_COLUMN.to_owned());
        self.nesting.session_column.clone().into_iter().chain(key)
    }

    pub(super) fn describe(&self) -> String {
        let sessions = match &self.nesting.session_column {
            None => "",
            Some(_) if self.has_keyed_documents && self.nesting.turns.is_some() => ", sessions named by their keys",
            Some(_) => ", sessions named after the file",
        };
        self.nesting.describe() + sessions
    }

    /// The name of a document's session. Two files may use the same keys, so among several each adds its own name.
    pub(super) fn session_of(&self, document: &Document) -> String {
        match &document.key {
            _ if self.nesting.turns.is_none() => self.stem.clone(),
            Some(key) if self.is_one_of_several => format!("{}:{key}", self.stem),
            Some(key) => key.to_string(),
            None if self.is_alone => self.stem.clone(),
            None => format!("{}:{}", self.stem, document.number),
        }
    }

    /// The name of a session that is held under `key` inside the record named `outer`.
    pub(super) fn inner_session(&self, outer: &str, key: &str, is_id: bool) -> String {
        if is_id && outer == self.stem && !self.is_one_of_several { key.into() } else { format!("{outer}:{key}") }
    }
}
