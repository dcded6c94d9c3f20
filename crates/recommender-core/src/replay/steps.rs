//! Puts a strategy in each logged state and asks what it would have done. This needs no user model.

use super::{LoggedCycle, LoggedSession};
use crate::{Failure, Feedback, Session};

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

    /// Adds one logged session, as the strategy of `session` would have run it.
    pub fn count(&mut self, session: &mut Session, logged: &LoggedSession, was_logged: bool) -> Result<(), Failure> {
        self.cycles += logged.cycles.len() as u64;
        follow(session, logged, was_logged, |session, index, moment| match moment {
            Moment::Shown => self.count_offers(session, &logged.cycles[index]),
            Moment::Critiqued => self.count_ranking(session, logged, index),
        })
    }

    /// The same for a strategy that does not read offers, and whose ranking has been counted under another.
    pub fn count_only_offers(&mut self, session: &mut Session, logged: &LoggedSession) -> Result<(), Failure> {
        if !logged.involves_offers() {
            return Ok(());
        }
        follow(session, logged, false, |session, index, moment| match moment {
            Moment::Shown => self.count_offers(session, &logged.cycles[index]),
            Moment::Critiqued => Ok(()),
        })
    }

    /// The part that depends on the ranking alone.
    pub fn without_offers(self) -> Self {
        Self { same_offers: Share::default(), choice_offered: Share::default(), ..self }
    }

    fn count_offers(&mut self, session: &mut Session, cycle: &LoggedCycle) -> Result<(), Failure> {
        if let Some(offered) = cycle.offered {
            self.same_offers.count(session.try_offers()?.iter().map(|offer| &offer.critique).eq(offered));
        }
        if let Feedback::Critique(choice) = cycle.act
            && choice.is_compound()
        {
            self.choice_offered.count(session.try_offers()?.iter().any(|offer| Some(offer.critique) == choice.units));
        }
        Ok(())
    }

    fn count_ranking(&mut self, session: &mut Session, logged: &LoggedSession, index: usize) -> Result<(), Failure> {
        if let Some(next) = logged.item_after(index) {
            self.same_item.count(session.try_best()? == Some(next));
        }
        if let Some(goal) = logged.goal()
            && let Some(rank) = session.try_rank(goal)?
        {
            self.goal_rank.add_reciprocal(rank);
        }
        Ok(())
    }
}

/// When in a cycle [`follow`] stops.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moment {
    /// The item is shown, and the user has not yet answered.
    Shown,
    /// The user's critique has been taken in.
    Critiqued,
}

/// Takes `session` through the logged states. `visit` gets the index of each cycle with a known item.
/// `was_logged` says that the session's strategy is the one that the user met.
pub fn follow(
    session: &mut Session,
    logged: &LoggedSession,
    was_logged: bool,
    mut visit: impl FnMut(&mut Session, usize, Moment) -> Result<(), Failure>,
) -> Result<(), Failure> {
    let known = logged.cycles.iter().enumerate().filter_map(|(index, cycle)| Some((index, cycle, cycle.item?)));
    for (position, (index, cycle, item)) in known.enumerate() {
        match position {
            0 => session.restart(item),
            _ => session.show(item),
        }
        visit(session, index, Moment::Shown)?;
        if cycle.act.is_ending() {
            continue;
        }
        // Only an offer that the user saw says anything by being passed over.
        let saw_the_strategys_offers = was_logged && cycle.offered.is_none();
        if session.reads_offers() && !saw_the_strategys_offers {
            session.replace_offers(cycle.offered.unwrap_or_default());
        }
        session.tell(cycle.act)?;
        if let Feedback::Critique(_) = cycle.act {
            visit(session, index, Moment::Critiqued)?;
        }
    }
    Ok(())
}
