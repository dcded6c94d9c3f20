//! Every file format that critlab reads or writes.
//!
//! - [`Source`] is a file, a stream or Arrow data; [`Tables::open`] finds each one's format and columns.
//! - [`Tables::scan`] folds the rows on all threads, a [`Batch`] of text columns at a time, and
//!   [`Tables::hold`] keeps them in memory.
//! - [`time`] and [`number`] read cells as people spell them, and [`catalogue`] builds a catalogue.
//! - [`TableWriter`] writes tables, a [`Frame`] of rows at a time.
//!
//! ```
//! use critlab_tables::{ReadOptions, Source, Tables, Want, Watch};
//!
//! let source = Source::bytes("log.csv", "My trial\nSession;Action\n007;unit\n007;accept\n");
//! let options = ReadOptions { header_names: vec!["session".into()], ..ReadOptions::default() };
//! let tables = Tables::open(&[source], &options)?;
//! let held = tables.hold(&[Want::text("session")], &Watch::default(), |_| Ok(None))?;
//! assert_eq!((held.len(), held.cell(0, 1)), (2, "007"));
//! # Ok::<(), critlab_tables::Error>(())
//! ```

mod batch;
pub mod catalogue;
mod cells;
mod chunks;
mod columnar;
mod database;
mod delimited;
mod entree;
mod error;
mod folders;
mod header;
mod held;
mod json;
pub mod number;
mod rows;
mod scan;
mod short;
mod source;
mod spelling;
mod table;
mod texts;
pub mod time;
mod views;
mod watch;
mod workbook;
mod write;

pub use batch::{Batch, Column, Memo};
pub use error::{Error, Problem, Result, quoted_list};
pub use folders::{MANIFEST, expand_folders};
pub use held::{Held, Place};
pub use scan::{Tables, Want};
pub use source::Source;
pub use spelling::{is_total, name_key, same_name, usual_spellings};
pub use table::{ReadOptions, Reading, Table};
pub use texts::{Texts, same_bytes};
pub use watch::{Progress, Watch};
pub use write::{Frame, OutputFormat, TableWriter, spreadsheet_safe, without_guards};

/// The most bytes in one row of text.
pub const MAX_ROW_BYTES: usize = 1 << 20;
