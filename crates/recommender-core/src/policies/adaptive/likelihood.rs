//! How likely a critique is from a person of one style, for 16 possible wishes at once.

use std::array::from_fn;

use super::style::{Focus, Growth, Style, Taste};
use crate::people::Terrain;
use crate::{Case, Critique, Unit};

pub(super) const LANES: usize = 16;
pub(super) type Lanes = [f32; LANES];

/// The chance of a unit critique picked at random, and of taking an offer that they do not like.
const UNIT_SLIP: f32 = 0.1;
const OFFER_SLIP: f32 = 0.003;
/// The chance of critiquing an item that is within their tolerance.
const TURNS_DOWN: f32 = 0.1;

/// One cycle's critique, and what it was chosen from.
pub(super) struct Answer<'a> {
    pub chosen: Critique,
    /// The offers above the one taken, or all of them.
    pub passed_over: &'a [Critique],
    pub possible_units: f32,
    /// The chance of taking an offer that they like.
    pub readiness: f32,
}

#[derive(Clone, Copy)]
pub(super) struct Likelihood {
    pub of_answer: Lanes,
    /// The part of that in which the person liked an offer that they passed over.
    pub despite_liking: Lanes,
}

#[inline(always)]
fn either(holds: bool, yes: f32, no: f32) -> f32 {
    if holds { yes } else { no }
}

/// How far each of 16 wishes lies above the item in a feature; for names, 1 if they differ; and NaN if either is missing.
#[inline(always)]
pub(super) fn leads(terrain: &Terrain, feature: usize, wished: &Lanes, item: Case) -> Lanes {
    let shown = terrain.place(item, feature);
    let leads: Lanes = from_fn(|lane| wished[lane] - shown);
    if terrain.is_ordered(feature) { leads } else { from_fn(|lane| either(leads[lane].abs() > 0.0, 1.0, leads[lane])) }
}

/// A style's view of 16 wishes, given their [`leads`] in each feature.
pub(super) struct Outlook<'a> {
    pub terrain: &'a Terrain<'a>,
    pub style: &'a Style,
    /// Each feature's share of the person's mind.
    pub cares: &'a [f32],
    pub leads: &'a [Lanes],
    pub answer: &'a Answer<'a>,
}

impl Outlook<'_> {
    #[inline(always)]
    fn noticed_gap(&self, feature: usize) -> Lanes {
        let scale = either(self.terrain.is_ordered(feature), 1.0, self.style.name_gap);
        from_fn(|lane| {
            let gap = self.leads[feature][lane].abs() * scale;
            either(gap > self.style.threshold, gap, 0.0)
        })
    }

    /// How far each wish lies a unit critique's way; negative if it lies the other way.
    #[inline(always)]
    fn gain(&self, unit: Unit) -> Lanes {
        let (leads, gaps) = (&self.leads[unit.feature()], self.noticed_gap(unit.feature()));
        let sign = either(unit.side() == 1, 1.0, -1.0);
        let if_equal = either(!self.terrain.is_ordered(unit.feature()) && unit.side() == 1, -self.style.name_gap, 0.0);
        from_fn(|lane| either(leads[lane] == 0.0, if_equal, either(leads[lane] * sign > 0.0, gaps[lane], -gaps[lane])))
    }

    /// 1 where a unit critique asks to keep a name that the wish has too.
    #[inline(always)]
    fn keeps(&self, unit: Unit) -> Lanes {
        let asks_to_keep = !self.terrain.is_ordered(unit.feature()) && unit.side() == 0;
        from_fn(|lane| either(asks_to_keep & (self.leads[unit.feature()][lane] == 0.0), 1.0, 0.0))
    }

    /// In proportion to the chance of the unit critique that would close these gaps.
    #[inline(always)]
    fn urge(&self, feature: usize, gaps: Lanes) -> Lanes {
        let care = self.cares[feature];
        let pull = |lane: usize| care * either(gaps[lane] > 0.0, gaps[lane], 0.0);
        match self.style.growth {
            Growth::Flat => from_fn(|lane| either(gaps[lane] > 0.0, care, 0.0)),
            Growth::Linear => from_fn(pull),
            Growth::Square => from_fn(|lane| pull(lane) * pull(lane)),
            Growth::Steep => from_fn(|lane| (pull(lane) * pull(lane)) * (pull(lane) * pull(lane))),
        }
    }

    #[inline(always)]
    fn urge_to_keep(&self, unit: Unit) -> Lanes {
        let is_indifferent = matches!((self.style.growth, self.style.focus), (Growth::Flat, Focus::All));
        let (keeps, urge) = (self.keeps(unit), either(is_indifferent, 0.5 * self.cares[unit.feature()], 0.0));
        from_fn(|lane| keeps[lane] * urge)
    }

    /// The chance of liking an offer.
    #[inline(always)]
    fn liking(&self, offer: Critique, totals: &Totals) -> Lanes {
        let mut all_fit = [1.0; LANES];
        let mut harmless = [1.0; LANES];
        let mut balance = [0.0; LANES];
        let mut pull = [0.0; LANES];
        let mut urge = [0.0; LANES];
        for &unit in offer.units() {
            let (gains, keeps) = (self.gain(unit), self.keeps(unit));
            let urges = self.urge(unit.feature(), gains);
            for lane in 0..LANES {
                all_fit[lane] *= either(gains[lane] > 0.0, 1.0, keeps[lane]);
                harmless[lane] *= either(gains[lane] < 0.0, 0.0, 1.0);
                balance[lane] += either(gains[lane] > 0.0, 1.0, 0.0) - either(gains[lane] < 0.0, 1.0, 0.0);
                pull[lane] += gains[lane] * self.cares[unit.feature()];
                urge[lane] += urges[lane];
            }
        }
        match self.style.taste {
            Taste::AllFit => all_fit,
            Taste::Harmless => from_fn(|lane| harmless[lane] * urge[lane] / totals.urge[lane]),
            Taste::OnBalance => from_fn(|lane| either(balance[lane] > 0.0, 1.0, 0.0)),
            Taste::Worthwhile => {
                from_fn(|lane| (0.6 * pull[lane] / totals.strongest_pull[lane] + 0.05).clamp(0.0, 1.0))
            }
        }
    }

    #[inline(always)]
    fn totals(&self) -> Totals {
        let mut totals = Totals { urge: [1e-20; LANES], strongest_pull: [1e-9; LANES], distance: [0.0; LANES] };
        for (feature, &care) in self.cares.iter().enumerate() {
            let gaps = self.noticed_gap(feature);
            let (urges, to_keep) = (self.urge(feature, gaps), self.urge_to_keep(Unit::new(feature, 0)));
            for lane in 0..LANES {
                let pull = care * gaps[lane];
                totals.urge[lane] += urges[lane] + to_keep[lane];
                totals.strongest_pull[lane] =
                    either(pull > totals.strongest_pull[lane], pull, totals.strongest_pull[lane]);
                totals.distance[lane] += pull;
            }
        }
        totals
    }

    #[inline(always)]
    pub fn likelihood(&self) -> Likelihood {
        let (answer, totals) = (self.answer, self.totals());
        let mut passes = [1.0; LANES];
        let mut likes_none = [1.0; LANES];
        for &offer in answer.passed_over {
            let liking = self.liking(offer, &totals);
            passes = from_fn(|lane| passes[lane] * (1.0 - answer.readiness * liking[lane]));
            likes_none = from_fn(|lane| likes_none[lane] * (1.0 - liking[lane]));
        }
        let (meant, by_slip): (Lanes, f32) = match *answer.chosen.units() {
            [unit] => {
                let (urges, to_keep) = (self.urge(unit.feature(), self.gain(unit)), self.urge_to_keep(unit));
                (from_fn(|lane| (urges[lane] + to_keep[lane]) / totals.urge[lane]), UNIT_SLIP / answer.possible_units)
            }
            _ => {
                let liking = self.liking(answer.chosen, &totals);
                (from_fn(|lane| answer.readiness * liking[lane]), OFFER_SLIP)
            }
        };
        let goes_on: Lanes = from_fn(|lane| either(totals.distance[lane] <= self.style.tolerance, TURNS_DOWN, 1.0));
        Likelihood {
            of_answer: from_fn(|lane| goes_on[lane] * (passes[lane] * meant[lane] + by_slip)),
            despite_liking: from_fn(|lane| goes_on[lane] * (passes[lane] - likes_none[lane]) * meant[lane]),
        }
    }
}

/// Sums and maxima over the features.
struct Totals {
    urge: Lanes,
    strongest_pull: Lanes,
    distance: Lanes,
}
