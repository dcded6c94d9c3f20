//! All that a modelled person has in mind in one cycle: the item against their wish, and the session so far.

use super::person::{ByDecision, FirstThought, Person, Wishes};
use crate::people::terrain::{Gap, Progress};
use crate::people::{Choice, Page, Terrain};
use crate::{Case, Critique, Unit};

/// The logarithms of the smallest and the largest gap that curves tell apart.
pub(crate) const LOG_GAPS: [f32; 2] = [-5.5, 0.0];

#[inline]
pub(crate) fn log_gap(size: f32) -> f32 {
    size.max(1e-3).ln()
}

/// One feature of the item, against the case that the critiques aim at.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Need {
    pub gap: Gap,
    pub log_size: f32,
    /// The gap's size times the person's care for the feature.
    pub pull: f32,
}

/// The need that leads by some measure.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Leader {
    pub unit: Option<Unit>,
    pub amount: f32,
}

impl Leader {
    #[inline]
    fn consider(&mut self, unit: Unit, amount: f32) {
        if amount > self.amount {
            *self = Self { unit: Some(unit), amount };
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Leaders {
    pub by_gap: Leader,
    /// The same with two names as far apart as the ends of a range.
    pub by_difference: Leader,
    pub by_pull: Leader,
    pub by_care: Leader,
}

/// How good the item is, against the wish.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Appraisal {
    pub is_wish: bool,
    pub differing_features: usize,
    pub largest_gap: f32,
    pub mean_gap: f32,
    /// One minus the catalogue's own similarity.
    pub dissimilarity: f32,
    /// With the features weighed by the person's cares.
    pub distance: f32,
    /// The share of the catalogue that is nearer by that distance.
    pub better_share: f32,
}

/// The session before this cycle.
#[derive(Clone, Debug, Default)]
pub(crate) struct Memory {
    pub last: Option<Choice>,
    pub before_last: Option<Choice>,
    pub last_critique: Option<Choice>,
    pub last_item: Option<Case>,
    pub critiques: usize,
    pub others: usize,
    /// How often the last choice was made in a row.
    pub run: usize,
    /// How often each unit critique was used, alone or in an offer.
    pub uses: Vec<u16>,
}

pub(crate) struct Mind<'a> {
    pub terrain: &'a Terrain<'a>,
    pub interests: Vec<f32>,
    pub cares: Vec<f32>,
    pub log_cares: Vec<f32>,
    pub leanings: ByDecision<f32>,
    wishes: Wishes,
    landmark_distances: Vec<f32>,
    pub cycle: usize,
    pub log_cycle: f32,
    pub memory: Memory,
    pub appraisal: Appraisal,
    /// Whether the item is further from the wish than the one before it.
    pub is_setback: bool,
    pub progress_in_gaps: Progress,
    pub progress_in_distance: Progress,
    pub needs: Vec<Need>,
    pub leaders: Leaders,
}

impl<'a> Mind<'a> {
    pub fn new(terrain: &'a Terrain<'a>) -> Self {
        Self {
            terrain,
            interests: Vec::new(),
            cares: Vec::new(),
            log_cares: Vec::new(),
            leanings: ByDecision::default(),
            wishes: Wishes { wish: 0, first_thought: None },
            landmark_distances: Vec::new(),
            cycle: 0,
            log_cycle: 0.0,
            memory: Memory::default(),
            appraisal: Appraisal::default(),
            is_setback: false,
            progress_in_gaps: Progress::default(),
            progress_in_distance: Progress::default(),
            needs: Vec::new(),
            leaders: Leaders::default(),
        }
    }

    pub fn become_person(&mut self, person: &Person) {
        let features = person.interests.len() as f32;
        self.interests.clone_from(&person.interests);
        self.cares.clear();
        self.cares.extend(person.cares());
        self.log_cares.clear();
        self.log_cares.extend(self.cares.iter().map(|care| (care * features).ln()));
        self.leanings = person.leanings;
    }

    pub fn begin_session(&mut self, wishes: Wishes) {
        self.wishes = wishes;
        self.terrain.landmark_distances(&self.cares, wishes.wish, &mut self.landmark_distances);
        self.cycle = 0;
        let mut uses = std::mem::take(&mut self.memory.uses);
        uses.clear();
        uses.resize(2 * self.cares.len(), 0);
        self.memory = Memory { uses, ..Memory::default() };
        self.progress_in_gaps = Progress::default();
        self.progress_in_distance = Progress::default();
    }

    /// Starts the next cycle.
    pub fn see(&mut self, page: &Page) {
        self.cycle += 1;
        self.log_cycle = (self.cycle as f32).ln();
        let appraisal = self.appraise(page.item);
        self.is_setback = self.cycle > 1 && appraisal.distance > self.appraisal.distance;
        self.appraisal = appraisal;
        self.progress_in_gaps.note(appraisal.mean_gap);
        self.progress_in_distance.note(appraisal.distance);
        let lasts = |first: &FirstThought| self.cycle <= first.cycles && first.wish != page.item;
        self.wishes.first_thought = self.wishes.first_thought.filter(lasts);
        self.find_needs(self.wishes.first_thought.map_or(self.wishes.wish, |first| first.wish), page);
    }

    fn appraise(&self, item: Case) -> Appraisal {
        let (terrain, wish) = (self.terrain, self.wishes.wish);
        let distance = terrain.distance(&self.cares, wish, item);
        let better: u32 = self.landmark_distances.iter().map(|&other| u32::from(other < distance - 1e-7)).sum();
        let mut appraisal = Appraisal {
            is_wish: item == wish,
            dissimilarity: 1.0 - terrain.catalogue.similarity(wish, item) as f32,
            distance,
            better_share: better as f32 / self.landmark_distances.len() as f32,
            ..Appraisal::default()
        };
        for feature in 0..terrain.features() {
            let size = terrain.gap(feature, wish, item).size;
            appraisal.differing_features += usize::from(size > 0.0);
            appraisal.largest_gap = appraisal.largest_gap.max(size);
            appraisal.mean_gap += size;
        }
        appraisal.mean_gap /= terrain.features() as f32;
        appraisal
    }

    fn find_needs(&mut self, aim: Case, page: &Page) {
        self.needs.clear();
        self.leaders = Leaders::default();
        for (feature, &care) in self.cares.iter().enumerate() {
            let gap = self.terrain.gap(feature, aim, page.item);
            let need = Need { gap, log_size: log_gap(gap.size), pull: gap.size * care };
            self.needs.push(need);
            if let Some(unit) = gap.fitting.filter(|unit| gap.size > 0.0 && page.available[unit.index()]) {
                self.leaders.by_gap.consider(unit, gap.size);
                self.leaders
                    .by_difference
                    .consider(unit, if self.terrain.is_ordered(feature) { gap.size } else { 1.0 });
                self.leaders.by_pull.consider(unit, need.pull);
                self.leaders.by_care.consider(unit, care);
            }
        }
    }

    /// How far the aim lies a unit critique's way; negative if it lies the other way.
    #[inline]
    pub fn gain(&self, unit: Unit) -> f32 {
        self.terrain.gain(unit, self.needs[unit.feature()].gap)
    }

    #[inline]
    pub fn fits(&self, unit: Unit) -> bool {
        self.needs[unit.feature()].gap.fitting == Some(unit)
    }

    #[inline]
    pub fn fits_all(&self, offer: &Critique) -> bool {
        offer.units().iter().all(|&unit| self.fits(unit))
    }

    /// Whether the critiques still aim at another case than the wish.
    pub fn has_first_thought(&self) -> bool {
        self.wishes.first_thought.is_some()
    }

    /// Ends the cycle.
    pub fn remember(&mut self, page: &Page, choice: Choice) {
        let memory = &mut self.memory;
        memory.run = if memory.last == Some(choice) { memory.run + 1 } else { 1 };
        memory.before_last = memory.last.replace(choice);
        match choice {
            Choice::Other => memory.others += 1,
            _ => {
                memory.critiques += 1;
                memory.last_critique = Some(choice);
            }
        }
        memory.last_item = Some(page.item);
        for unit in choice.critique(page).unwrap_or_default().units() {
            memory.uses[unit.index()] = memory.uses[unit.index()].saturating_add(1);
        }
    }
}
