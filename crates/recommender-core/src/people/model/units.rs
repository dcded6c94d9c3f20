//! The choice among unit critiques: a conditional logit, in which those that miss the aim share a chance of slipping.

use super::habits::{Popularity, UnitHabitTerms};
use super::mind::{LOG_GAPS, Mind};
use super::person::Decision;
use super::terms::{Curve, FREE, LIKELY, Layout, SLIGHT, Tally, Term};
use crate::Unit;
use crate::people::Page;

pub(super) struct UnitTerms {
    gap: Curve,
    share_of_largest_gap: Term,
    care: Term,
    interest: Term,
    changes_a_name: Term,
    keeps_a_name: Term,
    is_largest_gap: Term,
    is_largest_difference: Term,
    is_strongest_pull: Term,
    is_dearest_feature: Term,
    overshoot: Curve,
    care_when_missing: Term,
    slips: Term,
    pub leaning: Term,
    passed_a_fitting_offer: Term,
    /// These let slips keep one rate, however many critiques would help and however strongly.
    helping_units: Term,
    largest_gap: Term,
    strongest_pull: Term,
    habits: UnitHabitTerms,
}

/// What all the critiques that miss the aim have in common in one cycle.
pub(super) struct Slipping {
    passed_a_fitting_offer: bool,
    log_helping_units: f32,
    log_largest_gap: f32,
    log_strongest_pull: f32,
}

impl Slipping {
    pub fn new(mind: &Mind, page: &Page) -> Self {
        let helping_units = mind.needs.iter().filter(|need| need.gap.size > 0.0).count();
        Self {
            passed_a_fitting_offer: page.offers.iter().any(|offer| mind.fits_all(offer)),
            log_helping_units: (helping_units.max(1) as f32).ln(),
            log_largest_gap: mind.leaders.by_gap.amount.max(1e-3).ln(),
            log_strongest_pull: (mind.leaders.by_pull.amount * mind.cares.len() as f32).max(1e-3).ln(),
        }
    }
}

impl UnitTerms {
    pub fn new(layout: &mut Layout, popularity: &Popularity) -> Self {
        Self {
            gap: layout.curve(LOG_GAPS, 12, LIKELY),
            share_of_largest_gap: layout.term(LIKELY),
            care: layout.term(LIKELY),
            interest: layout.term(LIKELY),
            changes_a_name: layout.term(LIKELY),
            keeps_a_name: layout.term(FREE),
            is_largest_gap: layout.term(LIKELY),
            is_largest_difference: layout.term(LIKELY),
            is_strongest_pull: layout.term(LIKELY),
            is_dearest_feature: layout.term(LIKELY),
            overshoot: layout.curve(LOG_GAPS, 6, SLIGHT),
            care_when_missing: layout.term(SLIGHT),
            slips: layout.term(FREE),
            leaning: layout.term(LIKELY),
            passed_a_fitting_offer: layout.term(LIKELY),
            helping_units: layout.term(LIKELY),
            largest_gap: layout.term(LIKELY),
            strongest_pull: layout.term(LIKELY),
            habits: UnitHabitTerms::new(layout, popularity),
        }
    }

    /// The terms that every critique has which misses the aim.
    #[inline]
    pub fn add_slipping(&self, mind: &Mind, slipping: &Slipping, tally: &mut impl Tally) {
        tally.add(self.slips, 1.0);
        tally.add(self.leaning, mind.leanings[Decision::Unit]);
        tally.add_if(self.passed_a_fitting_offer, slipping.passed_a_fitting_offer);
        tally.add(self.helping_units, slipping.log_helping_units);
        tally.add(self.largest_gap, slipping.log_largest_gap);
        tally.add(self.strongest_pull, slipping.log_strongest_pull);
    }

    /// The terms that are one critique's own.
    #[inline(always)]
    pub fn add(&self, popularity: &Popularity, mind: &Mind, page: &Page, unit: Unit, tally: &mut impl Tally) {
        let (feature, leaders) = (unit.feature(), &mind.leaders);
        let need = &mind.needs[feature];
        self.habits.add(popularity, mind, page, unit, tally);
        if !mind.fits(unit) {
            self.overshoot.add(need.log_size, tally);
            tally.add(self.care_when_missing, mind.log_cares[feature]);
            return;
        }
        tally.add(self.care, mind.log_cares[feature]);
        tally.add(self.interest, mind.interests[feature]);
        if need.gap.size == 0.0 {
            tally.add(self.keeps_a_name, 1.0);
            return;
        }
        self.gap.add(need.log_size, tally);
        tally.add(self.share_of_largest_gap, need.gap.size / leaders.by_gap.amount.max(need.gap.size));
        tally.add_if(self.changes_a_name, !mind.terrain.is_ordered(feature));
        tally.add_if(self.is_largest_gap, leaders.by_gap.unit == Some(unit));
        tally.add_if(self.is_largest_difference, leaders.by_difference.unit == Some(unit));
        tally.add_if(self.is_strongest_pull, leaders.by_pull.unit == Some(unit));
        tally.add_if(self.is_dearest_feature, leaders.by_care.unit == Some(unit));
    }
}
