//! Counts the critiques that users made, the offers that they took, and the targets that they missed.

use std::collections::BTreeMap;

use super::Session;
use crate::{CritiqueLabel, SessionTable};

const MOST_PLACES: usize = 32;

/// At one position among the offers: the feedback cycles with an offer there, and those in which it was taken.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct OfferCount {
    pub shown: u64,
    pub taken: u64,
}

/// The accepted sessions whose last item and target are known, and those in which the two differ.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TargetCount {
    pub accepted: u64,
    pub missed: u64,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Usage {
    /// By critique, without its values and with its parts in order.
    pub critiques: BTreeMap<String, u64>,
    pub places: Vec<OfferCount>,
    pub targets: TargetCount,
}

/// Counts one group after another, and so needs room for the critiques of only one.
pub(super) struct UsageCounter<'a> {
    table: &'a SessionTable,
    /// By row.
    reached_targets: Option<&'a [Option<bool>]>,
    /// By critique, and the critiques whose counts are not zero.
    counts: Vec<u64>,
    counted: Vec<u32>,
}

impl<'a> UsageCounter<'a> {
    pub fn new(table: &'a SessionTable, labels: &[CritiqueLabel], reached_targets: Option<&'a [Option<bool>]>) -> Self {
        Self { table, reached_targets, counts: vec![0; labels.len()], counted: Vec::new() }
    }

    pub fn count(&mut self, sessions: &[Session]) -> PartUsage {
        let mut usage = PartUsage::default();
        for session in sessions {
            let part = &self.table.parts[session.part as usize];
            let steps = if self.table.has_cycles { session.step_range() } else { 0..0 };
            for step in &part.steps.items[steps.clone()] {
                let count = &mut self.counts[step.critique() as usize];
                if *count == 0 {
                    self.counted.push(step.critique());
                }
                *count += 1;
            }
            for offers in part.offers.get(steps).unwrap_or_default() {
                usage.count_offers(offers.shown.into(), offers.taken.into());
            }
            if let Some(reached) =
                self.reached_targets.and_then(|reached| reached[session.row()]).filter(|_| session.is_accepted())
            {
                usage.targets.accepted += 1;
                usage.targets.missed += u64::from(!reached);
            }
        }
        for critique in self.counted.drain(..) {
            usage.critiques.push((critique, std::mem::take(&mut self.counts[critique as usize])));
        }
        usage
    }
}

/// The usage of some of a group's sessions, with critiques by number.
#[derive(Default)]
pub(super) struct PartUsage {
    critiques: Vec<(u32, u64)>,
    places: Vec<OfferCount>,
    targets: TargetCount,
}

impl PartUsage {
    /// `taken` counts from 1.
    fn count_offers(&mut self, shown: usize, taken: usize) {
        let shown = shown.min(MOST_PLACES);
        if self.places.len() < shown {
            self.places.resize(shown, OfferCount::default());
        }
        for (place, position) in self.places[..shown].iter_mut().zip(1..) {
            place.shown += 1;
            place.taken += u64::from(position == taken);
        }
    }
}

impl Usage {
    pub(super) fn of_parts<'a>(parts: impl Iterator<Item = &'a PartUsage>, labels: &[CritiqueLabel]) -> Self {
        let (mut usage, mut critiques) = (Self::default(), BTreeMap::<u32, u64>::new());
        for part in parts {
            for &(critique, count) in part.critiques.iter().filter(|(critique, _)| *critique != 0) {
                *critiques.entry(critique).or_default() += count;
            }
            usage.places.resize(usage.places.len().max(part.places.len()), OfferCount::default());
            for (place, more) in usage.places.iter_mut().zip(&part.places) {
                place.shown += more.shown;
                place.taken += more.taken;
            }
            usage.targets.accepted += part.targets.accepted;
            usage.targets.missed += part.targets.missed;
        }
        usage.critiques =
            critiques.into_iter().map(|(critique, count)| (labels[critique as usize].text.clone(), count)).collect();
        usage
    }
}
