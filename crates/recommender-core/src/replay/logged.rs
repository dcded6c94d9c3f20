//! A logged session, with its items and critiques found in the catalogue.

use crate::task::Task;
use crate::user::ArtificialUser;
use crate::{Case, Critique, Feedback, WrittenCritique};

/// What the user did in a logged cycle.
pub type Act<'a> = Feedback<&'a WrittenCritique>;

impl Act<'_> {
    #[doc(hidden)]
    #[allow(non_upper_case_globals)]
    pub const Stop: Self = Self::Abandon;
}

#[derive(Clone, Copy, Debug)]
pub struct LoggedCycle<'a> {
    /// `None` if it is not in the catalogue.
    pub item: Option<Case>,
    pub act: Act<'a>,
    /// `None` if the log does not say. An offer that the catalogue cannot take has no parts.
    pub offered: Option<&'a [Critique]>,
}

#[derive(Clone, Debug)]
pub struct LoggedSession<'a> {
    pub cycles: Vec<LoggedCycle<'a>>,
    pub target: Option<Case>,
}

impl LoggedSession<'_> {
    /// The first item that the catalogue knows.
    pub fn start(&self) -> Option<Case> {
        self.cycles.iter().find_map(|cycle| cycle.item)
    }

    pub fn item_after(&self, index: usize) -> Option<Case> {
        self.cycles.get(index + 1).and_then(|next| next.item)
    }

    pub fn is_accepted(&self) -> bool {
        self.cycles.last().is_some_and(|last| last.act == Act::Accept)
    }

    /// The accepted item, since people settle for close enough; else the target.
    pub fn goal(&self) -> Option<Case> {
        self.cycles.last().filter(|_| self.is_accepted()).and_then(|last| last.item).or(self.target)
    }

    /// What `user` must do to play the session again. One who settles for close enough aims at the
    /// logged target, where there is one: aiming at the accepted item would settle twice.
    pub fn task(&self, user: &ArtificialUser) -> Option<Task> {
        Some(Task::new(self.start()?, self.target.filter(|_| user.close_enough.is_some()).or(self.goal())?))
    }
}
