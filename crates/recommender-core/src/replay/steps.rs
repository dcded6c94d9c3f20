//! Puts a strategy in each logged state and asks what it would have done. This needs no user model.

use super::{Act, LoggedSession};
use crate::{Ranking, Selector, Session};

/// A mean of values from 0 to 1, held in integers so that it merges exactly.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Share {
    pub of: u64,
    sum: u128,
}

impl Share {
    const ONE: u64 = 1 << 60;

    fn count(&mut self, hit: bool) {
        self.of += 1;
        self.sum += u128::from(if hit { Self::ONE } else { 0 });
    }

    fn add_reciprocal(&mut self, rank: u32) {
        self.of += 1;
        self.sum += u128::from(Self::ONE / u64::from(rank));
    }

    fn merge(&mut self, other: Self) {
        self.of += other.of;
        self.sum += other.sum;
    }

    pub fn mean(self) -> Option<f64> {
        (self.of > 0).then(|| self.sum as f64 / Self::ONE as f64 / self.of as f64)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct StepTally {
    pub cycles: u64,
    pub same_item: Share,
    pub same_offers: Share,
    pub choice_offered: Share,
    pub goal_rank: Share,
}

impl StepTally {
    pub fn merge(&mut self, other: &Self) {
        self.cycles += other.cycles;
        self.same_item.merge(other.same_item);
        self.same_offers.merge(other.same_offers);
        self.choice_offered.merge(other.choice_offered);
        self.goal_rank.merge(other.goal_rank);
    }
}

/// Takes `session` through the logged states. `visit` gets the index of each cycle with a known item,
/// before its critique, and then again (with `true`) once a critique has been taken in.
/// `was_logged` says that the session's strategy is the one that the user met.
pub fn follow(
    session: &mut Session,
    logged: &LoggedSession,
    was_logged: bool,
    mut visit: impl FnMut(&mut Session, usize, bool),
) {
    let strategy = session.strategy();
    let reads_offers = strategy.ranking == Ranking::Informed || strategy.selector == Selector::Informed;
    let known = logged.cycles.iter().enumerate().filter_map(|(index, cycle)| Some((index, cycle, cycle.item?)));
    for (position, (index, cycle, item)) in known.enumerate() {
        match position {
            0 => session.restart(item),
            _ => session.show(item),
        }
        visit(session, index, false);
        if let Act::Critique(critique) = cycle.act {
            // Only an offer that the user saw says anything by being passed over.
            if reads_offers && !(was_logged && cycle.offered.is_none()) {
                session.replace_offers(cycle.offered.unwrap_or_default());
            }
            session.constrain(critique.constraints(session.catalogue(), item));
            visit(session, index, true);
        }
    }
}

pub fn replay_steps(session: &mut Session, logged: &LoggedSession, was_logged: bool, tally: &mut StepTally) {
    tally.cycles += logged.cycles.len() as u64;
    let goal = logged.goal();
    follow(session, logged, was_logged, |session, index, critiqued| {
        let cycle = &logged.cycles[index];
        if critiqued {
            if let Some(next) = logged.cycles.get(index + 1).and_then(|next| next.item) {
                tally.same_item.count(session.best() == Some(next));
            }
            if let Some(rank) = goal.and_then(|goal| session.rank(goal)) {
                tally.goal_rank.add_reciprocal(rank);
            }
            return;
        }
        if let Some(offered) = cycle.offered {
            tally.same_offers.count(session.offers().iter().map(|offer| &offer.critique).eq(offered));
        }
        if let Act::Critique(choice) = cycle.act
            && choice.is_compound()
        {
            tally.choice_offered.count(session.offers().iter().any(|offer| Some(offer.critique) == choice.units));
        }
    });
}
