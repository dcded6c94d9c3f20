//! One shard's rows, unpacked and sorted into sessions.

use std::ops::Range;
use std::sync::Mutex;

use critlab_tables::Result;
use rayon::prelude::*;

use super::keys::KeyTable;
use super::{Key, PackedShard, RowColumns};

const NO_RUN: u32 = u32::MAX;

/// Neighbouring rows of one session, and the run of that session before them.
struct Run {
    rows: Range<u32>,
    earlier: u32,
}

#[derive(Default)]
pub(crate) struct ShardRows {
    pub columns: RowColumns,
    keys: KeyTable,
    runs: Vec<Run>,
    /// For each session.
    last_runs: Vec<u32>,
}

impl ShardRows {
    /// Replaces what it held.
    pub fn unpack(&mut self, packed: &PackedShard) {
        let Self { columns, keys, runs, last_runs } = self;
        columns.clear();
        keys.clear();
        runs.clear();
        last_runs.clear();
        packed.unpack(columns, |key, rows| {
            let session = keys.number_of(key) as usize;
            if session == last_runs.len() {
                last_runs.push(NO_RUN);
            }
            let earlier = std::mem::replace(&mut last_runs[session], runs.len() as u32);
            runs.push(Run { rows, earlier });
        });
    }

    /// The sessions' numbers, which follow no order.
    pub fn sessions(&self) -> Range<u32> {
        0..self.keys.len() as u32
    }

    #[inline]
    pub fn key(&self, session: u32) -> Key<'_> {
        self.keys.get(session)
    }

    /// A session's rows, in runs that follow no order. Within a run they are in the order of the input.
    #[inline]
    pub fn runs(&self, session: u32) -> impl Iterator<Item = Range<u32>> {
        let run = |position: u32| self.runs.get(position as usize);
        std::iter::successors(run(self.last_runs[session as usize]), move |later| run(later.earlier))
            .map(|run| run.rows.clone())
    }
}

/// Maps shards, or anything else, on all threads. Each thread has one `Scratch` for all its turns, since fresh memory
/// for each shard would cost as much as the work.
pub(crate) fn each_shard<Shard: Send, Scratch: Default, Out: Send>(
    shards: Vec<Shard>,
    work: impl Fn(&mut Scratch, Shard) -> Result<Out> + Sync,
) -> Result<Vec<Out>> {
    let queue = Mutex::new(shards.into_iter().enumerate());
    let next = || queue.lock().unwrap().next();
    let take_turns = |_| {
        let mut scratch = Scratch::default();
        std::iter::from_fn(next).map(|(number, shard)| (number, work(&mut scratch, shard))).collect::<Vec<_>>()
    };
    let threads = (0..rayon::current_num_threads()).into_par_iter().with_max_len(1);
    let mut done: Vec<(usize, Result<Out>)> = threads.flat_map_iter(take_turns).collect();
    done.sort_by_key(|(number, _)| *number);
    done.into_iter().map(|(_, out)| out).collect()
}
