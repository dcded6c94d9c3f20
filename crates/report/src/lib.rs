//! Results as people read them. This crate computes no statistics.
//!
//! Each command's results become a [`Document`] of text, [`Table`]s and [`Chart`]s, and a shorter [`Summary`]
//! for the terminal. One table model stands behind the terminal, Markdown, LaTeX, CSV and HTML.
//!
//! ```
//! use critlab_analysis::words::Style;
//! use critlab_report::{Cell, Table};
//!
//! let mut table = Table::new("lengths", "Mean length", &["Strategy", "Cycles"]);
//! table.row([Cell::text("a|b"), Cell::estimate(Some(6.5), Some([6.0, 7.0]), Style::Decimals(1))]);
//! assert!(table.markdown().contains(r"| a\|b | 6.5 \[6.0, 7.0\] |"));
//! assert_eq!(table.csv(), "strategy,cycles,cycles_low,cycles_high\na|b,6.5,6,7\n");
//! ```

pub mod analysis;
mod chart;
pub mod check;
mod document;
mod figures;
mod html;
pub mod listing;
mod markup;
mod methods;
pub mod power;
mod provenance;
pub mod replay;
mod simulation;
mod summary;
mod table;
pub mod trace;

pub use chart::{Chart, ChartFormat, RenderError};
pub use document::{Block, Document, Section};
pub use figures::{Colour, Figures, parse_colour};
use markup::TableFormat;
pub use markup::{DataColumn, Values, printable};
pub use provenance::{InputFile, Provenance, without_folders};
pub use summary::Summary;
pub use table::{Cell, Table};
