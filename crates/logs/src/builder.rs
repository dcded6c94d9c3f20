//! Makes a trial of sessions that were played in memory, and so need no reading or checking.

use critlab_tables::time::NO_TIME;
use critlab_tables::{Result, Texts};

use crate::ingest::{Vocabulary, usage};
use crate::{Accounting, Action, Gathered, Intake, Role, SIMULATED, Step, Trial};

#[derive(Clone, Copy, Debug)]
pub struct PlayedCycle {
    pub action: Action,
    /// From [`TrialBuilder::critique`], or 0 for none.
    pub critique: u32,
    /// How many compound critiques were on offer, and the position of the one taken, from 0.
    pub offers: u8,
    pub taken: Option<u8>,
}

#[derive(Clone, Copy, Debug)]
pub struct PlayedSession<'a> {
    pub id: &'a str,
    pub user: &'a str,
    pub strategy: &'a str,
    /// Empty for a person who has none.
    pub target: &'a str,
    pub last_item: &'a str,
    pub cycles: &'a [PlayedCycle],
}

pub struct TrialBuilder {
    gathered: Gathered,
    steps: [Step; 3],
    labels: Texts,
}

impl TrialBuilder {
    pub fn new(focus: &str) -> Result<Self> {
        let vocabulary = Vocabulary::new(&Default::default(), focus);
        let intake = Intake::simulated(vocabulary.focus()?.into(), Accounting::default());
        let attributes = [Role::Strategy.name(), Role::Target.name(), SIMULATED].map(String::from);
        let steps = [Action::Unit, Action::Compound, Action::Other].map(|action| vocabulary.step(action));
        Ok(Self { gathered: Gathered::new(intake, attributes.into()), steps, labels: Texts::default() })
    }

    /// The number of a critique such as `price< & zoom>`.
    pub fn critique(&mut self, text: &str) -> u32 {
        self.labels.intern(usage::label(&Default::default(), text).0.as_bytes())
    }

    pub fn add(&mut self, session: PlayedSession) {
        let step = |cycle: &PlayedCycle| {
            let ending = Step { action: cycle.action, is_focus: false };
            (self.steps.get(cycle.action as usize).copied().unwrap_or(ending), NO_TIME)
        };
        let values = [session.strategy, session.target, "true"].into_iter();
        self.gathered.add_session(
            [session.user, session.id, session.strategy],
            values,
            session.cycles.iter().map(step),
        );
        self.gathered.intake.accounting.read += 1;
        self.gathered.intake.accounting.kept += 1;
        let usage = self.gathered.usage.entry(session.strategy.into()).or_default();
        for cycle in session.cycles {
            if cycle.action.is_feedback() {
                usage.count_offers(cycle.offers.into(), cycle.taken.map(usize::from));
            }
            if cycle.critique != 0 {
                *usage.critiques.entry(self.labels.get(cycle.critique).into()).or_default() += 1;
            }
            if cycle.action == Action::Accept {
                usage.count_accept(session.last_item.as_bytes(), session.target.as_bytes());
            }
        }
    }

    pub fn finish(self) -> Result<Trial> {
        Trial::new(self.gathered, true)
    }
}
