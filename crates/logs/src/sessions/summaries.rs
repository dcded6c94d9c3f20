//! What is kept of a log's sessions once their rows are gone.

use std::collections::BTreeMap;

use critlab_tables::Problem;
use critlab_tables::number::Decimal;
use critlab_tables::time::Stamp;

use super::{Fault, Timing};
use crate::action::Meaning;
use crate::layout::Layout;
use crate::rows::Position;
use crate::step::OfferUse;
use crate::text_list::{Dictionary, TextList};
use crate::{Action, IngestReport, Step};

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) enum Soundness {
    Sound,
    NoCycles,
    Invalid,
    /// Every row is damaged, so nothing is known by which it could be left out.
    Unreadable,
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Summary {
    /// Among its part's users.
    pub user: u32,
    pub last_item: u32,
    pub length: u16,
    /// The action of its last cycle; any feedback counts as `Other`. For an invalid session, `Accept` if any row is one.
    pub closing: Action,
    pub soundness: Soundness,
    pub timing: Timing,
}

/// Rows that were not simply cycles.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct RowCounts {
    pub repeated: u64,
    /// Repeated too, but kept, since there is no cycle number to tell.
    pub twins: u64,
    pub ignored: u64,
    pub after_ending: u64,
    pub unreadable_times: u64,
}

impl RowCounts {
    pub fn merge(&mut self, other: &Self) {
        self.repeated += other.repeated;
        self.twins += other.twins;
        self.ignored += other.ignored;
        self.after_ending += other.after_ending;
        self.unreadable_times += other.unreadable_times;
    }
}

/// A list for each session, all in one allocation.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub(crate) struct Lists<T> {
    pub items: Vec<T>,
    ends: Vec<u32>,
}

impl<T> Default for Lists<T> {
    fn default() -> Self {
        Self { items: Vec::new(), ends: Vec::new() }
    }
}

impl<T> Lists<T> {
    /// Closes a session's list, which holds the items added since the last.
    #[inline]
    pub fn end_list(&mut self) {
        self.ends.push(self.items.len() as u32);
    }

    /// Empty if no lists were kept.
    #[inline]
    pub fn range(&self, entry: u32) -> std::ops::Range<usize> {
        let end = |entry: u32| self.ends.get(entry as usize).map_or(0, |&end| end as usize);
        end(entry.wrapping_sub(1))..end(entry)
    }

    #[inline]
    pub fn get(&self, entry: u32) -> &[T] {
        &self.items[self.range(entry)]
    }
}

/// One cycle, for replay or conversion. Texts are given by their numbers.
#[derive(Clone, Copy, Debug)]
pub(crate) struct HeldCycle {
    pub position: Position,
    pub meaning: Meaning,
    pub item: u32,
    pub critique: u32,
    pub offered: u32,
}

/// The sessions of one shard. A session's position here is its entry.
#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
pub(crate) struct Part {
    pub summaries: Vec<Summary>,
    pub ids: TextList,
    pub users: Dictionary,
    /// For each attribute, each session's first filled value. Empty if no row has one.
    pub firsts: Vec<Vec<u32>>,
    /// For each attribute that is a metric, every filled value.
    pub all_values: Vec<Lists<u32>>,
    /// By entry, until they are [put in order](Self::put_steps_in_order).
    pub steps: Lists<Step>,
    /// One for each step, if the log has offers.
    pub offers: Vec<OfferUse>,
    pub faults: BTreeMap<u32, Vec<Fault>>,
    /// Faulty rows that name no session.
    pub stray_faults: Vec<Fault>,
    /// Sessions whose times run backwards or lie far apart, each with its file and line.
    pub odd_times: BTreeMap<u32, Problem>,
    pub undated_sessions: u64,
    pub counts: RowCounts,
    /// Some session has several rows.
    pub has_longer_sessions: bool,
    /// `position` changes within a session, so it is not the session's place.
    pub position_varies: bool,
    #[serde(skip)]
    pub cycles: Lists<HeldCycle>,
    /// For conversion: each cycle's times, and its cell in each column of texts.
    #[serde(skip)]
    pub stamps: [Vec<Stamp>; 2],
    #[serde(skip)]
    pub cells: Vec<Vec<u32>>,
}

impl Part {
    /// Lists the sessions' steps in the order of these entries, so that a pass in that order does not wait on memory.
    pub fn put_steps_in_order(&mut self, entries: &[u32]) {
        if self.steps.items.is_empty() {
            return;
        }
        let (steps, offers) = (self.steps.clone(), self.offers.clone());
        self.steps.items.clear();
        self.steps.ends.clear();
        self.offers.clear();
        for &entry in entries {
            self.steps.items.extend_from_slice(steps.get(entry));
            self.steps.end_list();
            if !offers.is_empty() {
                self.offers.extend_from_slice(&offers[steps.range(entry)]);
            }
        }
    }
}

#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
pub(crate) struct AttributeTexts {
    pub texts: Dictionary,
    /// The log or a joined table has its column.
    pub is_present: bool,
    /// The mark for numbers that could be read with either.
    pub decimal: Option<Decimal>,
}

/// The summaries of a log's sessions, or of some of its sessions. They can be sent to another machine and merged.
#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct SessionSummaries {
    pub(crate) ingest: IngestReport,
    pub(crate) layout: Layout,
    pub(crate) parts: Vec<Part>,
    /// Each part is one shard, in order, so no user is in two.
    pub(crate) is_sharded: bool,
    pub(crate) attributes: Vec<AttributeTexts>,
    pub(crate) labels: Dictionary,
    pub(crate) items: Dictionary,
}

fn renumber(codes: &mut [u32], numbers: &[u32]) {
    for code in codes {
        *code = numbers[*code as usize];
    }
}

impl SessionSummaries {
    /// Adds other sessions of the same log.
    pub fn merge(&mut self, mut other: Self) {
        let (labels, items) = (self.labels.absorb(&other.labels), self.items.absorb(&other.items));
        for (slot, (attribute, more)) in self.attributes.iter_mut().zip(&other.attributes).enumerate() {
            let numbers = attribute.texts.absorb(&more.texts);
            for part in &mut other.parts {
                renumber(&mut part.firsts[slot], &numbers);
                renumber(&mut part.all_values[slot].items, &numbers);
            }
        }
        for part in &mut other.parts {
            for step in &mut part.steps.items {
                *step = step.with_critique(labels[step.critique() as usize]);
            }
            for summary in &mut part.summaries {
                summary.last_item = items[summary.last_item as usize];
            }
        }
        self.ingest.merge(other.ingest);
        self.parts.append(&mut other.parts);
        self.is_sharded = false;
    }
}
