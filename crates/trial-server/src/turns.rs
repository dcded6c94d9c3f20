//! Each participant's requests take turns, so that a reload or a second click waits for a slow recommender
//! instead of calling it again. Nobody waits for anyone else.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use tokio::sync::{Mutex as Queue, OwnedMutexGuard};

/// The queue for each token that has a request under way.
#[derive(Default)]
pub(crate) struct Turns(Mutex<HashMap<String, Weak<Queue<()>>>>);

impl Turns {
    /// The turn lasts until the guard is dropped.
    pub async fn wait(&self, token: &str) -> OwnedMutexGuard<()> {
        self.queue(token).lock_owned().await
    }

    fn queue(&self, token: &str) -> Arc<Queue<()>> {
        let mut queues = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(queue) = queues.get(token).and_then(Weak::upgrade) {
            return queue;
        }
        if queues.len() == queues.capacity() {
            queues.retain(|_, queue| queue.strong_count() > 0);
        }
        let queue = Arc::default();
        queues.insert(token.into(), Arc::downgrade(&queue));
        queue
    }
}
