use crate::cases::{self, Cases};
use crate::informed::Informed;
use crate::mining::{Miner, possible_candidates};
use crate::ranking::Ranker;
use crate::selector::Picker;
use crate::state::State;
use crate::{
    CANDIDATE_BUDGET, Case, Catalogue, Constraint, Critique, Error, History, Offer, Ranking, Selector, Strategy, Unit,
};

/// A strategy that has been checked against a catalogue.
#[derive(Clone, Debug)]
pub struct Recommender<'a> {
    catalogue: &'a Catalogue,
    strategy: Strategy,
    history: Option<&'a History>,
}

impl<'a> Recommender<'a> {
    pub fn new(catalogue: &'a Catalogue, strategy: Strategy) -> Result<Self, Error> {
        strategy.check()?;
        let (features, max_size) = (catalogue.features().len(), strategy.max_size);
        let candidates = possible_candidates(features, max_size);
        if strategy.selector != Selector::None && candidates > CANDIDATE_BUDGET as f64 {
            return Err(Error::OverBudget { features, max_size, candidates });
        }
        Ok(Self { catalogue, strategy, history: None })
    }

    /// Past sessions for the `experience` ranking, which without them ranks as `incremental` does.
    pub fn with_history(self, history: Option<&'a History>) -> Self {
        Self { history, ..self }
    }

    pub fn catalogue(&self) -> &'a Catalogue {
        self.catalogue
    }

    pub fn strategy(&self) -> &Strategy {
        &self.strategy
    }

    /// A session that shows `start` in its first cycle.
    pub fn session(&self, start: Case) -> Session<'_> {
        let (strategy, state) = (&self.strategy, State::new(self.catalogue));
        let believes = strategy.ranking == Ranking::Informed || strategy.selector == Selector::Informed;
        let mut session = Session {
            strategy,
            ranker: Ranker::new(&state, strategy.ranking, self.history),
            informed: believes.then(Informed::default),
            miner: Miner::default(),
            picker: Picker::new(&state),
            offers: Vec::new(),
            offers_ready: false,
            scratch: [state.remaining.clone(), state.remaining.clone()],
            state,
        };
        session.restart(start);
        session
    }
}

/// One conversation. A cycle is [`offers`](Self::offers), [`critique`](Self::critique),
/// [`best`](Self::best), [`show`](Self::show). Its buffers are reused, so cycles soon stop allocating.
#[derive(Clone, Debug)]
pub struct Session<'a> {
    strategy: &'a Strategy,
    pub(crate) state: State<'a>,
    pub(crate) ranker: Ranker<'a>,
    pub(crate) informed: Option<Informed>,
    miner: Miner,
    picker: Picker,
    offers: Vec<Offer>,
    offers_ready: bool,
    scratch: [Cases; 2],
}

impl<'a> Session<'a> {
    /// Begins another session with the same buffers.
    pub fn restart(&mut self, start: Case) {
        self.state.restart();
        self.ranker.restart();
        if let Some(informed) = &mut self.informed {
            informed.belief.restart(self.state.catalogue.size());
        }
        self.show(start);
    }

    /// Keeps the `experience` ranking from learning from this user's sessions.
    pub fn set_user(&mut self, user: Option<u64>) {
        self.ranker.user = user;
    }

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

    pub fn is_remaining(&self, case: Case) -> bool {
        self.state.remaining.contains(case)
    }

    /// The number of remaining cases that satisfy a unit critique.
    pub fn matches(&mut self, unit: Unit) -> u32 {
        self.state.prepare_patterns();
        self.state.support(unit)
    }

    /// Every compound critique that reaches `min-support`, in no set order.
    pub fn candidates(&mut self) -> &[Offer] {
        self.state.prepare_patterns();
        self.miner.mine(&self.state, self.strategy);
        &self.miner.candidates
    }

    /// The compound critiques on offer in this cycle.
    pub fn offers(&mut self) -> &[Offer] {
        if !self.offers_ready {
            self.offers.clear();
            if self.strategy.selector.mines() {
                self.candidates();
                self.picker.pick(&self.state, self.strategy, &mut self.miner.candidates, &mut self.offers);
            } else if let (Selector::Informed, Some(informed)) = (self.strategy.selector, &mut self.informed) {
                self.state.prepare_patterns();
                let (state, scratch) = (&self.state, &mut self.scratch[0]);
                informed.offer(state, self.strategy, |critique| self.offers.push(counted(state, critique, scratch)));
            }
            self.offers_ready = true;
        }
        &self.offers
    }

    /// Records that the user saw these offers in place of the strategy's own, as in a replayed log.
    pub fn replace_offers(&mut self, seen: &[Critique]) {
        self.state.prepare_patterns();
        self.offers.clear();
        self.offers.extend(seen.iter().map(|&critique| counted(&self.state, critique, &mut self.scratch[0])));
        self.offers_ready = true;
    }

    /// Takes in the user's critique of the current case.
    pub fn critique(&mut self, critique: Critique) {
        let (catalogue, current) = (self.state.catalogue, self.state.current);
        self.constrain(critique.units().iter().map(|&unit| catalogue.constraint(unit, current)));
    }

    /// Takes in a critique whose parts carry their own values.
    pub fn constrain(&mut self, parts: impl Iterator<Item = Constraint> + Clone) {
        let catalogue = self.state.catalogue;
        let units = parts.clone().filter_map(|part| catalogue.unit(part.feature, part.operator));
        self.state.satisfying.copy_from(&self.state.remaining);
        for part in parts.clone() {
            catalogue.matching(&part, &mut self.scratch[0]);
            cases::intersect(&mut self.state.satisfying, &self.scratch[0]);
            if self.strategy.ranking.uses_model() {
                self.ranker.model.add(part, &self.scratch[0]);
            }
        }
        units.clone().for_each(|unit| self.ranker.units_used.insert(unit));
        if self.informed.is_some() {
            self.update_belief(Critique::from_units(units), parts.count() > 1);
        }
    }

    fn update_belief(&mut self, chosen: Option<Critique>, compound: bool) {
        self.offers();
        let [covers, passed_over] = &mut self.scratch;
        passed_over.clear();
        for offer in self.offers.iter().take_while(|offer| Some(offer.critique) != chosen) {
            self.state.cover(offer.critique, covers);
            cases::unite(passed_over, covers);
        }
        if let Some(informed) = &mut self.informed {
            informed.belief.update(&self.state, compound, passed_over);
        }
    }

    /// Whether a case is remaining and satisfies the critique just taken in.
    pub fn is_eligible(&self, case: Case) -> bool {
        self.state.satisfying.contains(case)
    }

    /// The case to show after the critique just taken in, if any remaining case satisfies it.
    pub fn best(&mut self) -> Option<Case> {
        match (self.strategy.ranking, &mut self.informed) {
            (Ranking::Informed, Some(informed)) => informed.best(&self.state),
            _ => self.ranker.best(&self.state),
        }
    }

    /// An eligible case's place in the ranking, from 1. After its first choice, `informed` ranks by probability.
    pub fn rank(&mut self, case: Case) -> Option<u32> {
        self.is_eligible(case).then(|| match (self.strategy.ranking, &mut self.informed) {
            (Ranking::Informed, Some(informed)) => match informed.best(&self.state) {
                Some(best) if best != case => {
                    let place = |case| informed.belief.count_before(&self.state.satisfying, case);
                    let own = place(case);
                    1 + own + u32::from(place(best) > own)
                }
                _ => 1,
            },
            _ => 1 + self.ranker.count_before(&self.state, case),
        })
    }

    /// Moves to the next cycle, in which `case` is the current one.
    pub fn show(&mut self, case: Case) {
        self.exclude(case);
        self.state.current = case;
        self.state.cycle += 1;
    }

    /// Takes a case out of the remaining ones without showing it.
    pub fn exclude(&mut self, case: Case) {
        self.state.remove(case);
        self.offers_ready = false;
        if let Some(informed) = &mut self.informed {
            informed.belief.rule_out(case);
        }
    }
}

fn counted(state: &State, critique: Critique, scratch: &mut Cases) -> Offer {
    state.cover(critique, scratch);
    Offer { critique, matches: cases::count(scratch) }
}
