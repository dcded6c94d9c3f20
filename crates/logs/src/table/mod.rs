//! The session table: a data frame with a row for each session, and each operation on it in a file of its own.

mod assemble;
mod counts;
mod derived;
mod endings;
mod frame;
mod groups;
mod join;
mod joined_table;
mod order;
mod select;

use critlab_tables::{Result, Texts};
use polars_core::prelude::DataFrame;

pub(crate) use derived::Derived;
pub(crate) use endings::read_ending;
pub(crate) use frame::{Columns, column};
pub use groups::{ALL, BLANK, CROSSED};
pub(crate) use joined_table::JoinedTable;
pub(crate) use select::Fate;

use crate::layout::Layout;
use crate::pseudonyms::Pseudonyms;
use crate::sessions::{AttributeTexts, Part};
use crate::text_list::TextList;
use crate::{IngestReport, LogOptions, SessionSummaries};

/// Its rows are in the order of their users, then of their start. Neither depends on the order of the input, so that
/// sums of floats do not either. Texts are held as numbers in dictionaries beside the frame.
pub struct SessionTable {
    pub ingest: IngestReport,
    pub(crate) frame: DataFrame,
    pub(crate) layout: Layout,
    pub(crate) options: LogOptions,
    /// What is too long for a cell: each session's id, steps and cycles.
    pub(crate) parts: Vec<Part>,
    pub(crate) attributes: Vec<AttributeTexts>,
    /// By number. A session that names no user has a number of its own, and an empty name.
    pub(crate) users: TextList,
    pub(crate) labels: Texts,
    pub(crate) items: Texts,
    /// It was read with a row for each cycle, and not for each session.
    pub(crate) has_cycles: bool,
    /// Some session was accepted, even if it is not kept.
    pub(crate) has_accepts: bool,
}

impl SessionTable {
    pub(crate) fn new(summaries: SessionSummaries, joins: &[JoinedTable], options: &LogOptions) -> Result<Self> {
        let mut table = Self::assemble(summaries, options)?;
        for joined in joins {
            table.join(joined)?;
        }
        if table.has_cycles {
            table.apply_endings()?;
        } else {
            table.apply_counts()?;
        }
        table.derive_attributes()?;
        table.select()?;
        Ok(table)
    }

    /// The position of an attribute that the log or a joined table has.
    pub(crate) fn slot(&self, key: &str) -> Option<usize> {
        self.layout.slot(key).filter(|&slot| self.attributes[slot].is_present)
    }

    pub(crate) fn texts(&self, slot: usize) -> &Texts {
        &self.attributes[slot].texts.0
    }

    /// Each session's id.
    pub(crate) fn ids(&self) -> impl Iterator<Item = &str> {
        let entries = self.frame.codes(column::PART).into_iter().zip(self.frame.codes(column::ENTRY));
        entries.map(|(part, entry)| self.parts[part as usize].ids.get(entry))
    }

    pub(crate) fn user_pseudonyms(&self) -> Pseudonyms {
        Pseudonyms::of_users(self.users.len())
    }

    pub(crate) fn session_pseudonyms(&self) -> Pseudonyms {
        Pseudonyms::of_sessions(self.parts.iter().map(|part| part.ids.len()).sum())
    }
}
