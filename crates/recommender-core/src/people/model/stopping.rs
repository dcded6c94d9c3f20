//! The yes-or-no decisions that come before any critique: to accept, to give up, and to browse.

use super::Scope;
use super::habits::SessionTerms;
use super::mind::{LOG_GAPS, Mind, log_gap};
use super::person::Decision;
use super::terms::{Curve, FREE, LIKELY, Layout, Levels, SLIGHT, Tally, Term};
use crate::people::Page;

/// The logarithms of the first cycle and of the last that curves tell apart.
pub(super) const LOG_CYCLES: [f32; 2] = [0.0, 4.2];

/// The three decisions weigh the same things. They differ in how much each is expected to matter.
pub(super) struct StoppingTerms {
    decision: Decision,
    base: Term,
    pub leaning: Term,
    cycle: Curve,
    is_wish: Term,
    nothing_differs: Term,
    differing_features: Levels,
    largest_gap: Curve,
    dissimilarity: Curve,
    distance: Curve,
    better_share: Curve,
    is_setback: Term,
    /// How unlike the last item this one is.
    jump: Curve,
    stalled_in_gaps: Levels,
    stalled_in_distance: Levels,
    session: SessionTerms,
}

impl StoppingTerms {
    pub fn new(layout: &mut Layout, decision: Decision) -> Self {
        let by_quality = if decision == Decision::Accept { LIKELY } else { SLIGHT / 2.0 };
        let by_progress = if decision == Decision::GiveUp { LIKELY } else { SLIGHT / 2.0 };
        Self {
            decision,
            base: layout.term(FREE),
            leaning: layout.term(LIKELY),
            cycle: layout.curve(LOG_CYCLES, 8, LIKELY / 2.0),
            is_wish: layout.term(4.0 * by_quality),
            nothing_differs: layout.term(4.0 * by_quality),
            differing_features: layout.steps(6, by_quality / 2.0),
            largest_gap: layout.curve(LOG_GAPS, 14, 2.0 * by_quality),
            dissimilarity: layout.curve(LOG_GAPS, 14, 2.0 * by_quality),
            distance: layout.curve(LOG_GAPS, 8, by_quality),
            better_share: layout.curve(LOG_GAPS, 10, 2.0 * by_quality),
            is_setback: layout.term(by_progress),
            jump: layout.curve([0.0, 0.6], 5, by_progress / 2.0),
            stalled_in_gaps: layout.steps(10, by_progress),
            stalled_in_distance: layout.steps(10, by_progress),
            session: SessionTerms::new(layout),
        }
    }

    #[inline]
    pub fn add(&self, scope: &Scope, mind: &Mind, page: &Page, tally: &mut impl Tally) {
        let item = &mind.appraisal;
        tally.add(self.base, 1.0);
        tally.add(self.leaning, mind.leanings[self.decision]);
        self.cycle.add(mind.log_cycle, tally);
        tally.add_if(self.is_wish, item.is_wish);
        tally.add_if(self.nothing_differs, item.differing_features == 0);
        tally.add(self.differing_features.at(item.differing_features), 1.0);
        self.largest_gap.add(log_gap(item.largest_gap), tally);
        self.dissimilarity.add(log_gap(item.dissimilarity), tally);
        self.distance.add(log_gap(item.distance), tally);
        self.better_share.add(log_gap(item.better_share + 0.004), tally);
        tally.add_if(self.is_setback, mind.is_setback);
        if let Some(last) = mind.memory.last_item.filter(|_| scope.knows_every_item) {
            self.jump.add(1.0 - mind.terrain.catalogue.similarity(last, page.item) as f32, tally);
        }
        tally.add(self.stalled_in_gaps.at(mind.progress_in_gaps.stalled), 1.0);
        tally.add(self.stalled_in_distance.at(mind.progress_in_distance.stalled), 1.0);
        self.session.add(&scope.popularity, mind, page, tally);
    }
}
