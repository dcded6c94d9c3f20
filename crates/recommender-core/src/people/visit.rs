//! A logged session as its user met it: the evidence that people are fitted to.

use serde::{Deserialize, Serialize};

use super::{Choice, Page};
use crate::replay::{Act, LoggedSession, Moment, follow};
use crate::{Case, Catalogue, Failure, Feedback, Session, random};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Visit {
    /// Numbers that stand for the user and the session.
    pub user: u64,
    pub identity: u64,
    pub target: Option<Case>,
    /// Never empty.
    pub cycles: Vec<(Page, Choice)>,
    /// Whether some item is a guess, since the log has none or the catalogue lacks it.
    pub has_guessed_item: bool,
}

/// Puts a case that fits the critique before it, drawn at random, wherever an item is unknown.
/// Leaving such cycles out would lose endings: some logs have no item where the user gave up.
fn with_every_item<'a>(catalogue: &Catalogue, logged: &LoggedSession<'a>, identity: u64) -> LoggedSession<'a> {
    let mut cycles: Vec<_> = logged.cycles.iter().copied().skip_while(|cycle| cycle.item.is_none()).collect();
    for index in 1..cycles.len() {
        let (Some(before), None) = (cycles[index - 1].item, cycles[index].item) else { continue };
        let fits = |&case: &Case| match cycles[index - 1].act {
            Feedback::Critique(critique) => critique.fits(catalogue, case, before),
            _ => true,
        };
        let first = (random::mix([identity, index as u64]) % catalogue.size() as u64) as Case;
        cycles[index].item = (first..catalogue.size()).chain(0..first).find(fits).or(Some(first));
    }
    LoggedSession { cycles, target: logged.target }
}

/// A compound critique that is not among the page's offers takes the place of the last.
fn choice_on(page: &mut Page, act: Act) -> Choice {
    let critique = match act {
        Feedback::Critique(written) => written.units.unwrap_or_default(),
        Feedback::UnknownCritique => return Choice::Unknown,
        Feedback::Other => return Choice::Other,
        Feedback::Accept => return Choice::Accept,
        Feedback::Abandon => return Choice::GiveUp,
    };
    match *critique.units() {
        [] => Choice::Unknown,
        [unit] => Choice::Unit(unit),
        _ => Choice::Offer(page.offers.iter().position(|&offer| offer == critique).unwrap_or_else(|| {
            page.offers.pop();
            page.offers.push(critique);
            page.offers.len() - 1
        })),
    }
}

impl Visit {
    /// Where the log has no offers, those of the session's strategy stand in. `None` if no item is known.
    pub fn gather(
        session: &mut Session,
        logged: &LoggedSession,
        user: u64,
        identity: u64,
    ) -> Result<Option<Self>, Failure> {
        let whole = with_every_item(session.catalogue(), logged, identity);
        let mut cycles = Vec::with_capacity(whole.cycles.len());
        let mut repeats = 0;
        follow(session, &whole, true, |session, index, moment| {
            if moment == Moment::Shown {
                let mut page = Page::default();
                page.turn_to(session, &mut repeats);
                match whole.cycles[index].offered {
                    Some(offered) => page.offers.extend(offered),
                    None => page.offers.extend(session.try_offers()?.iter().map(|offer| offer.critique)),
                }
                page.offers.retain(|offer| offer.is_compound());
                let choice = choice_on(&mut page, whole.cycles[index].act);
                cycles.push((page, choice));
            }
            Ok(())
        })?;
        let has_guessed_item = logged.cycles.iter().any(|cycle| cycle.item.is_none());
        Ok((!cycles.is_empty()).then_some(Self { user, identity, target: logged.target, cycles, has_guessed_item }))
    }

    pub fn start(&self) -> Case {
        self.cycles[0].0.item
    }

    pub fn accepted_item(&self) -> Option<Case> {
        self.cycles.last().filter(|(_, choice)| *choice == Choice::Accept).map(|(page, _)| page.item)
    }

    pub fn choices(&self) -> impl Iterator<Item = Choice> {
        self.cycles.iter().map(|&(_, choice)| choice)
    }
}

/// The cycle at which a trial cut sessions off, if it shows: several of the longest were given up together.
pub fn common_limit<'a>(visits: impl Iterator<Item = &'a Visit> + Clone) -> Option<usize> {
    let longest = visits.clone().map(|visit| visit.cycles.len()).max()?;
    let given_up_at = |cycle: usize| {
        visits.clone().filter(|visit| visit.cycles.len() == cycle && visit.accepted_item().is_none()).count()
    };
    (given_up_at(longest) >= 2 + 2 * given_up_at(longest - 1)).then_some(longest)
}
