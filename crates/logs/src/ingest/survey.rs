//! What is decided once for a whole log, however it is split over files, threads or machines.

use critlab_tables::time::{Convention, Evidence};

use super::{Action, LogOptions};

/// What the rows say of those decisions.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Survey {
    /// How often cycles 0 and 1 occur.
    pub(super) first_cycles: [u64; 2],
    pub(super) dates: Evidence,
    /// A bit for each action that occurs.
    pub(super) actions: u16,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Decisions {
    pub first_cycle: u16,
    pub dates: Evidence,
    pub convention: Convention,
    /// Day and month cannot be told apart.
    pub dates_unsettled: bool,
    pub focus: String,
}

impl Survey {
    pub fn merge(self, other: Self) -> Self {
        Self {
            first_cycles: [0, 1].map(|cycle| self.first_cycles[cycle] + other.first_cycles[cycle]),
            dates: self.dates.merge(other.dates),
            actions: self.actions | other.actions,
        }
    }

    pub fn has(&self, action: Action) -> bool {
        self.actions & action.bit() != 0
    }

    pub(super) fn decide(&self, options: &LogOptions) -> Decisions {
        // With no compound critique, what can be studied is critiquing against other feedback.
        let studies_units = !self.has(Action::Compound) && self.has(Action::Unit) && self.has(Action::Other);
        let usual = if options.read.entree || studies_units { Action::Unit } else { Action::Compound };
        Decisions {
            first_cycle: u16::from(self.first_cycles[0] * 2 <= self.first_cycles[1]),
            dates: self.dates,
            convention: self.dates.convention(options.dates),
            dates_unsettled: options.dates.is_none() && self.dates.is_unsettled(),
            focus: options.focus.clone().unwrap_or(usual.word().into()),
        }
    }
}
