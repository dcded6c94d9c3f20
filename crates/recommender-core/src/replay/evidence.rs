//! What a logged session shows of its user, with the items themselves left behind.

use super::{Act, LoggedSession, Moment, follow};
use crate::user::largest_difference;
use crate::{Case, Session};

/// One critique, judged against the session's goal.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub(super) struct Choice {
    pub cycle: usize,
    pub compound: bool,
    pub fits_goal: bool,
    /// The number of unit critiques that some remaining case satisfies.
    pub available: u16,
    /// The features that a critique toward the goal could name.
    pub toward: Vec<u8>,
    pub offer_fits: bool,
    /// The feature that a unit critique named, and the one that differs most from the goal.
    pub feature: Option<u8>,
    pub largest: Option<u8>,
}

impl Choice {
    /// The chance that a slip would have missed the goal.
    pub fn chance_of_missing(&self) -> f64 {
        1.0 - self.toward.len() as f64 / f64::from(self.available)
    }
}

#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Evidence {
    toward_goal: Vec<Choice>,
    /// The same judged against the logged target, if another item was accepted.
    toward_target: Option<Vec<Choice>>,
    pub(super) length: usize,
    pub(super) accepted: bool,
    /// Similarities to the logged target: of an accepted item that is not the target, and of the
    /// closest item that the user turned down.
    pub(super) settled_for: Option<f64>,
    pub(super) turned_down: Option<f64>,
}

fn choices(session: &mut Session, logged: &LoggedSession, goal: Case) -> Vec<Choice> {
    let (catalogue, mut choices) = (session.catalogue(), Vec::new());
    let followed = follow(session, logged, true, |session, index, moment| {
        let (cycle, current) = (&logged.cycles[index], session.current());
        let (Moment::Shown, Act::Critique(critique)) = (moment, cycle.act) else { return Ok(()) };
        let toward: Vec<u8> = catalogue.pattern(goal, current).map(|unit| unit.feature() as u8).collect();
        if toward.is_empty() || !session.is_remaining(goal) {
            return Ok(());
        }
        let fits = |&offer: &crate::Critique| offer.is_compound() && catalogue.fits(goal, offer, current);
        choices.push(Choice {
            cycle: index + 1,
            compound: critique.is_compound(),
            fits_goal: critique.fits(catalogue, goal, current),
            available: catalogue.units().filter(|&unit| session.matches(unit) > 0).count() as u16,
            toward,
            offer_fits: match cycle.offered {
                Some(offered) => offered.iter().any(fits),
                None => session.offers().iter().any(|offer| fits(&offer.critique)),
            },
            feature: critique.units.filter(|units| !units.is_compound()).map(|units| units.units()[0].feature() as u8),
            largest: largest_difference(catalogue, goal, current).map(|unit| unit.feature() as u8),
        });
        Ok(())
    });
    followed.expect("a built-in strategy cannot fail");
    choices
}

impl Evidence {
    /// Where the log has no offers, those of the session's strategy stand in for them.
    pub fn gather(session: &mut Session, logged: &LoggedSession) -> Self {
        let catalogue = session.catalogue();
        let to_target =
            |item| logged.target.filter(|&target| target != item).map(|target| catalogue.similarity(target, item));
        let critiqued = logged.cycles.iter().filter(|cycle| !matches!(cycle.act, Act::Accept | Act::Abandon));
        Self {
            toward_goal: logged.goal().map_or(Vec::new(), |goal| choices(session, logged, goal)),
            toward_target: logged
                .target
                .filter(|_| logged.target != logged.goal())
                .map(|target| choices(session, logged, target)),
            length: logged.cycles.len(),
            accepted: logged.is_accepted(),
            settled_for: logged.goal().and_then(to_target),
            turned_down: critiqued.filter_map(|cycle| to_target(cycle.item?)).reduce(f64::max),
        }
    }

    /// A user who settles for close enough was still critiquing toward the target.
    pub(super) fn choices(&self, settles: bool) -> &[Choice] {
        self.toward_target.as_ref().filter(|_| settles).unwrap_or(&self.toward_goal)
    }
}
