//! The recommender's side of a stored session. It is rebuilt from the stored cycles for each click, by the same
//! steps as a replay, and without calling an outside recommender for any of them.

use std::time::{Duration, Instant};

use critlab_recommender_core::random::identity;
use critlab_recommender_core::{Case, Catalogue, Critique, Feedback, Offer, Recommender, Session, Strategy};

use crate::participant::{CycleRecord, Participant, SessionRecord};
use crate::{Error, Result, Trial};

/// Each click replays the session, so its length is bounded. After this it can only be ended.
const MOST_CYCLES: usize = 1000;
const BETWEEN_OFFERS: &str = " | ";

/// What a new cycle shows, as the log has it.
pub(crate) struct Showing {
    pub item: String,
    pub offered: String,
    /// How long the recommender took.
    pub waited: Duration,
}

fn damaged() -> Error {
    Error::Refused("a stored session does not fit the trial's catalogue or strategies".into())
}

/// A stored cycle in the catalogue's terms.
impl CycleRecord {
    pub fn case(&self, catalogue: &Catalogue) -> Result<Case> {
        catalogue.find(&self.item).ok_or_else(damaged)
    }

    fn offers(&self, catalogue: &Catalogue) -> Result<Vec<Critique>> {
        let texts = self.offered.split(BETWEEN_OFFERS).filter(|text| !text.is_empty());
        texts.map(|text| catalogue.parse_critique(text).map_err(|_| damaged())).collect()
    }

    pub fn critique(&self, catalogue: &Catalogue) -> Result<Option<Critique>> {
        self.critique.as_deref().map(|text| catalogue.parse_critique(text).map_err(|_| damaged())).transpose()
    }
}

/// The critiques that a session's latest page has buttons for. Finding them takes no strategy.
pub(crate) struct Buttons {
    /// For each unit critique, whether an item that has not been shown fits it.
    pub is_unit_possible: Vec<bool>,
    pub offers: Vec<Offer>,
}

impl Buttons {
    pub fn of(catalogue: &Catalogue, record: &SessionRecord) -> Result<Self> {
        if record.cycles.len() >= MOST_CYCLES {
            return Ok(Self { is_unit_possible: catalogue.units().map(|_| false).collect(), offers: Vec::new() });
        }
        let counter = Recommender::new(catalogue, Strategy::built_in("unit").ok_or_else(damaged)?)?;
        let mut session = counter.session(record.cycles[0].case(catalogue)?);
        for cycle in &record.cycles[1..] {
            session.show(cycle.case(catalogue)?);
        }
        session.replace_offers(&record.latest_cycle().offers(catalogue)?);
        let is_unit_possible = catalogue.units().map(|unit| session.matches(unit) > 0).collect();
        Ok(Self { is_unit_possible, offers: session.try_offers()?.to_vec() })
    }

    /// The critique that a button stands for, `unit-N` or `offer-N`.
    pub fn critique(&self, catalogue: &Catalogue, button: &str) -> Option<Critique> {
        let (kind, number) = button.split_once('-')?;
        let number = number.parse::<usize>().ok().filter(|parsed| parsed.to_string() == number)?;
        match kind {
            "unit" => catalogue.units().nth(number).filter(|_| self.is_unit_possible[number]).map(Critique::from),
            "offer" => self.offers.get(number).map(|offer| offer.critique),
            _ => None,
        }
    }
}

pub(crate) struct Conversation<'a> {
    recommender: Recommender<'a>,
    user: u64,
    /// Stays the same over restarts, and does not say who the participant is.
    name: String,
}

impl<'a> Conversation<'a> {
    pub fn new(trial: &'a Trial, strategy: &str, participant: &Participant, name: String) -> Result<Self> {
        let strategy = trial.strategies.iter().find(|known| known.name == strategy).ok_or_else(damaged)?;
        let recommender = Recommender::new(&trial.catalogue, strategy.clone())?.with_history(trial.history.as_ref());
        Ok(Self { recommender, user: identity(&participant.code), name })
    }

    pub fn is_outside(&self) -> bool {
        self.recommender.strategy().is_outside()
    }

    fn session(&self, start: Case) -> Session<'_> {
        let mut session = self.recommender.session(start);
        session.set_name(&self.name);
        session.set_user(Some(self.user));
        session
    }

    pub fn first(&self, start: Case) -> Result<Showing> {
        showing(&mut self.session(start), Instant::now())
    }

    /// What follows a critique of the latest cycle, if any item does.
    pub fn next(&self, record: &SessionRecord, critique: Critique) -> Result<Option<Showing>> {
        let catalogue = self.recommender.catalogue();
        let mut session = self.session(record.cycles[0].case(catalogue)?);
        let needs_offers = session.reads_offers() || self.is_outside();
        for (index, cycle) in record.cycles.iter().enumerate() {
            if index > 0 {
                session.show(cycle.case(catalogue)?);
            }
            if needs_offers {
                session.replace_offers(&cycle.offers(catalogue)?);
            }
            session.tell(Feedback::Critique(cycle.critique(catalogue)?.unwrap_or(critique)))?;
        }
        let asked = Instant::now();
        let Some(best) = session.try_best()? else { return Ok(None) };
        session.show(best);
        showing(&mut session, asked).map(Some)
    }
}

fn showing(session: &mut Session, asked: Instant) -> Result<Showing> {
    let catalogue = session.catalogue();
    let offers: Vec<String> =
        session.try_offers()?.iter().map(|offer| catalogue.critique_text(offer.critique)).collect();
    let item = catalogue.id(session.current()).into();
    Ok(Showing { item, offered: offers.join(BETWEEN_OFFERS), waited: asked.elapsed() })
}
