//! The selector that picks by alpha × rarity + (1 - alpha) × freshness, over the cases that offers cover.

use crate::cases::{self, Cases};
use crate::picking::{Rating, Round, jaccard_distance, selector};
use crate::policy::Method;
use crate::{Setup, Unit};

pub(super) const CASE_OVERLAP: Method = Method {
    mines: true,
    uses_alpha: true,
    ..Method::new("case-overlap", |setup| selector(setup, CaseOverlap::new(setup)))
};

struct CaseOverlap {
    /// The cases that satisfy an offer already picked.
    covered: Cases,
    scratch: Cases,
}

impl CaseOverlap {
    fn new(setup: Setup) -> Self {
        let none = Cases::none(setup.catalogue.size());
        Self { covered: none.clone(), scratch: none }
    }
}

impl Rating for CaseOverlap {
    fn rate(&mut self, round: &Round, qualities: &mut [f64]) {
        let state = round.state;
        let Some(latest) = round.picked.last() else {
            self.covered.clear();
            round.rate_each(qualities, |offer| round.blend(offer, 1.0));
            return;
        };
        state.cover(latest.critique, &mut self.scratch);
        cases::unite(&mut self.covered, &self.scratch);
        let covered = cases::count(&self.covered);

        // Neighbouring candidates mostly differ in their last part alone, so the rest is intersected once.
        let mut intersected: &[Unit] = &[];
        for (quality, offer) in qualities.iter_mut().zip(round.candidates) {
            let (&last, stem) = offer.critique.units().split_last().expect("a candidate has parts");
            if !stem.iter().eq(intersected) {
                self.scratch.copy_from(&self.covered);
                for &unit in stem {
                    cases::intersect(&mut self.scratch, state.pattern(unit));
                }
                intersected = stem;
            }
            let shared = cases::count_shared(&self.scratch, state.pattern(last));
            *quality = round.blend(offer, jaccard_distance(offer.matches, covered, shared));
        }
    }
}
