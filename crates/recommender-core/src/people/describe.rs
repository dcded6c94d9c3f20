//! What was learned of a log's people, in figures that can be put in words.

use serde::{Deserialize, Serialize};

use super::model::Mind;
use super::{Choice, Page};

/// Cycles without progress, after which a session counts as stalled.
const STALLED: usize = 3;

/// Shares of the logged choices, judged against each session's wish. One with nothing to count is `None`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Description {
    /// Unit critiques that the wish does not satisfy.
    pub slip: Option<f64>,
    /// Of those that close a gap: the ones that go to the largest, the ones that go to the feature that the person
    /// minds most, and the share that either would have by chance.
    pub largest_first: Option<f64>,
    pub dearest_first: Option<f64>,
    pub by_chance: Option<f64>,
    /// Taking an offer, where one fits the wish entirely.
    pub readiness: Option<f64>,
    /// Offers taken that fit the wish only in part.
    pub partly_fitting: Option<f64>,
    /// Accepted items that differ from the wish.
    pub settling: Option<f64>,
    /// Giving up in a cycle: once three have brought no item nearer, and otherwise.
    pub giving_up_stalled: Option<f64>,
    pub giving_up_otherwise: Option<f64>,
    /// Feedback that is no critique.
    pub browsing: Option<f64>,
    /// Sessions whose first critique aims at another case.
    pub change_of_mind: Option<f64>,
    /// The feature with the most unit critiques.
    pub favoured_feature: Option<String>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Mean {
    sum: f64,
    count: f64,
}

impl Mean {
    fn add(&mut self, value: impl Into<f64>) {
        self.sum += value.into();
        self.count += 1.0;
    }

    fn value(self) -> Option<f64> {
        (self.count > 0.0).then(|| self.sum / self.count)
    }
}

#[derive(Debug, Default)]
pub(super) struct Describer {
    slip: Mean,
    largest_first: Mean,
    dearest_first: Mean,
    by_chance: Mean,
    readiness: Mean,
    partly_fitting: Mean,
    settling: Mean,
    giving_up_stalled: Mean,
    giving_up_otherwise: Mean,
    browsing: Mean,
    change_of_mind: Mean,
    critiques_by_feature: Vec<usize>,
}

impl Describer {
    pub fn note(&mut self, mind: &Mind, page: &Page, choice: Choice, limit: usize) {
        if mind.cycle == 1 {
            self.change_of_mind.add(mind.has_first_thought());
        }
        if choice == Choice::Accept {
            return self.settling.add(mind.appraisal.differing_features > 0);
        }
        if mind.cycle < limit {
            let is_stalled = mind.progress_in_gaps.stalled >= STALLED;
            let giving_up = if is_stalled { &mut self.giving_up_stalled } else { &mut self.giving_up_otherwise };
            giving_up.add(choice == Choice::GiveUp);
        }
        if !choice.is_ending() {
            self.browsing.add(choice == Choice::Other);
        }
        if choice.critique(page).is_some() && page.offers.iter().any(|offer| mind.fits_all(offer)) {
            self.readiness.add(matches!(choice, Choice::Offer(_)));
        }
        match choice {
            Choice::Offer(place) => self.partly_fitting.add(!mind.fits_all(&page.offers[place])),
            Choice::Unit(unit) => {
                self.critiques_by_feature.resize(page.available.len() / 2, 0);
                self.critiques_by_feature[unit.feature()] += 1;
                self.slip.add(!mind.fits(unit));
                if mind.gain(unit) > 0.0 {
                    self.largest_first.add(mind.leaders.by_gap.unit == Some(unit));
                    self.dearest_first.add(mind.leaders.by_care.unit == Some(unit));
                    self.by_chance.add(1.0 / mind.needs.iter().filter(|need| need.gap.size > 0.0).count() as f64);
                }
            }
            _ => {}
        }
    }

    pub fn finish(self, features: &[crate::Feature]) -> Description {
        let favoured = features.iter().zip(&self.critiques_by_feature).max_by_key(|&(_, critiques)| critiques);
        Description {
            slip: self.slip.value(),
            largest_first: self.largest_first.value(),
            dearest_first: self.dearest_first.value(),
            by_chance: self.by_chance.value(),
            readiness: self.readiness.value(),
            partly_fitting: self.partly_fitting.value(),
            settling: self.settling.value(),
            giving_up_stalled: self.giving_up_stalled.value(),
            giving_up_otherwise: self.giving_up_otherwise.value(),
            browsing: self.browsing.value(),
            change_of_mind: self.change_of_mind.value(),
            favoured_feature: favoured.map(|(feature, _)| feature.name.clone()),
        }
    }
}
