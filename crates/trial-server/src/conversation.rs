//! The recommender's side of a stored session. It is rebuilt from the logged cycles for each request, by
//! the same steps as a replay.

use critlab_recommender_core::random::identity;
use critlab_recommender_core::replay::WrittenCritique;
use critlab_recommender_core::syntax::Syntax;
use critlab_recommender_core::{Case, Critique, Recommender, Session, Unit};

use crate::store::records::{SessionRecord, Showing};
use crate::{Error, Result, Trial};

/// Each request replays the session, so its length is bounded. After this it can only be ended.
pub(crate) const MOST_CYCLES: usize = 1000;

pub(crate) struct Conversation<'a> {
    recommender: Recommender<'a>,
    user: u64,
}

pub(crate) fn showing(session: &mut Session) -> Showing {
    let catalogue = session.catalogue();
    let offered: Vec<String> = session.offers().iter().map(|offer| catalogue.critique_text(offer.critique)).collect();
    Showing { item: catalogue.id(session.current()).into(), offered: offered.join(" | ") }
}

/// The critique that a button stands for, `unit-N` or `offer-N`, if it is one that the page has.
pub(crate) fn chosen(session: &mut Session, button: &str) -> Option<Critique> {
    let (kind, number) = button.split_once('-').filter(|_| session.cycle() < MOST_CYCLES)?;
    let number: usize = number.parse().ok()?;
    match kind {
        "unit" => {
            session.catalogue().units().nth(number).filter(|&unit: &Unit| session.matches(unit) > 0).map(Critique::from)
        }
        "offer" => session.offers().get(number).map(|offer| offer.critique),
        _ => None,
    }
}

impl<'a> Conversation<'a> {
    pub fn new(trial: &'a Trial, strategy: &str, code: &str) -> Result<Self> {
        let strategy = trial.strategies.iter().find(|own| own.name == strategy).ok_or_else(damaged)?;
        let recommender = Recommender::new(&trial.catalogue, strategy.clone())?.with_history(trial.history.as_ref());
        Ok(Self { recommender, user: identity(code) })
    }

    pub fn first(&self, start: Case) -> Showing {
        showing(&mut self.recommender.session(start))
    }

    /// The session at its latest cycle, and the critique that led there.
    pub fn resume(&self, record: &SessionRecord) -> Result<(Session<'_>, Option<Critique>)> {
        let catalogue = self.recommender.catalogue();
        let find = |cycle: &(String, _)| catalogue.find(&cycle.0).ok_or_else(damaged);
        let parse = |text: &str| WrittenCritique::new(catalogue, &Syntax::default().parse(text).ok()?).ok()?.units;
        let (mut session, mut latest) = (self.recommender.session(find(&record.cycles[0])?), None);
        session.set_user(Some(self.user));
        for pair in record.cycles.windows(2) {
            session.critique(*latest.insert(pair[0].1.as_deref().and_then(parse).ok_or_else(damaged)?));
            session.show(find(&pair[1])?);
        }
        Ok((session, latest))
    }
}

fn damaged() -> Error {
    Error::Refused("a stored session does not fit the trial's catalogue or strategies".into())
}
