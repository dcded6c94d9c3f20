//! Terms for what people do from habit, whatever they wish for.

use serde::{Deserialize, Serialize};

use super::mind::Mind;
use super::terms::{Layout, Levels, SLIGHT, Tally, Term};
use crate::Unit;
use crate::people::{Choice, Page};

/// The most unit critiques with weights of their own. Rarer ones share theirs.
const MOST_NAMED: usize = 24;
/// The most unit critiques with weights for what follows them.
const MOST_FOLLOWED: usize = 6;

/// Each unit critique's place in the order of how often it is used.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Popularity(Vec<usize>);

impl Popularity {
    pub fn from_uses(uses: &[usize]) -> Self {
        let ahead = |index: usize| (0..uses.len()).filter(move |&other| (uses[other], index) > (uses[index], other));
        Self((0..uses.len()).map(|index| ahead(index).count()).collect())
    }

    pub(super) fn named_levels(&self) -> usize {
        self.0.len().min(MOST_NAMED + 1)
    }

    #[inline]
    pub(super) fn place(&self, unit: Unit) -> usize {
        self.0[unit.index()]
    }

    /// A level for each kind of choice, and for each of the commonest unit critiques.
    #[inline]
    pub(super) fn level(&self, choice: Option<Choice>) -> usize {
        match choice {
            None => 0,
            Some(Choice::Other) => 1,
            Some(Choice::Unit(unit)) if self.place(unit) < MOST_FOLLOWED => 3 + self.place(unit),
            Some(_) => 2,
        }
    }
}

const CHOICE_LEVELS: usize = 3 + MOST_FOLLOWED;

/// The most features whose values bear on a yes-or-no decision.
const MOST_VALUED: usize = 4;

/// 0 if the item is new to the session, 1 if it was shown before, and 2 if it was shown just now.
#[inline]
fn staleness(mind: &Mind, page: &Page) -> usize {
    usize::from(page.is_repeat) + usize::from(mind.memory.last_item == Some(page.item))
}

/// The item's place in a feature's range, from -1 to 1, if it has one.
#[inline]
fn centred_value(mind: &Mind, page: &Page, feature: usize) -> Option<f32> {
    let place = mind.terrain.place(page.item, feature);
    (mind.terrain.is_ordered(feature) && !place.is_nan()).then_some(2.0 * place - 1.0)
}

/// How the session so far bears on a yes-or-no decision.
pub(super) struct SessionTerms {
    last: Levels,
    before_last: Levels,
    staleness: Levels,
    staleness_after: Levels,
    last_critique: Levels,
    values: Levels,
    run_of_others: Levels,
    critiques_so_far: Levels,
    others_so_far: Levels,
}

impl SessionTerms {
    pub fn new(layout: &mut Layout) -> Self {
        Self {
            last: layout.levels(CHOICE_LEVELS, SLIGHT),
            before_last: layout.levels(CHOICE_LEVELS, SLIGHT / 2.0),
            staleness: layout.levels(2, 2.0 * SLIGHT),
            staleness_after: layout.levels(2 * CHOICE_LEVELS, SLIGHT),
            last_critique: layout.levels(CHOICE_LEVELS, SLIGHT / 2.0),
            values: layout.levels(MOST_VALUED, SLIGHT / 2.0),
            run_of_others: layout.steps(14, SLIGHT),
            critiques_so_far: layout.steps(6, SLIGHT),
            others_so_far: layout.steps(10, SLIGHT / 2.0),
        }
    }

    #[inline]
    pub fn add(&self, popularity: &Popularity, mind: &Mind, page: &Page, tally: &mut impl Tally) {
        let memory = &mind.memory;
        tally.add(self.last.at(popularity.level(memory.last)), 1.0);
        tally.add(self.before_last.at(popularity.level(memory.before_last)), 1.0);
        if let Some(level) = staleness(mind, page).checked_sub(1) {
            tally.add(self.staleness.at(level), 1.0);
            tally.add(self.staleness_after.at(level * CHOICE_LEVELS + popularity.level(memory.last)), 1.0);
        }
        for feature in 0..mind.terrain.features().min(MOST_VALUED) {
            tally.add(self.values.at(feature), centred_value(mind, page, feature).unwrap_or(0.0));
        }
        if memory.last == Some(Choice::Other) {
            tally.add(self.last_critique.at(popularity.level(memory.last_critique)), 1.0);
            tally.add(self.run_of_others.at(memory.run - 1), 1.0);
        }
        if memory.others > 0 {
            tally.add(self.critiques_so_far.at(memory.critiques), 1.0);
            tally.add(self.others_so_far.at(memory.others / 2), 1.0);
        }
    }
}

/// How the item and the session so far bear on one unit critique.
pub(super) struct UnitHabitTerms {
    favour: Levels,
    /// By the item's place in the feature's range.
    prompted: Levels,
    follows: Levels,
    repeats: Term,
    repeats_in_vain: Levels,
    when_stale: Levels,
    reverses: Term,
    used_before: Levels,
    opposite_used: Term,
    is_unavailable: Term,
}

impl UnitHabitTerms {
    pub fn new(layout: &mut Layout, popularity: &Popularity) -> Self {
        Self {
            favour: layout.levels(popularity.named_levels(), 2.0 * SLIGHT),
            prompted: layout.levels(popularity.named_levels(), SLIGHT),
            follows: layout.levels(CHOICE_LEVELS * MOST_FOLLOWED, SLIGHT / 2.0),
            repeats: layout.term(2.0 * SLIGHT),
            repeats_in_vain: layout.levels(2, 2.0 * SLIGHT),
            when_stale: layout.levels(popularity.named_levels(), SLIGHT),
            reverses: layout.term(2.0 * SLIGHT),
            used_before: layout.levels(3, SLIGHT),
            opposite_used: layout.term(SLIGHT),
            is_unavailable: layout.term(super::terms::FREE),
        }
    }

    #[inline(always)]
    pub fn add(&self, popularity: &Popularity, mind: &Mind, page: &Page, unit: Unit, tally: &mut impl Tally) {
        let (memory, place) = (&mind.memory, popularity.place(unit));
        let opposite = Unit::new(unit.feature(), 1 - unit.side());
        tally.add(self.favour.at(place), 1.0);
        if let Some(value) = centred_value(mind, page, unit.feature()) {
            tally.add(self.prompted.at(place), value);
        }
        if let Some(level) = staleness(mind, page).checked_sub(1) {
            tally.add(self.when_stale.at(place), 1.0);
            tally.add_if(self.repeats_in_vain.at(level), memory.last_critique == Some(Choice::Unit(unit)));
        }
        if place < MOST_FOLLOWED {
            tally.add(self.follows.at(popularity.level(memory.last) * MOST_FOLLOWED + place), 1.0);
        }
        tally.add_if(self.repeats, memory.last == Some(Choice::Unit(unit)));
        tally.add_if(self.reverses, memory.last == Some(Choice::Unit(opposite)));
        if let Some(earlier) = memory.uses[unit.index()].checked_sub(1) {
            tally.add(self.used_before.at(earlier.into()), 1.0);
        }
        tally.add_if(self.opposite_used, memory.uses[opposite.index()] > 0);
        tally.add_if(self.is_unavailable, !page.available[unit.index()]);
    }
}
