//! The decision to take an offer, made for each in turn. It must catch the person's attention, and then appeal.

use super::Scope;
use super::mind::{LOG_GAPS, Leader, Mind, log_gap};
use super::person::Decision;
use super::stopping::LOG_CYCLES;
use super::terms::{Curve, FREE, LIKELY, Layout, Levels, SLIGHT, Tally, Term};
use crate::people::{Choice, Page};
use crate::{Critique, Unit};

/// An offer's net help, as a multiple of the best unit critique's, is told apart within these bounds.
const HELP: [f32; 2] = [-1.0, 2.0];

/// Where a log's offers all have three parts, "all of them fit" and "three of them help" explain it equally well, and
/// disagree about offers of two. The rule's weight is held so loosely that the rule is preferred.
const RULE: f64 = 5.0 * FREE;

pub(super) struct OfferTerms {
    reads: Term,
    pub leaning: Term,
    place: Levels,
    cycle: Curve,
    passed_a_fitting_one: Term,
    took_one_last: Term,
    likes: Term,
    /// Every part helps, or keeps a name if these people care to.
    suits: Term,
    all_fit: Term,
    all_help: Term,
    none_hurts: Term,
    helping_part: Curve,
    hurting_part: Curve,
    keeping_part: Term,
    net_gain: Curve,
    net_pull: Curve,
    has_largest_gap: Term,
    has_strongest_pull: Term,
    has_dearest_feature: Term,
    a_later_one_is_better: Term,
}

fn net_pull(mind: &Mind, offer: &Critique) -> f32 {
    offer.units().iter().map(|&unit| mind.gain(unit) * mind.cares[unit.feature()]).sum()
}

impl OfferTerms {
    pub fn new(layout: &mut Layout) -> Self {
        Self {
            reads: layout.term(LIKELY),
            leaning: layout.term(LIKELY),
            place: layout.steps(6, SLIGHT),
            cycle: layout.curve(LOG_CYCLES, 6, SLIGHT),
            passed_a_fitting_one: layout.term(LIKELY),
            took_one_last: layout.term(SLIGHT),
            likes: layout.term(RULE),
            suits: layout.term(RULE),
            all_fit: layout.term(FREE / 2.0),
            all_help: layout.term(FREE / 2.0),
            none_hurts: layout.term(2.0 * FREE),
            helping_part: layout.curve_near_zero(LOG_GAPS, 12, LIKELY, 2.0 * LIKELY),
            hurting_part: layout.curve(LOG_GAPS, 12, LIKELY),
            keeping_part: layout.term(LIKELY / 2.0),
            net_gain: layout.curve(HELP, 7, LIKELY),
            net_pull: layout.curve(HELP, 7, 2.0 * LIKELY),
            has_largest_gap: layout.term(LIKELY),
            has_strongest_pull: layout.term(LIKELY),
            has_dearest_feature: layout.term(FREE),
            a_later_one_is_better: layout.term(LIKELY),
        }
    }

    #[inline]
    pub fn add_attention(&self, mind: &Mind, page: &Page, place: usize, tally: &mut impl Tally) {
        tally.add(self.reads, 1.0);
        tally.add(self.leaning, mind.leanings[Decision::Offer]);
        tally.add(self.place.at(place), 1.0);
        self.cycle.add(mind.log_cycle, tally);
        tally.add_if(self.passed_a_fitting_one, page.offers[..place].iter().any(|offer| mind.fits_all(offer)));
        tally.add_if(self.took_one_last, matches!(mind.memory.last, Some(Choice::Offer(_))));
    }

    #[inline]
    pub fn add_appeal(&self, scope: &Scope, mind: &Mind, page: &Page, place: usize, tally: &mut impl Tally) {
        let (offer, leaders) = (&page.offers[place], &mind.leaders);
        let gains = || offer.units().iter().map(|&unit| mind.gain(unit));
        let has = |leader: Leader| leader.unit.is_some_and(|unit| offer.units().contains(&unit));
        tally.add(self.likes, 1.0);
        let all_fit = mind.fits_all(offer);
        let all_help = gains().all(|gain| gain > 0.0);
        tally.add_if(self.suits, if scope.keeps_names { all_fit } else { all_help });
        tally.add_if(self.all_fit, all_fit);
        tally.add_if(self.all_help, all_help);
        tally.add_if(self.none_hurts, gains().all(|gain| gain >= 0.0));
        for &unit in offer.units() {
            self.add_part(mind, unit, tally);
        }
        let pull = net_pull(mind, offer);
        self.net_gain.add(gains().sum::<f32>() / leaders.by_gap.amount.max(1e-6), tally);
        self.net_pull.add(pull / leaders.by_pull.amount.max(1e-6), tally);
        tally.add_if(self.has_largest_gap, has(leaders.by_gap));
        tally.add_if(self.has_strongest_pull, has(leaders.by_pull));
        tally.add_if(self.has_dearest_feature, has(leaders.by_care));
        let is_better = |later: &Critique| net_pull(mind, later) > pull;
        tally.add_if(self.a_later_one_is_better, page.offers[place + 1..].iter().any(is_better));
    }

    #[inline]
    fn add_part(&self, mind: &Mind, unit: Unit, tally: &mut impl Tally) {
        let (gain, need) = (mind.gain(unit), &mind.needs[unit.feature()]);
        if gain > 0.0 {
            self.helping_part.add(need.log_size, tally);
        } else if gain < 0.0 {
            self.hurting_part.add(if need.gap.size > 0.0 { need.log_size } else { log_gap(-gain) }, tally);
        } else {
            tally.add_if(self.keeping_part, mind.fits(unit));
        }
    }
}
