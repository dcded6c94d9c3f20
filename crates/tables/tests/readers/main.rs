//! The readers, from bytes to cells.

mod arrow;
mod json;
mod properties;
mod text;

use critlab_tables::{ColumnRequest, LoadedRows, ReadOptions, Source, Tables, Watch};
use proptest::test_runner::{Config, RngSeed};

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// As for a log whose columns have the usual names.
fn log_options() -> ReadOptions {
    ReadOptions {
        header_names: vec!["session".into()],
        turn_names: vec!["action".into()],
        session_name: Some("session".into()),
        offered_name: Some("offered".into()),
        placeholders: true,
        ..ReadOptions::default()
    }
}

fn open(source: Source) -> Tables {
    Tables::open(&[source], &log_options()).unwrap()
}

/// `columns` are separated by commas.
fn load(tables: &Tables, columns: &str) -> LoadedRows {
    let requests: Vec<ColumnRequest> = columns.split(',').map(ColumnRequest::text).collect();
    tables.load(&requests, &Watch::default(), |_| Ok(None)).unwrap()
}

/// Each row's cells, joined by commas.
fn rows(tables: &Tables, columns: &str) -> Vec<String> {
    let loaded = load(tables, columns);
    let cells = |row| (0..loaded.texts.len()).map(|column| loaded.cell(column, row)).collect::<Vec<_>>().join(",");
    (0..loaded.len()).map(cells).collect()
}
