//! One thread's part in the fold: a batch's columns are read, cut into runs, and marked on their sessions.

use std::sync::Mutex;

use critlab_tables::time::{BAD_TIME, Clock};
use critlab_tables::{Batch, Memo, Place, Result, Texts};

use super::key;
use super::parcels::{Parcels, Run, check_length};
use crate::MAX_CYCLES;
use crate::ingest::action::{UnknownWords, Vocabulary};
use crate::ingest::marks::Marks;
use crate::ingest::store::{SHARDS, Shard};
use crate::ingest::survey::Decisions;
use crate::ingest::usage::{Labelled, UsageCounter};
use crate::ingest::{Action, Fate, Log, Role, Step, read_cycle, same_id};

const NO_CYCLE: u16 = u16::MAX;
/// Where sessions are interleaved, a thread gathers this many by itself before it goes to the shared shards.
const NEARBY_SESSIONS: usize = 1 << 13;

/// A column of a batch as values.
#[derive(Default)]
struct Mapped<T> {
    memo: Memo<T>,
    values: Vec<T>,
}

impl<T: Copy + Default> Mapped<T> {
    #[inline]
    fn read(&mut self, batch: &Batch, column: usize, convert: impl FnMut(&[u8]) -> T) {
        batch.columns[column].map_recurring(batch.len, &mut self.memo, &mut self.values, convert);
    }
}

/// One thread's reader of batches.
pub(super) struct Worker<'a> {
    log: &'a Log,
    vocabulary: &'a Vocabulary,
    pub clock: Clock,
    steps: Mapped<Step>,
    cycles: Mapped<u16>,
    times: Mapped<i64>,
    labels: Mapped<Labelled>,
    attributes: Vec<Mapped<u32>>,
    changes: Vec<bool>,
    starts: Vec<u32>,
    parcels: Parcels,
    nearby: Shard,
    strategy: Option<usize>,
    pub usage: UsageCounter<'a>,
    pub usage_holds: bool,
    pub actions: u16,
    pub unknown: UnknownWords,
    pub ignored_rows: u64,
    pub unreadable_times: u64,
}

impl<'a> Worker<'a> {
    pub fn new(log: &'a Log, vocabulary: &'a Vocabulary, decisions: &Decisions) -> Self {
        let (steps, cycles, times, labels, changes, starts, unknown) = Default::default();
        Self {
            log,
            vocabulary,
            attributes: log.layout.attributes.iter().map(|_| Mapped::default()).collect(),
            clock: Clock::new(decisions.convention),
            steps,
            cycles,
            times,
            labels,
            changes,
            starts,
            parcels: Parcels(vec![Vec::new(); SHARDS]),
            nearby: Shard::new(log.layout.attributes.len()),
            strategy: log.layout.slot(Role::Strategy.name()),
            usage: UsageCounter::new(&log.options.syntax),
            usage_holds: true,
            actions: 0,
            unknown,
            ignored_rows: 0,
            unreadable_times: 0,
        }
    }

    fn read_steps(&mut self, batch: &Batch) {
        self.labels.read(batch, Role::Critique as usize, |cell| self.usage.label(cell));
        if self.log.layout.has(Role::Action) {
            return self
                .steps
                .read(batch, Role::Action as usize, |cell| self.vocabulary.read(&String::from_utf8_lossy(cell)));
        }
        let target = self.log.layout.slot(Role::Target.name()).map(|slot| batch.columns[Role::COUNT + slot]);
        let [unit, compound] = [Action::Unit, Action::Compound].map(|action| self.vocabulary.step(action));
        let step = |(row, &(_, action)): (usize, &Labelled)| match (action, target.map(|target| target.cell(row))) {
            (Action::Unit, _) => unit,
            (Action::Compound, _) => compound,
            // The session's target may stand in another of its rows.
            (Action::Empty, Some([])) => Step { action: Action::Unknown, is_focus: false },
            (Action::Empty, Some(target)) if same_id(target, batch.columns[Role::Item as usize].cell(row)) => {
                Step { action: Action::Accept, is_focus: false }
            }
            (action, _) => Step { action, is_focus: false },
        };
        self.steps.values.clear();
        self.steps.values.extend(self.labels.values.iter().enumerate().map(step));
    }

    /// Finds where the runs start, and ends the list with the batch's length.
    fn find_runs(&mut self, batch: &Batch) {
        self.changes.clear();
        self.changes.resize(batch.len, false);
        self.changes[0] = true;
        [Role::Session, Role::User]
            .iter()
            .for_each(|&role| batch.columns[role as usize].mark_changes(&mut self.changes));
        for codes in self.attributes.iter().map(|attribute| &attribute.values) {
            self.changes[1..]
                .iter_mut()
                .zip(codes.windows(2))
                .for_each(|(changes, pair)| *changes |= pair[0] != pair[1]);
        }
        self.starts.resize(batch.len + 1, 0);
        let mut count = 0;
        for (row, &changes) in self.changes.iter().enumerate() {
            self.starts[count] = row as u32;
            count += usize::from(changes);
        }
        self.starts[count] = batch.len as u32;
        self.starts.truncate(count + 1);
    }

    #[inline(always)]
    fn count_usage(
        &mut self,
        batch: &Batch,
        rows: std::ops::Range<usize>,
        groups: impl Iterator<Item = usize> + Clone,
    ) {
        let cycles = self.steps.values[rows.clone()].iter().zip(&self.labels.values[rows.clone()]).zip(groups);
        for ((step, label), group) in cycles.clone() {
            self.usage.count(group, label.0, step.action.is_feedback().into());
        }
        if let Some(slot) = self.log.layout.slot(Role::Target.name()) {
            for ((_, group), row) in
                cycles.clone().zip(rows.clone()).filter(|(((step, _), _), _)| step.action == Action::Accept)
            {
                let [item, target] =
                    [Role::Item as usize, Role::COUNT + slot].map(|column| batch.columns[column].cell(row));
                self.usage.of(group).count_accept(item, target);
            }
        }
        if self.log.layout.has(Role::Offered) {
            for (((step, label), group), row) in
                cycles.zip(rows).filter(|(((step, _), _), _)| step.action.is_feedback())
            {
                let taken = (step.action == Action::Compound).then_some(label.0);
                self.usage.count_offers(group, batch.columns[Role::Offered as usize].cell(row), taken);
            }
        }
    }

    /// Counts usage by each row's own strategy.
    #[inline(never)]
    fn count_usage_by_row(&mut self, batch: &Batch) {
        let Some(slot) = self.strategy else { return self.count_usage(batch, 0..batch.len, std::iter::repeat(0)) };
        let codes = std::mem::take(&mut self.attributes[slot].values);
        self.usage_holds &= codes.iter().fold(true, |filled, &code| filled & (code != 0));
        self.count_usage(batch, 0..batch.len, codes.iter().map(|&code| code as usize));
        self.attributes[slot].values = codes;
    }

    /// Reads the columns, and notes what holds for the log as a whole.
    #[inline(never)]
    fn read_columns(&mut self, batch: &Batch) {
        self.read_steps(batch);
        let in_range = |cycle: u64| (cycle <= MAX_CYCLES as u64).then_some(cycle as u16);
        self.cycles.read(batch, Role::Cycle as usize, |cell| read_cycle(cell).and_then(in_range).unwrap_or(NO_CYCLE));
        match batch.columns[Role::Time as usize].instants() {
            Some(instants) => instants.clone_into(&mut self.times.values),
            None => batch.columns[Role::Time as usize].map(
                batch.len,
                &mut self.times.memo,
                &mut self.times.values,
                |cell| self.clock.read(cell),
            ),
        }
        for &(row, _) in batch.flaws {
            (self.steps.values[row], self.cycles.values[row]) = (Step::default(), NO_CYCLE);
        }
        self.unreadable_times += self.times.values.iter().filter(|&&time| time == BAD_TIME).count() as u64;
        let actions = self.steps.values.iter().fold(0, |actions, step| actions | step.action.bit());
        self.actions |= actions;
        let rows_of = |action: Action| {
            let rows = if actions & action.bit() == 0 { 0 } else { batch.len };
            self.steps.values[..rows]
                .iter()
                .enumerate()
                .filter(move |(_, step)| step.action == action)
                .map(|(row, _)| row)
        };
        self.ignored_rows += rows_of(Action::Ignore).count() as u64;
        for row in rows_of(Action::Unknown).filter(|_| self.log.layout.has(Role::Action)) {
            let place = Place { table: batch.table as u32, line: batch.line(row) as u32 };
            self.unknown.note(&String::from_utf8_lossy(batch.columns[Role::Action as usize].cell(row)), place);
        }
    }

    pub fn fold(&mut self, batch: &Batch, shards: &[Mutex<Shard>], values: &Mutex<Texts>) -> Result<()> {
        self.read_columns(batch);
        for (slot, attribute) in self.attributes.iter_mut().enumerate() {
            let mut held = None;
            attribute.read(batch, Role::COUNT + slot, |cell| {
                held.get_or_insert_with(|| values.lock().unwrap()).intern(cell)
            });
        }
        if self.usage_holds && self.log.has_usage() {
            self.count_usage_by_row(batch);
        }
        self.find_runs(batch);
        let Self { starts, parcels, nearby, steps, cycles, times, attributes, strategy, .. } = self;
        let rows = Values {
            steps: &steps.values,
            cycles: &cycles.values,
            times: &times.values,
            attributes,
            strategy: *strategy,
        };
        let runs = starts.windows(2).map(|bounds| {
            let (shard, hash) = key(batch, bounds[0] as usize).place();
            (shard, Run { start: bounds[0], end: bounds[1], hash })
        });
        if runs.len() * 2 <= batch.len {
            runs.for_each(|(shard, run)| parcels.0[shard].push(run));
            return parcels.deliver(shards, |shard, run| rows.mark(batch, run, shard));
        }
        for (_, run) in runs {
            let session = rows.mark(batch, run, nearby);
            check_length(nearby, session)?;
        }
        if nearby.marks.len() >= NEARBY_SESSIONS { self.share_nearby(shards) } else { Ok(()) }
    }

    /// Counts usage for the sessions that are kept, by the groups that they are in.
    pub fn recount(&mut self, batch: &Batch, shards: &[Shard]) {
        self.read_steps(batch);
        self.find_runs(batch);
        for run in 1..self.starts.len() {
            let rows = self.starts[run - 1] as usize..self.starts[run] as usize;
            let (shard, hash) = key(batch, rows.start).place();
            let shard = &shards[shard];
            if let Some(session) =
                shard.find(key(batch, rows.start), hash).filter(|&session| shard.marks[session].fate == Fate::Kept)
            {
                self.count_usage(batch, rows, std::iter::repeat(shard.groups[session] as usize));
            }
        }
    }

    #[inline(never)]
    pub fn share_nearby(&mut self, shards: &[Mutex<Shard>]) -> Result<()> {
        let nearby = &self.nearby;
        for row in 0..nearby.marks.len() as u32 {
            let (shard, hash) = nearby.names.key(row as usize).place();
            self.parcels.0[shard].push(Run { start: row, end: row + 1, hash });
        }
        self.parcels.deliver(shards, |shard, run| {
            let session = shard.find_or_add(nearby.names.key(run.start as usize), run.hash);
            shard.absorb(session, nearby, run.start as usize, self.strategy);
            session
        })?;
        self.nearby.clear();
        Ok(())
    }
}

/// A batch's columns, read.
struct Values<'a> {
    steps: &'a [Step],
    cycles: &'a [u16],
    times: &'a [i64],
    attributes: &'a [Mapped<u32>],
    strategy: Option<usize>,
}

impl Values<'_> {
    /// Returns the session's row in the shard.
    #[inline(always)]
    fn mark(&self, batch: &Batch, run: Run, shard: &mut Shard) -> usize {
        let rows = run.start as usize..run.end as usize;
        let session = shard.find_or_add(key(batch, rows.start), run.hash);
        let (mut marks, mut first): (Marks, _) = (shard.marks[session], NO_CYCLE);
        for ((&cycle, &step), &time) in
            self.cycles[rows.clone()].iter().zip(&self.steps[rows.clone()]).zip(&self.times[rows.clone()])
        {
            first = first.min(cycle);
            if cycle != NO_CYCLE && step.action as u8 <= Action::Empty as u8 {
                marks.add(cycle, step, time, &mut shard.tails);
            } else if step.action != Action::Ignore {
                (marks.is_odd, marks.rows) = (true, marks.rows + 1);
            }
        }
        shard.marks[session] = marks;
        for (slot, attribute) in self.attributes.iter().enumerate() {
            shard.offer(session, slot, attribute.values[rows.start], first, self.strategy);
        }
        session
    }
}
