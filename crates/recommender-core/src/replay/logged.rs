//! A logged session, with its items and critiques found in the catalogue.

use crate::{Case, Critique, Feedback, WrittenCritique};

/// What the user did in a logged cycle.
pub type Act<'a> = Feedback<&'a WrittenCritique>;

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

    /// Whether the log says anything of offers in this session.
    pub fn involves_offers(&self) -> bool {
        let is_compound = |act: Act| matches!(act, Feedback::Critique(critique) if critique.is_compound());
        self.cycles.iter().any(|cycle| cycle.offered.is_some() || is_compound(cycle.act))
    }
}
