//! One conversation between a user and a strategy.

use crate::cases;
use crate::mining::Miner;
use crate::{
    Case, Catalogue, Cause, Critique, Departures, Error, Failure, Feedback, Offer, PastCycle, Policy, Setup, State,
    Stated, Strategy, Unit,
};

/// A cycle is [`try_offers`](Self::try_offers), [`tell`](Self::tell), [`try_best`](Self::try_best) and
/// [`show`](Self::show). Only an outside recommender can fail, and the call may then be made again.
/// Buffers are reused, so cycles soon stop allocating.
pub struct Session<'a> {
    strategy: &'a Strategy,
    pub(crate) state: State<'a>,
    pub(crate) ranking: Box<dyn Policy + 'a>,
    /// `None` if the ranking's policy is the selector too.
    selector: Option<Box<dyn Policy + 'a>>,
    miner: Miner,
    offers: Vec<Offer>,
    are_offers_ready: bool,
    departures: Departures,
    is_outside: bool,
}

impl<'a> Session<'a> {
    /// For a caller that cannot keep a [`Recommender`](crate::Recommender) to borrow from.
    pub fn new(setup: Setup<'a>, start: Case) -> Result<Self, Error> {
        setup.strategy.check(setup.catalogue)?;
        Ok(Self::checked(setup, start))
    }

    pub(crate) fn checked(setup: Setup<'a>, start: Case) -> Self {
        let Strategy { ranking, selector, .. } = setup.strategy;
        let mut session = Self {
            strategy: setup.strategy,
            state: State::new(setup.catalogue),
            ranking: (ranking.0.build)(setup),
            selector: if selector.0 == ranking.0 { None } else { Some((selector.0.build)(setup)) },
            miner: Miner::default(),
            offers: Vec::new(),
            are_offers_ready: false,
            departures: Departures::default(),
            is_outside: setup.strategy.is_outside(),
        };
        session.restart(start);
        session
    }

    /// Begins another session with the same buffers.
    pub fn restart(&mut self, start: Case) {
        self.state.restart();
        self.departures = Departures::default();
        self.notify(|policy, state, _| policy.restart(state));
        self.show(start);
    }

    /// Names the session in a [`Failure`]. An outside recommender gets only a [key](State::key) made from the name.
    pub fn set_name(&mut self, name: &str) {
        name.clone_into(&mut self.state.name);
    }

    /// Keeps a strategy from learning from this user's own past sessions.
    pub fn set_user(&mut self, user: Option<u64>) {
        self.state.user = user;
    }

    /// The compound critiques on offer in this cycle. The strategy is asked once.
    pub fn try_offers(&mut self) -> Result<&[Offer], Failure> {
        if !self.are_offers_ready {
            self.make_offers().map_err(|cause| self.failure(self.cycle(), cause))?;
            self.are_offers_ready = true;
        }
        Ok(&self.offers)
    }

    fn make_offers(&mut self) -> Result<(), Cause> {
        self.offers.clear();
        if !self.strategy.makes_offers() {
            return Ok(());
        }
        self.state.prepare_patterns();
        if self.selector.is_none() || self.strategy.ranking.0.offers_first {
            self.ranking.offer(&self.state, &mut self.offers)?;
        }
        match &mut self.selector {
            Some(selector) if self.offers.is_empty() => selector.offer(&self.state, &mut self.offers),
            _ => Ok(()),
        }
    }

    /// Records that the user saw these offers, as in a replayed log or a stored trial. The strategy is not asked.
    pub fn replace_offers(&mut self, seen: &[Critique]) {
        self.state.prepare_patterns();
        self.offers.clear();
        self.offers.extend(seen.iter().map(|&critique| self.state.offer(critique)));
        self.are_offers_ready = true;
    }

    /// Takes in the user's answer to the current case, once in a cycle. After feedback that is neither a
    /// known critique nor an ending, every remaining case is eligible.
    pub fn tell<C: Stated>(&mut self, feedback: Feedback<C>) -> Result<(), Failure> {
        if self.reads_offers() {
            self.try_offers()?;
            self.state.prepare_patterns();
        }
        self.state.take_in(&feedback);
        if self.is_outside {
            self.record_cycle(feedback.action());
        }
        let feedback = feedback.map(|_| ());
        self.notify(|policy, state, offers| policy.observe(state, offers, feedback.map(|()| state.constraints())));
        Ok(())
    }

    /// The case to show after the feedback just taken in. A built-in ranking gives an eligible one, or
    /// `None` if there is none. An outside recommender may give any.
    pub fn try_best(&mut self) -> Result<Option<Case>, Failure> {
        self.ranking.next(&self.state).map_err(|cause| self.failure(self.cycle() + 1, cause))
    }

    /// An eligible case's place in the ranking, from 1, if the ranking gives an order.
    pub fn try_rank(&mut self, case: Case) -> Result<Option<u32>, Failure> {
        if !self.is_eligible(case) {
            return Ok(None);
        }
        self.ranking.rank(&self.state, case).map_err(|cause| self.failure(self.cycle() + 1, cause))
    }

    /// Moves to the next cycle, in which `case` is the current one.
    pub fn show(&mut self, case: Case) {
        if self.is_outside && self.state.past.len() < self.cycle() {
            self.record_cycle(Feedback::<Critique>::Other.action());
        }
        self.departures.repeated_item += u64::from(!self.is_remaining(case));
        self.departures.broken_critique += u64::from(self.state.breaks_critique(case));
        self.remove(case);
        self.state.begin_cycle(case);
        self.notify(|policy, state, _| policy.shown(state));
    }

    /// Takes a case out of the remaining ones without showing it.
    pub fn exclude(&mut self, case: Case) {
        self.state.excluded.push(case);
        self.remove(case);
    }

    fn remove(&mut self, case: Case) {
        self.state.remove(case);
        self.are_offers_ready = false;
        self.notify(|policy, _, _| policy.exclude(case));
    }

    /// Calls each of the session's policies once.
    fn notify(&mut self, call: impl Fn(&mut dyn Policy, &State, &[Offer])) {
        let offers = if self.are_offers_ready { &self.offers[..] } else { &[] };
        call(self.ranking.as_mut(), &self.state, offers);
        if let Some(selector) = &mut self.selector {
            call(selector.as_mut(), &self.state, offers);
        }
    }

    fn record_cycle(&mut self, action: &'static str) {
        let (catalogue, current) = (self.catalogue(), self.current());
        let offers = if self.are_offers_ready { &self.offers[..] } else { &[] };
        let critique = match self.state.constraints() {
            [] => None,
            constraints => Some(catalogue.constraints_text(constraints, current)),
        };
        let offered = offers.iter().map(|offer| catalogue.critique_text(offer.critique)).collect();
        self.state.past.truncate(self.state.cycle - 1);
        self.state.past.push(PastCycle { item: catalogue.id(current).into(), offered, action, critique });
    }

    fn failure(&self, cycle: usize, cause: Cause) -> Failure {
        Failure { strategy: self.strategy.name.clone(), session: self.state.name.clone(), cycle, cause }
    }
}

/// Where the session stands. None of these asks the strategy anything.
impl<'a> Session<'a> {
    pub fn catalogue(&self) -> &'a Catalogue {
        self.state.catalogue
    }

    pub fn strategy(&self) -> &'a Strategy {
        self.strategy
    }

    pub fn current(&self) -> Case {
        self.state.current
    }

    /// The number of the cycle, from 1.
    pub fn cycle(&self) -> usize {
        self.state.cycle
    }

    /// Whether the strategy learns from the offers that the user saw.
    pub fn reads_offers(&self) -> bool {
        self.strategy.reads_offers()
    }

    pub fn departures(&self) -> Departures {
        self.departures
    }

    pub fn is_remaining(&self, case: Case) -> bool {
        self.state.remaining.contains(case)
    }

    /// Whether a case is remaining and satisfies the critique just taken in.
    pub fn is_eligible(&self, case: Case) -> bool {
        self.state.satisfying.contains(case)
    }

    pub fn eligible_count(&self) -> u32 {
        cases::count(&self.state.satisfying)
    }

    /// The number of remaining cases that satisfy a unit critique.
    pub fn matches(&mut self, unit: Unit) -> u32 {
        self.state.prepare_patterns();
        self.state.support(unit)
    }

    /// Every compound critique that reaches `min-support`, in no set order.
    pub fn candidates(&mut self) -> &[Offer] {
        self.state.prepare_patterns();
        self.miner.mine(&self.state, self.strategy)
    }
}

/// Short forms for the built-in strategies, which cannot fail. Each panics if an outside recommender does.
impl Session<'_> {
    pub fn offers(&mut self) -> &[Offer] {
        self.try_offers().expect("a built-in strategy cannot fail")
    }

    pub fn critique(&mut self, critique: Critique) {
        self.tell(Feedback::Critique(critique)).expect("a built-in strategy cannot fail");
    }

    pub fn best(&mut self) -> Option<Case> {
        self.try_best().expect("a built-in strategy cannot fail")
    }
}
