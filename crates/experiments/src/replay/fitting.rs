//! Fits people to the sampled sessions, and refits them to halves of the users.

use std::collections::BTreeMap;

use critlab_recommender_core::people::{self, Choice, Fit, HeldOut, NextChoice, People, Terrain, Visit, common_limit};
use critlab_recommender_core::{Catalogue, Habits, Strategy};
use critlab_tables::{Result, Watch};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::sample::{Fitting, Sample};

/// Four random splits of the users into two.
pub(super) const HALVES: usize = 8;
/// The halves of one split, which between them leave every user out once.
const SCORED_HALVES: usize = 2;
/// Where no limit is known, people give up at this cycle, or at twice the longest session.
const USUAL_LIMIT: usize = 200;

/// The people fitted to each logged strategy's sessions.
pub type FittedUsers = BTreeMap<String, FittedGroup>;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FittedGroup {
    pub(super) strategy: Option<Strategy>,
    pub(super) people: People,
    /// Empty if there is one user, or if the strategy is unknown and so no verdict can rest on them.
    pub(super) halves: Vec<HeldOut>,
    pub(super) next_choice: NextChoice,
    /// The longest session, if the trial had no known limit. The log cannot say what people do beyond it.
    pub(super) horizon: Option<usize>,
}

/// The people of a history, whatever strategies they met.
pub struct PastPeople {
    pub people: People,
    pub habits: Habits,
}

fn longest(visits: &[Visit]) -> usize {
    visits.iter().map(|visit| visit.cycles.len()).max().unwrap_or(0)
}

/// Offers that nobody took teach nothing, and may be only stand-ins for ones that were never made.
fn without_idle_offers(mut visits: Vec<Visit>) -> Vec<Visit> {
    if !visits.iter().flat_map(Visit::choices).any(|choice| matches!(choice, Choice::Offer(_))) {
        for (page, _) in visits.iter_mut().flat_map(|visit| &mut visit.cycles) {
            page.offers.clear();
        }
    }
    visits
}

struct Fitter<'a> {
    terrain: Terrain<'a>,
    /// The cycle at which the trial ended every session.
    limit: Option<usize>,
    seed: u64,
    watch: &'a Watch,
}

impl<'a> Fitter<'a> {
    fn fit(&'a self, visits: &'a [Visit]) -> Result<Fit<'a>> {
        let limit = self.limit.unwrap_or(USUAL_LIMIT.max(2 * longest(visits)));
        let mut fit = Fit::new(&self.terrain, visits, limit.max(longest(visits)), self.seed);
        for _ in 0..Fit::ROUNDS {
            fit.round();
            self.watch.advance(1)?;
        }
        Ok(fit)
    }

    fn fit_and_check(&self, strategy: Option<Strategy>, visits: &[Visit]) -> Result<FittedGroup> {
        let fit = self.fit(visits)?;
        let refit = |number: usize| -> Result<Option<(HeldOut, NextChoice)>> {
            self.watch.advance(1)?;
            let is_scored = number < SCORED_HALVES;
            let half = if is_scored || strategy.is_some() { fit.half(number) } else { None };
            Ok(half.map(|(half, held_out)| {
                let score = if is_scored { fit.score(&half, &held_out) } else { NextChoice::default() };
                (held_out, score)
            }))
        };
        let refits: Vec<_> = (0..HALVES).into_par_iter().with_max_len(1).map(refit).collect::<Result<_>>()?;
        let mut next_choice = NextChoice::default();
        let mut halves = Vec::new();
        for (held_out, score) in refits.into_iter().flatten() {
            next_choice.merge(&score);
            if strategy.is_some() {
                halves.push(held_out);
            }
        }
        let horizon = self.limit.is_none().then_some(longest(visits));
        Ok(FittedGroup { strategy, people: fit.people(), halves, next_choice, horizon })
    }
}

impl Fitting {
    /// The people of each logged strategy that has a session with a known item.
    pub fn fit(self, catalogue: &Catalogue, watch: &Watch) -> Result<FittedUsers> {
        let unpack = |(name, sample): (String, Sample)| {
            (name, sample.strategy.clone(), without_idle_offers(sample.into_visits()))
        };
        let groups: Vec<_> = self.samples.into_iter().map(unpack).filter(|(_, _, visits)| !visits.is_empty()).collect();
        if groups.is_empty() {
            return Ok(FittedUsers::new());
        }
        let limit = self.limit.or_else(|| common_limit(groups.iter().flat_map(|(_, _, visits)| visits)));
        let fitter = Fitter { terrain: Terrain::new(catalogue, people::NAME_GAP), limit, seed: self.seed, watch };
        watch.begin("Fitting people", (groups.len() * (Fit::ROUNDS + HALVES)) as u64);
        let fit =
            |(name, strategy, visits): (String, _, Vec<Visit>)| Ok((name, fitter.fit_and_check(strategy, &visits)?));
        groups.into_par_iter().with_max_len(1).map(fit).collect()
    }

    /// One fit to all the strategies' sessions. `None` if none has a known item.
    pub fn fit_together(self, catalogue: &Catalogue, watch: &Watch) -> Result<Option<PastPeople>> {
        let mut all = Sample::default();
        for sample in self.samples.into_values() {
            all.merge(sample, self.features);
        }
        let visits = without_idle_offers(all.into_visits());
        if visits.is_empty() {
            return Ok(None);
        }
        let limit = self.limit.or_else(|| common_limit(visits.iter()));
        let fitter = Fitter { terrain: Terrain::new(catalogue, people::NAME_GAP), limit, seed: self.seed, watch };
        watch.begin("Fitting people to the history", Fit::ROUNDS as u64);
        let people = fitter.fit(&visits)?.people();
        Ok(Some(PastPeople { habits: Habits::learn(&fitter.terrain, &visits, &people), people }))
    }
}
