//! The summaries of a log's sessions, or of some of its users' sessions, ready to be merged and analysed.

use std::collections::BTreeMap;

use critlab_recommender_core::syntax::Syntax;
use critlab_tables::{Result, Texts};
use foldhash::HashMap;
use rayon::prelude::*;

use super::marks::{Marks, Tails};
use super::select::Selector;
use super::store::{Key, Shard};
use super::usage::UsageCounter;
use super::{Accounting, Action, CleanLog, Fate, Intake, Log, Step, Usage};

pub struct Gathered {
    pub intake: Intake,
    pub shards: Vec<Shard>,
    /// The texts of the attributes and the names of the groups.
    pub values: Texts,
    pub attributes: Vec<String>,
    pub usage: BTreeMap<String, Usage>,
    /// The cycle that the marks start from.
    pub first_cycle: u16,
}

/// The same in a form that can travel between machines.
#[derive(serde::Serialize, serde::Deserialize)]
pub struct Portable {
    intake: Intake,
    attributes: Vec<String>,
    usage: BTreeMap<String, Usage>,
    first_cycle: u16,
    /// A session's user, id and group, then its attributes; its marks; and its tail, if it has one.
    sessions: Vec<(Vec<String>, Marks, Tails)>,
}

impl Gathered {
    pub fn new(intake: Intake, attributes: Vec<String>) -> Self {
        Self {
            intake,
            shards: Shard::all(attributes.len()),
            values: Texts::default(),
            attributes,
            usage: BTreeMap::new(),
            first_cycle: 1,
        }
    }

    /// Adds a session that is kept, and returns its marks and their tails.
    fn add<'v>(&mut self, key: Key, group: &str, values: impl Iterator<Item = &'v str>) -> (&mut Marks, &mut Tails) {
        let shard = &mut self.shards[key.place().0];
        let row = shard.add(key);
        values
            .enumerate()
            .for_each(|(slot, text)| shard.offer(row, slot, self.values.intern(text.as_bytes()), 0, None));
        shard.groups.push(self.values.intern(group.as_bytes()));
        (&mut shard.marks[row], &mut shard.tails)
    }

    /// Adds a session that is kept, from the step and time of each of its cycles.
    pub fn add_session<'v>(
        &mut self,
        [user, id, group]: [&str; 3],
        values: impl Iterator<Item = &'v str>,
        cycles: impl Iterator<Item = (Step, i64)>,
    ) {
        let first_cycle = self.first_cycle;
        let (marks, tails) = self.add(Key::new(user, id), group, values);
        cycles.zip(first_cycle..).for_each(|((step, time), cycle)| marks.add(cycle, step, time, tails));
    }

    pub(super) fn add_clean(&mut self, log: &CleanLog, syntax: &Syntax) {
        let mut usage = UsageCounter::new(syntax);
        let labels: Vec<u32> = log.critiques.iter().map(|text| usage.label(text.as_bytes()).0).collect();
        for session in log.kept() {
            let values = (0..self.attributes.len()).map(|slot| log.value(session, Some(slot)));
            let cycles = log.cycles(session).iter();
            self.add_session(
                [log.user(session), log.id(session), log.group(session)],
                values,
                cycles.clone().map(|cycle| (cycle.step, cycle.time)),
            );
            let group = self.values.intern(log.group(session).as_bytes()) as usize;
            for cycle in cycles.clone().filter(|cycle| cycle.step.action == Action::Accept) {
                let target = log.held.cell(super::Role::Target as usize, cycle.row as usize);
                usage.of(group).count_accept(log.texts(super::Role::Item).bytes(cycle.item), target.as_bytes());
            }
            for cycle in cycles.filter(|cycle| cycle.step.action.is_feedback() && cycle.critique | cycle.offered != 0) {
                let label = labels[cycle.critique as usize];
                usage.count(group, label, 1);
                let taken = (cycle.step.action == Action::Compound).then_some(label);
                usage.count_offers(group, log.texts(super::Role::Offered).bytes(cycle.offered), taken);
            }
        }
        usage.finish(self.values.iter(), &mut self.usage);
    }

    /// The ids of the folded sessions that are not plainly sound. `None` if there are none.
    pub(super) fn suspects(&self) -> Option<Texts> {
        let is_sound = |shard: &Shard, row: usize| {
            let marks = &shard.marks[row];
            marks.is_sound(self.first_cycle, &shard.tails)
                && !shard.names.key(row).id.is_empty()
                && !self.intake.survey.dates.passes_midnight(marks.earliest, marks.latest)
        };
        let unsound = |shard: &Shard| (0..shard.marks.len()).filter(|&row| !is_sound(shard, row)).collect();
        let rows: Vec<Vec<usize>> = self.shards.par_iter().map(unsound).collect();
        let mut ids = Texts::default();
        for (shard, rows) in self.shards.iter().zip(&rows) {
            rows.iter().for_each(|&row| _ = ids.intern(shard.names.key(row).id));
        }
        rows.iter().any(|rows| !rows.is_empty()).then_some(ids)
    }

    /// Gives each folded session its fate and its group.
    pub(super) fn select(&mut self, log: &Log, suspects: Option<&Texts>) {
        let values = &self.values;
        let select = |Shard { names, marks, groups, .. }: &mut Shard| {
            groups.reserve_exact(marks.len());
            let (mut selector, mut accounting, mut is_longer) =
                (Selector::new(&log.layout, &log.options), Accounting::default(), false);
            let is_idle = selector.is_idle();
            for (row, marks) in marks.iter_mut().enumerate() {
                if suspects.is_some_and(|ids| ids.find(names.key(row).id).is_some()) {
                    marks.fate = Fate::Suspect;
                } else if !is_idle {
                    marks.fate =
                        selector.fate(names.user(row), names.id(row), |slot| values.get(names.code(row, slot)));
                }
                accounting.count(marks.fate);
                is_longer |= marks.rows > 1 && marks.fate != Fate::Suspect;
                groups.push(if let [only] = selector.group_by[..] { names.code(row, only) } else { 0 });
            }
            (selector, accounting, is_longer)
        };
        for (selector, accounting, is_longer) in self.shards.par_iter_mut().map(select).collect::<Vec<_>>() {
            selector.finish(&mut self.intake);
            self.intake.accounting.merge(&accounting);
            self.intake.has_longer_sessions |= is_longer;
        }
        // Groups that are not simply one attribute's text have names of their own.
        let (selector, mut named) = (Selector::new(&log.layout, &log.options), HashMap::<Vec<u32>, u32>::default());
        let mut codes = Vec::new();
        for Shard { names, groups, .. } in &mut self.shards {
            for (row, group) in groups.iter_mut().enumerate().filter(|(_, group)| **group == 0) {
                codes.clear();
                codes.extend(selector.group_by.iter().map(|&slot| names.code(row, slot)));
                *group = named.get(&codes).copied().unwrap_or_else(|| {
                    let name = selector.group(|slot| self.values.get(names.code(row, slot))).into_owned();
                    *named.entry(codes.clone()).or_insert(self.values.intern(name.as_bytes()))
                });
            }
        }
    }

    pub fn into_portable(self) -> Portable {
        let mut sessions = Vec::new();
        for Shard { names, marks, tails, groups, .. } in &self.shards {
            for (row, marks) in marks.iter().enumerate().filter(|(_, marks)| marks.fate == Fate::Kept) {
                let values = (0..self.attributes.len()).map(|slot| self.values.get(names.code(row, slot)));
                let texts = [names.user(row), names.id(row), self.values.get(groups[row])].into_iter().chain(values);
                let tail = tails.get((marks.tail as usize).wrapping_sub(1)).cloned();
                sessions.push((texts.map(String::from).collect(), *marks, tail.into_iter().collect()));
            }
        }
        Portable {
            intake: self.intake,
            attributes: self.attributes,
            usage: self.usage,
            first_cycle: self.first_cycle,
            sessions,
        }
    }

    /// Joins the parts of one log, no two of which share a session. `None` if there are no parts.
    pub fn from_parts(parts: impl Iterator<Item = Result<Portable>>) -> Result<Option<Self>> {
        let mut whole: Option<Self> = None;
        for part in parts {
            let Portable { intake, attributes, usage, first_cycle, sessions } = part?;
            let whole = match &mut whole {
                Some(whole) => {
                    whole.intake.merge(intake);
                    whole
                }
                none => none.insert(Self { first_cycle, ..Self::new(intake, attributes) }),
            };
            usage.into_iter().for_each(|(group, more)| whole.usage.entry(group).or_default().merge(&more));
            for (texts, own, tail) in sessions {
                let (marks, tails) =
                    whole.add(Key::new(&texts[0], &texts[1]), &texts[2], texts[3..].iter().map(String::as_str));
                tails.extend(tail);
                *marks = own;
                marks.tail = if own.tail == 0 { 0 } else { tails.len() as u32 };
            }
        }
        Ok(whole)
    }
}
