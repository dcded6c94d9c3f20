//! Makes a trial of sessions that were played in memory, and so need no reading or checking.

use critlab_tables::Result;

use crate::critiques::label_of;
use crate::layout::Purpose;
use crate::rows::{Key, SHARDS, shard_of};
use crate::sessions::{AttributeTexts, Part, Soundness, Summary, Timing};
use crate::step::OfferUse;
use crate::{Action, LogOptions, Role, SIMULATED, SessionSummaries, SessionTable, Step, Trial};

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
    summaries: SessionSummaries,
    options: LogOptions,
}

impl TrialBuilder {
    pub fn new(focus: &str) -> Result<Self> {
        let mut summaries = SessionSummaries { is_sharded: true, ..SessionSummaries::default() };
        for key in [Role::Strategy.name(), Role::Target.name(), SIMULATED] {
            summaries.layout.keep(key.into(), key.into(), Purpose::Shown);
            summaries.attributes.push(AttributeTexts { is_present: true, ..AttributeTexts::default() });
        }
        let width = summaries.attributes.len();
        let part = Part {
            firsts: vec![Vec::new(); width],
            all_values: vec![Default::default(); width],
            has_longer_sessions: true,
            ..Part::default()
        };
        summaries.parts = vec![part; SHARDS];
        Ok(Self { summaries, options: LogOptions { focus: Some(focus.into()), ..LogOptions::default() } })
    }

    /// The number of a critique such as `price< & zoom>`.
    pub fn critique(&mut self, text: &str) -> u32 {
        self.summaries.labels.0.intern(label_of(&self.options.syntax, text).0.as_bytes())
    }

    pub fn add(&mut self, session: PlayedSession) {
        let SessionSummaries { parts, attributes, items, .. } = &mut self.summaries;
        let part = &mut parts[shard_of(Key { user: session.user.as_bytes(), id: session.id.as_bytes() })];
        for ((firsts, attribute), value) in
            part.firsts.iter_mut().zip(attributes).zip([session.strategy, session.target, "true"])
        {
            firsts.push(attribute.texts.0.intern(value.as_bytes()));
        }
        for cycle in session.cycles.iter().filter(|cycle| cycle.action.is_feedback()) {
            part.steps.items.push(Step::new(cycle.action.into(), cycle.critique));
            part.offers
                .push(OfferUse { shown: cycle.offers, taken: cycle.taken.map_or(0, |place| place.saturating_add(1)) });
        }
        part.steps.end_list();
        part.ids.push(session.id);
        let last = session.cycles.last().map(|last| last.action);
        part.summaries.push(Summary {
            user: part.users.0.intern(session.user.as_bytes()),
            last_item: items.0.intern(session.last_item.as_bytes()),
            length: session.cycles.len() as u16,
            closing: last.filter(|action| !action.is_feedback()).unwrap_or(Action::Other),
            soundness: if last.is_some() { Soundness::Sound } else { Soundness::NoCycles },
            timing: Timing::default(),
        });
    }

    pub fn finish(self) -> Result<Trial> {
        Trial::new(SessionTable::new(self.summaries, &[], &self.options)?)
    }
}
