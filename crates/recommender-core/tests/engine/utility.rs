//! `utility` and `trade-off` against a plain reading of the manual.

use critlab_recommender_core::{
    Better, Case, Catalogue, Constraint, Critique, Feature, Offer, Operator, Recommender, Strategy, Unit,
};
use proptest::prelude::*;

use crate::brute_force::first_best;
use crate::catalogues::{declared, ids};

struct Plain<'a> {
    catalogue: &'a Catalogue,
    current: Case,
    moved_on_from: Case,
    remaining: Vec<Case>,
    doublings: Vec<i32>,
    latest: Vec<Option<Constraint>>,
}

impl Plain<'_> {
    fn weight(&self, feature: usize) -> f64 {
        2f64.powi(self.doublings[feature]) / self.doublings.iter().map(|&times| 2f64.powi(times)).sum::<f64>()
    }

    fn suits(&self, case: Case, index: usize) -> f64 {
        let feature = &self.catalogue.features()[index];
        let closeness = 1.0 - self.catalogue.difference(index, case, self.moved_on_from);
        let scaled = |value: f64| if feature.is_logarithmic { value.ln() } else { value };
        let place = match feature.range() {
            Some((least, most)) if most > least => {
                (scaled(feature.value(case)) - scaled(least)) / (scaled(most) - scaled(least))
            }
            _ => 0.0,
        };
        match (self.latest[index], feature.better) {
            _ if feature.value(case).is_nan() => 0.0,
            (Some(critique), _) => (f64::from(self.catalogue.satisfies(case, &critique)) + closeness) / 2.0,
            (None, Some(Better::Higher)) => place,
            (None, Some(Better::Lower)) => 1.0 - place,
            (None, None) => closeness,
        }
    }

    fn utility(&self, case: Case) -> f64 {
        (0..self.latest.len()).map(|feature| self.weight(feature) * self.suits(case, feature)).sum()
    }

    fn best(&self, cases: &[Case]) -> Option<usize> {
        first_best(&cases.iter().map(|&case| self.utility(case)).collect::<Vec<_>>())
    }

    fn covered(&self, critique: Critique) -> Vec<Case> {
        self.remaining.iter().copied().filter(|&case| self.catalogue.fits(case, critique, self.current)).collect()
    }

    fn utility_offers(&self) -> Vec<Critique> {
        let (mut untried, mut offers) = (self.remaining.clone(), Vec::new());
        for _ in 0..24 {
            let Some(case) = self.best(&untried).map(|best| untried.remove(best)) else { break };
            let size = |unit: &Unit| {
                self.weight(unit.feature()) * self.catalogue.difference(unit.feature(), case, self.current)
            };
            let mut units: Vec<Unit> = self.catalogue.pattern(case, self.current).collect();
            units.retain(|&unit| self.catalogue.operator(unit) != Operator::Same);
            units.sort_by(|a, b| size(b).total_cmp(&size(a)));
            let critique = Critique::from_units(units.into_iter().take(3)).unwrap();
            if critique.is_compound() && !offers.contains(&critique) && offers.len() < 3 {
                offers.push(critique);
            }
        }
        offers
    }

    fn trade_off(&self, critique: Critique, picked: &[Critique]) -> f64 {
        let worth = |&unit: &Unit| {
            let wanted = match (self.latest[unit.feature()], self.catalogue.features()[unit.feature()].better) {
                (Some(critique), _) => critique.operator,
                (None, Some(Better::Lower)) => Operator::Less,
                (None, Some(Better::Higher)) => Operator::More,
                (None, None) => Operator::Same,
            };
            self.weight(unit.feature()) * if self.catalogue.operator(unit) == wanted { 0.75 } else { 0.25 }
        };
        let (parts, covered) = (critique.units(), self.covered(critique));
        let mean = covered.iter().map(|&case| self.utility(case)).sum::<f64>() / covered.len() as f64;
        let shared = picked.iter().map(|offer| parts.iter().filter(|part| offer.units().contains(part)).count()).max();
        parts.iter().map(worth).sum::<f64>() * mean * (1.0 - shared.unwrap_or(0) as f64 / parts.len() as f64)
    }

    fn trade_off_offers(&self, mut pool: Vec<Offer>) -> Vec<Critique> {
        pool.sort_by_key(|offer| {
            (offer.matches, std::cmp::Reverse(offer.critique.units().len()), offer.critique.units().to_vec())
        });
        let mut picked = Vec::new();
        while picked.len() < 3 && !pool.is_empty() {
            let scores: Vec<f64> = pool.iter().map(|offer| self.trade_off(offer.critique, &picked)).collect();
            picked.push(pool.remove(first_best(&scores).unwrap()).critique);
        }
        picked
    }
}

proptest! {
    #![proptest_config(crate::seeded(100))]

    #[test]
    fn items_and_offers_follow_the_manual(
        seed: u64,
        cases in 2..150usize,
        features in 1..7usize,
        name in prop::sample::select(vec!["utility", "trade-off"]),
        choices in prop::collection::vec(0..1000usize, 6),
    ) {
        let catalogue = &declared(seed, cases, features);
        let recommender = Recommender::new(catalogue, Strategy::built_in(name).unwrap()).unwrap();
        let mut session = recommender.session(0);
        let (remaining, doublings, latest) = ((1..cases).collect(), vec![0; features], vec![None; features]);
        let mut plain = Plain { catalogue, current: 0, moved_on_from: 0, remaining, doublings, latest };
        for choice in choices {
            let mut open = match name {
                "utility" => plain.utility_offers(),
                _ => plain.trade_off_offers(session.candidates().to_vec()),
            };
            prop_assert_eq!(&session.offers().iter().map(|offer| offer.critique).collect::<Vec<_>>(), &open);

            open.extend(catalogue.units().map(Critique::from).filter(|&unit| !plain.covered(unit).is_empty()));
            let Some(&critique) = open.get(choice % open.len().max(1)) else { break };
            session.critique(critique);
            for &unit in critique.units() {
                plain.doublings[unit.feature()] += 1;
                plain.latest[unit.feature()] = Some(catalogue.constraint(unit, plain.current));
            }
            plain.moved_on_from = plain.current;
            let eligible = plain.covered(critique);
            let best = eligible[plain.best(&eligible).unwrap()];
            prop_assert_eq!(session.best(), Some(best));
            prop_assert!((session.explain(best).score - plain.utility(best)).abs() < 1e-12);

            session.show(best);
            plain.current = best;
            plain.remaining.retain(|&case| case != best);
        }
    }
}

#[test]
fn a_feature_that_is_better_lower_draws_the_ranking_down() {
    let after_more_zoom = |better| {
        let mut price = Feature::numeric("price", [5.0, 5.0, 1.0].map(Some));
        price.better = better;
        let catalogue =
            Catalogue::new(ids(3), vec![price, Feature::numeric("zoom", [1.0, 2.0, 2.0].map(Some))]).unwrap();
        let recommender = Recommender::new(&catalogue, Strategy::built_in("utility").unwrap()).unwrap();
        let mut session = recommender.session(0);
        session.critique(catalogue.parse_critique("zoom>").unwrap());
        session.best()
    };
    assert_eq!((after_more_zoom(None), after_more_zoom(Some(Better::Lower))), (Some(1), Some(2)));
}
