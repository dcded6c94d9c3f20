//! Carries a thread's work to the shared shards, with one lock for many sessions.

use std::sync::Mutex;

use critlab_tables::Result;

use crate::ingest::store::Shard;
use crate::ingest::{MOST_ROWS, too_long};

/// Rows in a row that share their session and attributes, or one session that a thread has gathered.
#[derive(Clone, Copy)]
pub(super) struct Run {
    pub start: u32,
    pub end: u32,
    pub hash: u32,
}

/// Runs sorted by shard.
pub(super) struct Parcels(pub Vec<Vec<Run>>);

impl Parcels {
    /// Hands each shard its runs. One that another thread holds is left for a second round.
    #[inline(always)]
    pub fn deliver(&mut self, shards: &[Mutex<Shard>], mut add: impl FnMut(&mut Shard, Run) -> usize) -> Result<()> {
        for waits in [false, true] {
            for (runs, lock) in self.0.iter_mut().zip(shards).filter(|(runs, _)| !runs.is_empty()) {
                let Some(mut shard) = (if waits { lock.lock().ok() } else { lock.try_lock().ok() }) else { continue };
                shard.index.warm(runs.iter().map(|run| run.hash));
                for run in runs.drain(..) {
                    let session = add(&mut shard, run);
                    check_length(&shard, session)?;
                }
            }
        }
        Ok(())
    }
}

#[inline(always)]
pub(super) fn check_length(shard: &Shard, session: usize) -> Result<()> {
    match shard.marks[session].rows > MOST_ROWS && !shard.names.id(session).is_empty() {
        true => Err(too_long(shard.names.id(session)).into()),
        false => Ok(()),
    }
}
