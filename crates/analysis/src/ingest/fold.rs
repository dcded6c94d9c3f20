//! The streaming pass over a log that has cycle numbers. It keeps no rows: it only marks sessions, and
//! leaves any that is not plainly sound to [`clean`](super::clean).

use std::collections::BTreeMap;
use std::sync::Mutex;

use critlab_tables::time::{BAD_TIME, Clock};
use critlab_tables::{Batch, Memo, Place, Result, Texts, Want, Watch};

use super::action::{UnknownWords, Vocabulary};
use super::marks::Marks;
use super::store::{Key, SHARDS, Shard};
use super::survey::Decisions;
use super::usage::{Labelled, Usage, UsageCounter};
use super::{ALL, Action, Fate, Log, Role, Step, Survey, read_cycle, too_long};
use crate::{MAX_CYCLES, MAX_GROUPS};

/// Repeated and ignored rows may take a session past the limit on cycles, but not this far.
const MOST_ROWS: u32 = 10 * MAX_CYCLES as u32;
const NO_CYCLE: u16 = u16::MAX;
const ROLES_READ: [Role; 7] =
    [Role::Session, Role::User, Role::Cycle, Role::Time, Role::Action, Role::Critique, Role::Offered];

pub(super) struct Folded {
    pub shards: Vec<Shard>,
    pub survey: Survey,
    pub unknown: UnknownWords,
    /// By the rows' own strategies, which is right if every row has one and every session is kept.
    pub usage: Option<BTreeMap<String, Usage>>,
    pub ignored_rows: u64,
    pub unreadable_times: u64,
}

/// Rows in a row that share their session and attributes.
#[derive(Clone, Copy)]
struct Run {
    start: u32,
    end: u32,
    hash: u32,
}

/// A column of a batch as values.
#[derive(Default)]
struct Mapped<T> {
    memo: Memo<T>,
    values: Vec<T>,
}

impl<T: Copy> Mapped<T> {
    #[inline]
    fn read(&mut self, batch: &Batch, role: Role, convert: impl FnMut(&[u8]) -> T) {
        batch.columns[role as usize].map(batch.len, &mut self.memo, &mut self.values, convert);
    }
}

/// One thread's reader of batches.
struct Worker<'a> {
    log: &'a Log,
    vocabulary: &'a Vocabulary,
    words: (Texts, Vec<Step>),
    clock: Clock,
    steps: Mapped<Step>,
    cycles: Mapped<u16>,
    times: Mapped<i64>,
    labels: Mapped<Labelled>,
    changes: Vec<bool>,
    starts: Vec<u32>,
    runs: Vec<Vec<Run>>,
    usage: UsageCounter<'a>,
    usage_holds: bool,
    actions: u16,
    unknown: UnknownWords,
    ignored_rows: u64,
    unreadable_times: u64,
}

#[inline(always)]
pub(super) fn key<'a>(batch: &Batch<'a>, row: usize) -> Key<'a> {
    Key { user: batch.columns[Role::User as usize].cell(row), id: batch.columns[Role::Session as usize].cell(row) }
}

impl<'a> Worker<'a> {
    fn new(log: &'a Log, vocabulary: &'a Vocabulary, decisions: &Decisions) -> Self {
        let (steps, cycles, times, labels, changes, starts, unknown) = Default::default();
        Self {
            log,
            vocabulary,
            words: (Texts::default(), vec![vocabulary.read("")]),
            clock: Clock::new(decisions.convention),
            steps,
            cycles,
            times,
            labels,
            changes,
            starts,
            runs: vec![Vec::new(); SHARDS],
            usage: UsageCounter::new(&log.options.syntax),
            usage_holds: true,
            actions: 0,
            unknown,
            ignored_rows: 0,
            unreadable_times: 0,
        }
    }

    fn read_steps(&mut self, batch: &Batch) {
        self.labels.read(batch, Role::Critique, |cell| self.usage.label(cell));
        if self.log.layout.has(Role::Action) {
            let (words, steps) = &mut self.words;
            self.steps.read(batch, Role::Action, |cell| {
                let word = words.intern(cell) as usize;
                if word == steps.len() {
                    steps.push(self.vocabulary.read(words.get(word as u32)));
                }
                steps[word]
            });
            return;
        }
        let target = self.log.layout.slot(Role::Target.name()).map(|slot| batch.columns[Role::COUNT + slot]);
        let [unit, compound] = [Action::Unit, Action::Compound].map(|action| self.vocabulary.step(action));
        let step = |(row, &(_, action)): (usize, &Labelled)| match (action, target.map(|target| target.cell(row))) {
            (Action::Unit, _) => unit,
            (Action::Compound, _) => compound,
            // The session's target may stand in another of its rows.
            (Action::Empty, Some([])) => Step { action: Action::Unknown, is_focus: false },
            (Action::Empty, Some(target)) if target == batch.columns[Role::Item as usize].cell(row) => {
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
        let keys = [Role::Session, Role::User].map(|role| &batch.columns[role as usize]);
        keys.into_iter().chain(&batch.columns[Role::COUNT..]).for_each(|column| column.mark_changes(&mut self.changes));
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
    fn count_usage(&mut self, batch: &Batch, group: usize, rows: std::ops::Range<usize>) {
        let (steps, labels) = (&self.steps.values[rows.clone()], &self.labels.values[rows.clone()]);
        let counts = self.usage.counts(group);
        steps
            .iter()
            .zip(labels)
            .for_each(|(step, label)| counts[label.0 as usize] += u64::from(step.action.is_feedback()));
        if self.log.layout.has(Role::Offered) {
            for ((step, label), row) in
                steps.iter().zip(labels).zip(rows).filter(|((step, _), _)| step.action.is_feedback())
            {
                let taken = (step.action == Action::Compound).then_some(label.0);
                self.usage.count_offers(group, batch.columns[Role::Offered as usize].cell(row), taken);
            }
        }
    }

    /// Reads the columns, and notes what holds for the log as a whole.
    fn read_columns(&mut self, batch: &Batch) {
        self.read_steps(batch);
        let in_range = |cycle: u64| (cycle <= MAX_CYCLES as u64).then_some(cycle as u16);
        self.cycles.read(batch, Role::Cycle, |cell| read_cycle(cell).and_then(in_range).unwrap_or(NO_CYCLE));
        match batch.columns[Role::Time as usize].instants() {
            Some(instants) => instants.clone_into(&mut self.times.values),
            None => self.times.read(batch, Role::Time, |cell| self.clock.read(cell)),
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

    fn fold(&mut self, batch: &Batch, shards: &[Mutex<Shard>]) -> Result<()> {
        self.read_columns(batch);
        self.find_runs(batch);
        let strategy = self.log.layout.slot(Role::Strategy.name());
        let groups = strategy.map(|slot| batch.columns[Role::COUNT + slot]);
        let counts_usage = self.usage_holds && self.log.has_usage();
        for run in 1..self.starts.len() {
            let (start, end) = (self.starts[run - 1], self.starts[run]);
            let (shard, hash) = key(batch, start as usize).place();
            self.runs[shard].push(Run { start, end, hash });
            if counts_usage {
                let name = groups.map_or(ALL.as_bytes(), |groups| groups.cell(start as usize));
                let group = self.usage.group(name);
                self.usage_holds &= (1..=MAX_GROUPS).contains(&group);
                self.count_usage(batch, group, start as usize..end as usize);
            }
        }
        // A shard that another thread holds is left for a second round.
        for waits in [false, true] {
            for (shard, lock) in shards.iter().enumerate() {
                let held = || if waits { lock.lock().ok() } else { lock.try_lock().ok() };
                if let Some(mut held) = (!self.runs[shard].is_empty()).then(held).flatten() {
                    self.runs[shard].iter().try_for_each(|&run| self.mark(batch, run, strategy, &mut held))?;
                    self.runs[shard].clear();
                }
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn mark(&self, batch: &Batch, run: Run, strategy: Option<usize>, shard: &mut Shard) -> Result<()> {
        let (rows, key) = (run.start as usize..run.end as usize, key(batch, run.start as usize));
        let session = shard.find_or_add(key, run.hash);
        let (mut marks, mut first): (Marks, _) = (shard.marks[session], NO_CYCLE);
        let (cycles, steps) = (&self.cycles.values[rows.clone()], &self.steps.values[rows.clone()]);
        for ((&cycle, &step), &time) in cycles.iter().zip(steps).zip(&self.times.values[rows.clone()]) {
            first = first.min(cycle);
            if cycle != NO_CYCLE && step.action as u8 <= Action::Empty as u8 {
                marks.add(cycle, step, time, &mut shard.tails);
            } else if step.action != Action::Ignore {
                (marks.is_odd, marks.rows) = (true, marks.rows + 1);
            }
        }
        for (slot, column) in batch.columns[Role::COUNT..].iter().enumerate() {
            marks.is_odd |= shard.names.offer(session, slot, column.cell(rows.start), first) && Some(slot) == strategy;
        }
        marks.is_odd |= key.id.is_empty();
        shard.marks[session] = marks;
        if marks.rows > MOST_ROWS && !key.id.is_empty() {
            return Err(too_long(&String::from_utf8_lossy(key.id)).into());
        }
        Ok(())
    }
}

fn wants(log: &Log, reads_times: bool) -> Vec<Want> {
    let needs_items = !log.layout.has(Role::Action);
    let mut wants = log.layout.wants(|role| ROLES_READ.contains(&role) || (role == Role::Item && needs_items));
    wants[Role::Time as usize] = log.layout.name(Role::Time).filter(|_| reads_times).map_or(Want::NOTHING, Want::time);
    wants
}

pub(super) fn fold(log: &Log, decisions: &Decisions, watch: &Watch) -> Result<Folded> {
    let vocabulary = Vocabulary::new(&log.options.actions, &decisions.focus);
    let shards: Vec<Mutex<Shard>> = Shard::all(log.layout.attributes.len()).into_iter().map(Mutex::new).collect();
    let start = || Worker::new(log, &vocabulary, decisions);
    let workers = log.tables.scan(&wants(log, true), watch, start, |worker, batch| worker.fold(batch, &shards))?;
    let shards: Vec<Shard> = shards.into_iter().map(|shard| shard.into_inner().unwrap()).collect();
    let (survey, unknown) = Default::default();
    let mut folded =
        Folded { shards, survey, unknown, usage: Some(BTreeMap::new()), ignored_rows: 0, unreadable_times: 0 };
    for worker in workers {
        folded.survey =
            folded.survey.merge(Survey { first_cycles: [0; 2], dates: worker.clock.evidence, actions: worker.actions });
        folded.unknown.merge(&worker.unknown);
        folded.ignored_rows += worker.ignored_rows;
        folded.unreadable_times += worker.unreadable_times;
        folded.usage = folded.usage.filter(|_| worker.usage_holds);
        folded.usage.iter_mut().zip([worker.usage]).for_each(|(all, own)| own.finish(all));
    }
    for [zero, one] in folded.shards.iter().flat_map(|shard| &shard.marks).map(Marks::first_cycles) {
        folded.survey.first_cycles = [folded.survey.first_cycles[0] + zero, folded.survey.first_cycles[1] + one];
    }
    Ok(folded)
}

/// Counts usage again, for the sessions that are kept and by the groups that they are in.
pub(super) fn recount(
    log: &Log,
    shards: &[Shard],
    decisions: &Decisions,
    watch: &Watch,
) -> Result<BTreeMap<String, Usage>> {
    let vocabulary = Vocabulary::new(&log.options.actions, &decisions.focus);
    let start = || Worker::new(log, &vocabulary, decisions);
    let workers = log.tables.scan(&wants(log, false), watch, start, |worker, batch| {
        worker.read_steps(batch);
        worker.find_runs(batch);
        for run in 1..worker.starts.len() {
            let rows = worker.starts[run - 1] as usize..worker.starts[run] as usize;
            let (shard, hash) = key(batch, rows.start).place();
            let shard = &shards[shard];
            if let Some(session) =
                shard.find(key(batch, rows.start), hash).filter(|&session| shard.marks[session].fate == Fate::Kept)
            {
                let group = worker.usage.group(shard.names.values.bytes(shard.groups[session]));
                worker.count_usage(batch, group, rows);
            }
        }
        Ok(())
    })?;
    let mut usage = BTreeMap::new();
    workers.into_iter().for_each(|worker| worker.usage.finish(&mut usage));
    Ok(usage)
}
