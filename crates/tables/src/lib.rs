//! Every file format that critlab reads or writes.
//!
//! - [`Source`] is a file, a stream or Arrow data; [`Tables::open`] finds each one's format and columns.
//! - [`Tables::scan`] folds the rows on all threads, a [`Batch`] of text columns at a time, and
//!   [`Tables::load`] keeps them in memory.
//! - [`time`] and [`number`] read cells as people spell them, and [`catalogue`] builds a catalogue.
//! - [`TableWriter`] writes tables, a [`Frame`] of rows at a time.
//!
//! ```
//! use critlab_tables::{ColumnRequest, ReadOptions, Source, Tables, Watch};
//!
//! let source = Source::bytes("log.csv", "My trial\nSession;Action\n007;unit\n007;accept\n");
//! let options = ReadOptions { header_names: vec!["session".into()], ..ReadOptions::default() };
//! let tables = Tables::open(&[source], &options)?;
//! let rows = tables.load(&[ColumnRequest::text("session")], &Watch::default(), |_| Ok(None))?;
//! assert_eq!((rows.len(), rows.cell(0, 1)), (2, "007"));
//! # Ok::<(), critlab_tables::Error>(())
//! ```

mod arrow;
mod batch;
mod body;
pub mod catalogue;
mod chunks;
mod column;
pub mod database;
mod decimal_mark;
mod delimited;
mod encoding;
mod entree;
mod error;
mod folders;
mod header;
mod ids;
mod json;
mod loaded;
mod missing;
mod nesting;
pub mod number;
mod options;
mod reading;
mod rows;
mod scan;
mod short;
mod source;
mod span;
mod spelling;
mod table;
mod tables;
mod texts;
pub mod time;
mod turns_in_cells;
mod typed;
mod watch;
mod workbook;
mod write;

pub use batch::{Batch, BatchPosition};
pub use column::{Column, Memo};
pub use error::{Error, Problem, Result, quoted_list};
pub use folders::{MANIFEST, expand_folders};
pub use header::DeclaredType;
pub use ids::{Rounding, plain_id};
pub use loaded::{LoadedRows, Place};
pub use missing::Missing;
pub use options::ReadOptions;
pub use reading::Reading;
pub use scan::ColumnRequest;
pub use source::Source;
pub use spelling::{is_total, name_key, same_name, usual_spellings};
pub use table::Table;
pub use tables::Tables;
pub use texts::{Texts, same_bytes};
pub use typed::TimeKind;
pub use watch::{Progress, Watch};
pub use write::{Frame, OutputFormat, TableWriter, spreadsheet_safe, without_guards};

/// The most bytes in one row of text.
pub const MAX_ROW_BYTES: usize = 1 << 20;
const MAX_COLUMNS: usize = 4096;
/// A field with more names than this under it is a map, and is one column.
const MAX_NESTED_KEYS: usize = 256;
/// How deep JSON may nest in the parts that are read.
const MAX_DEPTH: usize = 32;
