//! The one interface between a [`Session`](crate::Session) and whatever recommends in it.

use crate::{Case, Catalogue, Cause, Constraint, Explanation, Feedback, History, Offer, State, Strategy};

/// A way to choose the next case, the offers, or both, with whatever it remembers of one session.
///
/// A ranking implements [`next`](Self::next) and [`rank`](Self::rank), and a selector [`offer`](Self::offer).
/// The other methods tell it what happens. A call that fails must leave it fit to be asked again.
#[allow(unused_variables)]
pub trait Policy: Send {
    /// Another session begins.
    fn restart(&mut self, state: &State) {}

    /// A case is no longer remaining, since it is shown or taken out.
    fn exclude(&mut self, case: Case) {}

    /// A cycle begins, with a new [`State::current`].
    fn shown(&mut self, state: &State) {}

    /// The user has answered. `offers` are those that they saw, if the [`Method`] reads offers.
    fn observe(&mut self, state: &State, offers: &[Offer], feedback: Feedback<&[Constraint]>) {}

    /// The case to show next, or `None` if it has none.
    fn next(&mut self, state: &State) -> Result<Option<Case>, Cause> {
        Ok(None)
    }

    /// An eligible case's place in the ranking, from 1, or `None` if the ranking gives no order.
    fn rank(&mut self, state: &State, case: Case) -> Result<Option<u32>, Cause> {
        Ok(None)
    }

    /// Adds this cycle's offers to an empty list.
    fn offer(&mut self, state: &State, offers: &mut Vec<Offer>) -> Result<(), Cause> {
        Ok(())
    }

    /// Fills in what it knows of a case's score.
    fn explain(&self, state: &State, case: Case, explanation: &mut Explanation) {}
}

/// What a policy is built from.
#[derive(Clone, Copy, Debug)]
pub struct Setup<'a> {
    pub catalogue: &'a Catalogue,
    pub strategy: &'a Strategy,
    pub history: Option<&'a History>,
}

type Build = for<'a> fn(Setup<'a>) -> Box<dyn Policy + 'a>;

/// A kind of policy: its name, how to build one, and what it needs.
pub(crate) struct Method {
    pub name: &'static str,
    pub build: Build,
    /// It learns from the offers that the user saw.
    pub reads_offers: bool,
    /// As a selector, it picks from the candidates that reach `min-support`.
    pub mines: bool,
    pub uses_alpha: bool,
    pub uses_seed: bool,
    /// It cannot be told from another method without past sessions.
    pub needs_history: bool,
    /// As a ranking, it also makes offers, and the selector is asked only when it has none.
    pub offers_first: bool,
}

impl Method {
    pub const fn new(name: &'static str, build: Build) -> Self {
        Self {
            name,
            build,
            reads_offers: false,
            mines: false,
            uses_alpha: false,
            uses_seed: false,
            needs_history: false,
            offers_first: false,
        }
    }
}
