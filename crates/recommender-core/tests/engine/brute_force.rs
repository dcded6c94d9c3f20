//! The rules of a cycle written as plainly as possible, with no bitsets and no pruning.

use std::collections::BTreeSet;

use critlab_recommender_core::{Catalogue, Critique, Kind, Ranking, Recommender, Selector, Unit};
use proptest::prelude::*;

use crate::catalogues::{awkward, declared, drawn};

/// A feature, an operator and a value.
type Entry = (usize, &'static str, f64);
type Candidate = (Vec<Unit>, BTreeSet<usize>);

struct Plain<'a> {
    catalogue: &'a Catalogue,
    current: usize,
    remaining: BTreeSet<usize>,
    model: Vec<Entry>,
}

pub fn first_best(scores: &[f64]) -> Option<usize> {
    let best = scores.iter().copied().fold(f64::MIN, f64::max);
    scores.iter().position(|&score| score >= best - 1e-9)
}

fn fresh<T: Ord>(a: &BTreeSet<T>, b: &BTreeSet<T>) -> f64 {
    1.0 - a.intersection(b).count() as f64 / a.union(b).count() as f64
}

impl Plain<'_> {
    fn entry(&self, unit: Unit) -> Entry {
        let feature = &self.catalogue.features()[unit.feature()];
        let operators = if matches!(feature.kind(), Kind::Nominal | Kind::Set) { ["=", "!="] } else { ["<", ">"] };
        (unit.feature(), operators[unit.side()], feature.value(self.current))
    }

    fn holds(&self, case: usize, (feature, operator, value): Entry) -> bool {
        let held = self.catalogue.features()[feature].value(case);
        match operator {
            _ if held.is_nan() || value.is_nan() => false,
            _ if self.is_set(feature) => self.has(feature, held, value) == (operator == "="),
            "<" => held < value,
            ">" => held > value,
            "=" => held == value,
            _ => held != value,
        }
    }

    fn is_set(&self, feature: usize) -> bool {
        self.catalogue.features()[feature].kind() == Kind::Set
    }

    fn has(&self, feature: usize, set: f64, other: f64) -> bool {
        let members = |value| self.catalogue.features()[feature].members(value).collect::<BTreeSet<_>>();
        members(set).is_superset(&members(other))
    }

    fn cases(&self, units: &[Unit]) -> BTreeSet<usize> {
        let fits = |&case: &usize| units.iter().all(|&unit| self.holds(case, self.entry(unit)));
        self.remaining.iter().copied().filter(fits).collect()
    }

    fn candidates(&self, min_support: f64, max_size: usize) -> Vec<Candidate> {
        let mut sets = vec![Vec::new()];
        for unit in self.catalogue.units() {
            let longer = sets.iter().filter(|set| set.len() < max_size).map(|set| [&set[..], &[unit]].concat());
            sets.extend(longer.collect::<Vec<_>>());
        }
        let floor = (min_support * self.remaining.len() as f64 - 1e-9).max(1.0);
        let counted = sets.into_iter().filter(|set| set.len() > 1).map(|set| (set.clone(), self.cases(&set)));
        let mut found: Vec<Candidate> = counted.filter(|(_, cases)| cases.len() as f64 >= floor).collect();
        found.sort_by_key(|(units, cases)| (cases.len(), std::cmp::Reverse(units.len()), units.clone()));
        found
    }

    fn offers(&self, mut pool: Vec<Candidate>, selector: &str, k: usize, alpha: f64) -> Vec<Vec<Unit>> {
        let (mut picked, mut units, mut covered) = (Vec::new(), BTreeSet::new(), BTreeSet::new());
        while picked.len() < k && !pool.is_empty() {
            let quality = |(parts, cases): &Candidate| {
                let rare = 1.0 - cases.len() as f64 / self.remaining.len() as f64;
                let by_units = fresh(&parts.iter().copied().collect(), &units);
                match selector {
                    "high-support" => 1.0 - rare,
                    "diversity" => rare * by_units,
                    "feature-overlap" => alpha * rare + (1.0 - alpha) * by_units,
                    "case-overlap" => alpha * rare + (1.0 - alpha) * fresh(cases, &covered),
                    _ => rare,
                }
            };
            let (parts, cases) = pool.remove(first_best(&pool.iter().map(quality).collect::<Vec<_>>()).unwrap());
            units.extend(&parts);
            covered.extend(cases);
            picked.push(parts);
        }
        picked
    }

    fn similarity(&self, case: usize) -> f64 {
        let (mut sum, mut weights) = (0.0, 0.0);
        for feature in self.catalogue.features() {
            let (a, b) = (feature.value(case), feature.value(self.current));
            let local = match feature.range() {
                _ if a.is_nan() || b.is_nan() => 0.0,
                _ if feature.kind() == Kind::Set => {
                    1.0 - fresh(&feature.members(a).collect(), &feature.members(b).collect())
                }
                Some((low, high)) if feature.is_logarithmic && high > low => {
                    1.0 - (a / b).ln().abs() / (high / low).ln()
                }
                Some((low, high)) if feature.kind() != Kind::Nominal && high > low => {
                    let shrink = if (high - low).is_finite() { 1.0 } else { 0.25 };
                    1.0 - (a * shrink - b * shrink).abs() / (high * shrink - low * shrink)
                }
                _ => f64::from(a == b),
            };
            (sum, weights) = (sum + feature.weight * local, weights + feature.weight);
        }
        sum / weights
    }

    /// Each case that satisfies the critique, with its score.
    fn rank(&mut self, units: &[Unit], ranking: &str) -> (Vec<usize>, Vec<f64>) {
        for (feature, operator, value) in units.iter().map(|&unit| self.entry(unit)).collect::<Vec<_>>() {
            let mut model = self.model.clone();
            model.retain(|old| match operator {
                _ if old.0 != feature => true,
                "=" if self.is_set(feature) => !self.has(feature, value, old.2),
                "!=" if self.is_set(feature) => !self.has(feature, old.2, value),
                "<" => old.2 < value,
                ">" => old.2 > value,
                "=" => false,
                _ => old.2 != value,
            });
            model.push((feature, operator, value));
            self.model = model;
        }
        let score = |case: usize| {
            let satisfied = self.model.iter().filter(|&&entry| self.holds(case, entry)).count();
            match ranking {
                "incremental" => 0.75 * satisfied as f64 / self.model.len() as f64 + 0.25 * self.similarity(case),
                _ => self.similarity(case),
            }
        };
        self.cases(units).into_iter().map(|case| (case, score(case))).unzip()
    }
}

proptest! {
    #![proptest_config(crate::seeded(500))]

    #[test]
    fn mining_offers_and_ranking_follow_the_rules(
        seed: u64,
        sort in 0..4,
        cases in prop_oneof![3 => 2..80usize, 1 => 500..600usize],
        features in 1..6usize,
        missing in prop::sample::select(vec![0.0, 0.15]),
        ranking in prop::sample::select(vec!["similarity", "incremental"]),
        selector in prop::sample::select(vec!["low-support", "high-support", "diversity", "feature-overlap", "case-overlap"]),
        (k, max_size, min_support, alpha) in (1..6usize, 2..5usize, 0.0..0.4f64, 0.0..1.0f64),
        choices in prop::collection::vec(0..1000usize, 6),
    ) {
        let catalogue = &match sort {
            0 => drawn(seed, cases, features, missing),
            1 => declared(seed, cases, features),
            _ => awkward(seed, cases, features),
        };
        let usual = critlab_recommender_core::Strategy::new("", Ranking::named(ranking).unwrap(), Selector::named(selector).unwrap());
        let strategy = critlab_recommender_core::Strategy { k, max_size, min_support, alpha, ..usual };
        let recommender = Recommender::new(catalogue, strategy).unwrap();
        let mut session = recommender.session(0);
        let mut plain = Plain { catalogue, current: 0, remaining: (1..cases).collect(), model: Vec::new() };
        for choice in choices {
            let pool = plain.candidates(min_support, max_size);
            let mined = session.candidates().iter().map(|offer| (offer.critique.units().to_vec(), offer.matches as usize));
            let expected = pool.iter().map(|(units, cases)| (units.clone(), cases.len()));
            prop_assert_eq!(mined.collect::<BTreeSet<_>>(), expected.collect::<BTreeSet<_>>());

            let mut open = plain.offers(pool, selector, k, alpha);
            let offered: Vec<_> = session.offers().iter().map(|offer| offer.critique.units().to_vec()).collect();
            prop_assert_eq!(&offered, &open);

            open.extend(catalogue.units().map(|unit| vec![unit]).filter(|unit| !plain.cases(unit).is_empty()));
            let Some(critique) = open.get(choice % open.len().max(1)) else { break };
            session.critique(Critique::from_units(critique.clone()).unwrap());
            let (eligible, scores) = plain.rank(critique, ranking);
            let (best, other) = (eligible[first_best(&scores).unwrap()], choice % eligible.len());
            prop_assert_eq!(session.best(), Some(best));
            prop_assert!((session.explain(eligible[other]).score - scores[other]).abs() < 1e-12);
            let is_before = |&at: &usize| scores[at] > scores[other] + if at < other { -1e-9 } else { 1e-9 };
            prop_assert_eq!(session.try_rank(eligible[other]).unwrap(), Some(1 + (0..scores.len()).filter(is_before).count() as u32));

            session.show(best);
            plain.current = best;
            plain.remaining.remove(&best);
        }
    }
}
