//! Folds the rows of several tables on all threads. Threads take turns to cut off the next piece, and
//! parse their pieces apart.

mod job;
mod queue;

use std::collections::HashSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;

use crate::table::{Body, stem};
use crate::{Batch, Error, ReadOptions, Result, Source, Table, Watch, name_key};
use job::{Job, Worker, select};
use queue::Queue;

/// A column to read, by name.
#[derive(Clone, Debug, PartialEq)]
pub struct Want {
    name: Option<String>,
    as_time: bool,
}

impl Want {
    /// Stands for a column that is not read, so that the others keep their positions.
    pub const NOTHING: Self = Self { name: None, as_time: false };

    pub fn text(name: &str) -> Self {
        Self { name: Some(name.into()), as_time: false }
    }

    /// Gives [`Column::instants`](crate::Column::instants) where the file stores timestamps.
    pub fn time(name: &str) -> Self {
        Self { name: Some(name.into()), as_time: true }
    }
}

pub struct Tables(Vec<Table>);

/// The binary formats' libraries can panic on a damaged file.
fn guarded<T>(read: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(read)).unwrap_or_else(|_| Err(Error::unreadable("the file is damaged")))
}

impl Tables {
    pub fn open(sources: &[Source], options: &ReadOptions) -> Result<Self> {
        let stems: HashSet<&str> = sources.iter().map(|source| stem(&source.name)).collect();
        let open = |source: &Source| {
            let name = if stems.len() == sources.len() { stem(&source.name) } else { &source.name };
            let opened = guarded(|| Table::open(source, options, (sources.len() > 1).then_some(name)));
            opened.map_err(|error| error.in_file(&source.name))
        };
        let opened: Vec<Result<Table>> = sources.par_iter().map(open).collect();
        opened.into_iter().collect::<Result<_>>().map(Self)
    }

    pub fn each(&self) -> &[Table] {
        &self.0
    }

    /// The names of all columns, each once, without those that a data frame's index leaves.
    pub fn columns(&self) -> Vec<&str> {
        let is_index = |key: &str| key.is_empty() || key.starts_with("unnamed: ") || key.starts_with("__index_level_");
        let mut seen = HashSet::new();
        let all = self.0.iter().flat_map(|table| table.columns()).map(String::as_str);
        all.filter(|name| !is_index(&name_key(name)) && seen.insert(name_key(name))).collect()
    }

    /// Makes columns of the JSON keys that the latest scan met for the first time.
    pub fn adopt_late_columns(&mut self) -> Result<()> {
        self.0.iter_mut().try_for_each(Table::adopt_late_columns)
    }

    /// Reads JSON files through, so that every key is a column.
    pub fn find_all_columns(&mut self, watch: &Watch) -> Result<()> {
        if self.0.iter().any(|table| matches!(table.body, Body::Json(_))) {
            self.scan(&[], watch, || (), |(), _| Ok(()))?;
        }
        self.adopt_late_columns()
    }

    /// Passes every row to `fold`, in batches and in no set order, and returns each thread's state.
    pub fn scan<S: Send>(
        &self,
        wants: &[Want],
        watch: &Watch,
        start: impl Fn() -> S + Sync,
        fold: impl Fn(&mut S, &Batch) -> Result<()> + Sync,
    ) -> Result<Vec<S>> {
        let selections = self.0.iter().map(|table| select(table, wants)).collect::<Result<Vec<_>>>()?;
        let queue = Mutex::new(Queue::new(&self.0));
        watch.begin("Reading rows", self.0.iter().map(|table| table.rows.swap(0, Relaxed)).sum());
        self.0.iter().for_each(|table| table.repeated_headers.store(0, Relaxed));
        let work = |_| {
            let (mut state, mut worker) = (start(), Worker::default());
            loop {
                let Some((index, number, piece)) = queue.lock().unwrap().next(&mut worker.rows.bytes) else {
                    return state;
                };
                let table = &self.0[index];
                let mut emit = |batch: &Batch| {
                    table.rows.fetch_add(batch.len as u64, Relaxed);
                    watch.advance(batch.len as u64)?;
                    if batch.len > 0 { fold(&mut state, batch) } else { Ok(()) }
                };
                let mut job =
                    Job { table, index, piece: number, wants, selection: &selections[index], emit: &mut emit };
                if let Err(error) = job.read(piece, &mut worker) {
                    queue.lock().unwrap().fail(number, error.in_file(table.name()));
                }
            }
        };
        let states = (0..rayon::current_num_threads()).into_par_iter().with_max_len(1).map(work).collect();
        queue.into_inner().unwrap().failure.map_or(Ok(states), |(_, error)| Err(error))
    }
}
