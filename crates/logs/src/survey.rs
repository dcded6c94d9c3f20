//! What is decided once for a whole log, however it is split over files, threads or machines.

use critlab_tables::time::{TimeEvidence, TimeScale};

use crate::LogOptions;
use crate::rows::UserEvidence;

/// What the rows say of those decisions. Surveys of a log's parts merge into that of the whole.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct LogEvidence {
    /// The cycles numbered 0, and 1.
    pub(crate) cycles_0: u64,
    pub(crate) cycles_1: u64,
    pub(crate) times: TimeEvidence,
    /// How often a row is later, and earlier, than the one above it.
    pub(crate) rises: u64,
    pub(crate) falls: u64,
    pub(crate) users: UserEvidence,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Decisions {
    pub first_cycle: u32,
    pub scale: TimeScale,
    pub is_newest_first: bool,
}

impl LogEvidence {
    pub fn merge(&mut self, other: Self) {
        self.cycles_0 += other.cycles_0;
        self.cycles_1 += other.cycles_1;
        self.times.merge(&other.times);
        self.rises += other.rises;
        self.falls += other.falls;
        self.users.merge(other.users);
    }

    pub(crate) fn decide(&self, options: &LogOptions) -> Decisions {
        Decisions {
            first_cycle: u32::from(self.cycles_0 * 2 <= self.cycles_1),
            scale: TimeScale::new(&self.times, options.dates, options.time_unit),
            is_newest_first: self.falls > 2 * self.rises + 1,
        }
    }
}
