use encoding_rs::Encoding;

use crate::{Problem, Result};

/// How to read files. Column names here are [keys](crate::name_key).
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    /// The files are in the Entree session format.
    pub entree: bool,
    pub delimiter: Option<u8>,
    /// A label such as `windows-1250`.
    pub encoding: Option<String>,
    pub sheet: Option<String>,
    /// The dotted path to the collection that holds a document's rows. If it is empty, each document is a row.
    pub turns: Option<String>,
    /// The first row with one of these is the header. The session's column comes first.
    pub header_names: Vec<String>,
    /// A collection whose records have one of these holds the rows.
    pub turn_names: Vec<String>,
    /// The column that is filled from the file's name, or from their keys, if documents lack it.
    pub session_name: Option<String>,
    /// The column whose lists are offers, not the parts of one critique.
    pub offered_name: Option<String>,
    /// A document with no turns gives one row, which is among the [placeholders](crate::Batch::placeholders).
    pub placeholders: bool,
    /// Scans read only the start of each file: about 2 MB of text, or 65,000 rows.
    pub sample: bool,
}

impl ReadOptions {
    pub(crate) fn encoding(&self) -> Result<Option<&'static Encoding>> {
        let Some(label) = &self.encoding else { return Ok(None) };
        let unknown =
            || Problem::new(format!("`{label}` is not an encoding")).remedy("Try utf-8, utf-16le or windows-1252.");
        Ok(Some(Encoding::for_label(label.as_bytes()).ok_or_else(unknown)?))
    }
}
