//! Shares the sessions of one strategy among threads.

use critlab_recommender_core::{Recommender, Session};
use critlab_tables::Problem;
use rayon::prelude::*;

use crate::Result;

/// The sessions that are played between two writes to a log, and so the most that are held at once.
pub(crate) const BATCH: usize = 4096;

/// Calls `job` on runs of `items`, each with a session to reuse, and gives the answers in order. How the items are
/// cut into runs depends on the threads, so what is made of the answers must not.
pub(crate) fn in_runs<T: Sync, A: Send>(
    recommender: &Recommender,
    items: &[T],
    job: impl Fn(&mut Session, &[T]) -> Result<A> + Sync,
) -> Result<Vec<A>> {
    let run_all = |length: usize| {
        items.par_chunks(length).with_max_len(1).map(|run| job(&mut recommender.session(0), run)).collect()
    };
    match recommender.strategy().calls_at_once() {
        // Short enough to share the work evenly, and long enough to reuse a session's buffers.
        None => run_all((items.len() / (16 * rayon::current_num_threads())).clamp(1, 256)),
        // These threads mostly wait, and runs of one let a failure stop the others soon.
        Some(calls) => {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(calls).build().map_err(Problem::new)?;
            pool.install(|| run_all(1))
        }
    }
}
