//! A participant's record, and the stage that it puts them at.

use crate::link::Fields;
use crate::{Assign, Design, Occasion};

/// How many sessions a participant does. It is fixed when they consent, so later settings affect only newcomers.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Plan {
    pub training: u32,
    pub tasks: u32,
    /// The tasks in a row under one strategy.
    pub block_size: u32,
}

impl Plan {
    pub fn new(design: &Design, strategies: usize) -> Self {
        let block_size = match design.assign {
            Assign::Session => 1,
            Assign::Block => design.tasks / strategies as u32,
            Assign::Participant => design.tasks,
        };
        Self { training: design.training, tasks: design.tasks, block_size }
    }

    /// The number, from 1, of the task at a position. Practice has none.
    pub fn task_at(self, position: u32) -> Option<u32> {
        position.checked_sub(self.training).filter(|&task| task > 0)
    }

    /// The position of the last task in the block that has `position`.
    pub fn block_end(self, position: u32) -> Option<u32> {
        Some(self.training + self.task_at(position)?.next_multiple_of(self.block_size))
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Participant {
    pub id: i64,
    pub token: String,
    pub code: String,
    pub completion_code: String,
    pub resume_code: String,
    pub ticket: Option<String>,
    pub plan: Plan,
    /// Their latest.
    pub session: Option<SessionRecord>,
    /// The questionnaires that they have answered since that session began.
    pub answered: Vec<Occasion>,
}

#[derive(Clone, Debug)]
pub(crate) struct SessionRecord {
    pub id: i64,
    /// Among the participant's, from 1, training included.
    pub position: u32,
    pub is_training: bool,
    pub strategy: String,
    pub target: Option<String>,
    pub is_ended: bool,
    /// Never empty.
    pub cycles: Vec<CycleRecord>,
}

/// Ids and critiques are as the log has them.
#[derive(Clone, Debug)]
pub(crate) struct CycleRecord {
    pub item: String,
    pub offered: String,
    pub critique: Option<String>,
}

impl SessionRecord {
    /// Whether a form or an address is of this session's latest cycle.
    pub fn is_shown_by(&self, fields: &Fields) -> bool {
        fields.is("session", self.id) && fields.is("cycle", self.cycles.len())
    }

    pub fn latest_cycle(&self) -> &CycleRecord {
        &self.cycles[self.cycles.len() - 1]
    }

    pub fn shows_target(&self) -> bool {
        self.target.as_ref() == Some(&self.latest_cycle().item)
    }

    pub fn has_passed_target(&self) -> bool {
        !self.shows_target() && self.cycles.iter().any(|cycle| Some(&cycle.item) == self.target.as_ref())
    }
}

pub(crate) enum Stage<'a> {
    /// Before the session at this position.
    Ready(u32),
    Task(&'a SessionRecord),
    Questions(Occasion),
    Done,
}

impl Participant {
    /// That of their latest session, or 0.
    pub fn position(&self) -> u32 {
        self.session.as_ref().map_or(0, |session| session.position)
    }

    pub fn has_begun_last_task(&self) -> bool {
        self.position() >= self.plan.training + self.plan.tasks
    }

    /// Those still to be answered between their latest session and the next, in order.
    pub fn questionnaires_due(&self, design: &Design) -> Vec<Occasion> {
        let is_now = |occasion| match occasion {
            Occasion::Start => self.session.is_none(),
            Occasion::Task => self.session.as_ref().is_some_and(|session| !session.is_training),
            Occasion::Block => self.plan.block_end(self.position()) == Some(self.position()),
            Occasion::End => self.has_begun_last_task(),
        };
        let is_due = |&occasion: &Occasion| {
            is_now(occasion) && !self.answered.contains(&occasion) && design.questions_at(occasion).next().is_some()
        };
        Occasion::ALL.into_iter().filter(is_due).collect()
    }

    pub fn stage(&self, design: &Design) -> Stage<'_> {
        if let Some(session) = self.session.as_ref().filter(|session| !session.is_ended) {
            Stage::Task(session)
        } else if let Some(&occasion) = self.questionnaires_due(design).first() {
            Stage::Questions(occasion)
        } else if self.has_begun_last_task() {
            Stage::Done
        } else {
            Stage::Ready(self.position() + 1)
        }
    }
}
