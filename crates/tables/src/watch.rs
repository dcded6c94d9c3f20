use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use crate::{Error, Result};

/// Lets another thread follow a long job, and stop it.
#[derive(Debug, Default)]
pub struct Watch {
    cancelled: AtomicBool,
    done: AtomicU64,
    stage: Mutex<Stage>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Stage {
    name: &'static str,
    total: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    pub stage: &'static str,
    pub done: u64,
    /// 0 if it is not known.
    pub total: u64,
}

impl Watch {
    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Relaxed)
    }

    pub fn begin(&self, stage: &'static str, total: u64) {
        *self.stage.lock().unwrap() = Stage { name: stage, total };
        self.done.store(0, Relaxed);
    }

    /// Counts work done, and fails once the job is cancelled.
    pub fn advance(&self, by: u64) -> Result<()> {
        if by > 0 {
            self.done.fetch_add(by, Relaxed);
        }
        if self.is_cancelled() { Err(Error::Cancelled) } else { Ok(()) }
    }

    pub fn progress(&self) -> Progress {
        let Stage { name, total } = *self.stage.lock().unwrap();
        Progress { stage: name, done: self.done.load(Relaxed), total }
    }
}
