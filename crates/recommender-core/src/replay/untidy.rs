//! Counts where a log breaks the engine's rules. None of it stops a replay.

use super::LoggedSession;
use crate::{Failure, Feedback, Session};

/// The ways in which real logs depart from the engine, counted.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Untidy {
    /// Cycles that show an item already shown in the session.
    pub repeated_item: u64,
    /// Critiques that the next item does not satisfy.
    pub broken_critique: u64,
    /// Critiques that no remaining case satisfies.
    pub unsatisfiable_critique: u64,
    /// Cycles whose item is missing or not in the catalogue.
    pub unknown_item: u64,
    /// Critiques that are missing, or that the catalogue cannot take.
    pub unknown_critique: u64,
    /// Sessions with no accepted item or target in the catalogue.
    pub no_goal: u64,
}

impl Untidy {
    pub fn merge(&mut self, other: &Self) {
        self.repeated_item += other.repeated_item;
        self.broken_critique += other.broken_critique;
        self.unsatisfiable_critique += other.unsatisfiable_critique;
        self.unknown_item += other.unknown_item;
        self.unknown_critique += other.unknown_critique;
        self.no_goal += other.no_goal;
    }

    /// Adds one session's departures. `session` may have any strategy that does not read offers.
    pub fn count(&mut self, session: &mut Session, logged: &LoggedSession) -> Result<(), Failure> {
        let catalogue = session.catalogue();
        self.no_goal += u64::from(logged.goal().is_none());
        let mut has_started = false;
        for (index, cycle) in logged.cycles.iter().enumerate() {
            self.unknown_critique += u64::from(cycle.act == Feedback::UnknownCritique);
            let Some(item) = cycle.item else {
                self.unknown_item += 1;
                continue;
            };
            if has_started {
                self.repeated_item += u64::from(!session.is_remaining(item));
                session.show(item);
            } else {
                session.restart(item);
                has_started = true;
            }
            let Feedback::Critique(critique) = cycle.act else { continue };
            let next = logged.item_after(index);
            let fitting = next.filter(|&next| critique.fits(catalogue, next, item));
            self.broken_critique += u64::from(next != fitting);
            if !fitting.is_some_and(|next| session.is_remaining(next)) {
                session.tell(cycle.act)?;
                self.unsatisfiable_critique += u64::from(session.eligible_count() == 0);
            }
        }
        Ok(())
    }
}
