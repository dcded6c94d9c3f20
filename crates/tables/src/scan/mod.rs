//! Folds the rows of several tables on all threads. Threads take turns to cut off the next piece, and
//! parse their pieces apart.

mod assemble;
mod queue;
mod reader;
mod selection;

use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;

use crate::json::Json;
use crate::{Batch, Error, Result, Table, Tables, Watch};
use queue::Queue;
use reader::{Buffers, TableReader};
pub use selection::ColumnRequest;
use selection::Selection;

impl Tables {
    /// Passes every row to `fold`, in batches and in no set order, and returns each thread's state.
    pub fn scan<S: Send>(
        &self,
        requests: &[ColumnRequest],
        watch: &Watch,
        start: impl Fn() -> S + Sync,
        fold: impl Fn(&mut S, &Batch) -> Result<()> + Sync,
    ) -> Result<Vec<S>> {
        let tables = self.each();
        let selections = tables.iter().map(|table| Selection::new(table, requests)).collect::<Result<Vec<_>>>()?;
        watch.begin("Reading rows", tables.iter().map(|table| table.counts.rows.load(Relaxed)).sum());
        for table in tables {
            table.counts.reset();
        }
        let queue = Mutex::new(Queue::new(tables, self.is_sample));
        let work = |_| {
            let mut state = start();
            read_pieces(&queue, &selections, &mut |batch| {
                tables[batch.table].counts.rows.fetch_add(batch.len as u64, Relaxed);
                watch.advance(batch.len as u64)?;
                if batch.len > 0 { fold(&mut state, batch) } else { Ok(()) }
            });
            state
        };
        let states = (0..rayon::current_num_threads()).into_par_iter().with_max_len(1).map(work).collect();
        queue.into_inner().unwrap().finish().map(|()| states)
    }
}

/// One thread's share of a scan. It goes on until the queue is empty or has failed.
fn read_pieces(queue: &Mutex<Queue>, selections: &[Selection], emit: &mut dyn FnMut(&Batch) -> Result<()>) {
    let mut buffers = Buffers::default();
    let mut current: Option<TableReader> = None;
    loop {
        let Some(task) = queue.lock().unwrap().next(&mut buffers.rows.bytes) else { return };
        let selection = &selections[task.table];
        let reader = match &mut current {
            Some(reader) if reader.index == task.table => reader,
            other => other.insert(TableReader::new(task.table, selection)),
        };
        if let Err(error) = reader.read(task.piece, task.number, &mut buffers, emit) {
            queue.lock().unwrap().fail(task.number, error.in_file(selection.table.name()));
        }
    }
}

/// Those of a table's `json_columns` that have JSON in its first batch, each with its first such cell.
/// Their keys are discovered.
pub(crate) fn probe_json_columns(table: &Table) -> Vec<(usize, Vec<u8>)> {
    let selection = Selection::of_json_columns(table);
    let queue = Mutex::new(Queue::new(std::slice::from_ref(table), true));
    let mut found = Vec::new();
    read_pieces(&queue, &[selection], &mut |batch| {
        for (&position, column) in table.json_columns.iter().zip(&batch.columns) {
            // The shortest are `{}` and `[]`, which show nothing.
            let mut cells = (0..batch.len).map(|row| column.cell(row)).filter(|cell| cell.len() > 2);
            if let Some(cell) = cells.find(|cell| Json::recognises(cell)) {
                found.push((position, cell.to_vec()));
            }
        }
        // One batch is enough. If the file cannot be read, the real scan will say so.
        Err(Error::Cancelled)
    });
    table.counts.reset();
    found
}
