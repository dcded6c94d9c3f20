//! The streaming pass over a log that has cycle numbers. It keeps no rows: it only marks sessions, and
//! leaves any that is not plainly sound to [`clean`](super::clean).

mod parcels;
mod worker;

use std::collections::BTreeMap;
use std::sync::Mutex;

use critlab_tables::{Batch, Result, Texts, Want, Watch};
use rayon::prelude::*;

use super::action::{UnknownWords, Vocabulary};
use super::marks::Marks;
use super::store::{Key, Shard};
use super::survey::Decisions;
use super::usage::Usage;
use super::{ALL, Log, Role, Survey};
use worker::Worker;

const ROLES_READ: [Role; 7] =
    [Role::Session, Role::User, Role::Cycle, Role::Time, Role::Action, Role::Critique, Role::Offered];

pub(super) struct Folded {
    pub shards: Vec<Shard>,
    /// The texts of the attributes.
    pub values: Texts,
    pub survey: Survey,
    pub unknown: UnknownWords,
    /// By the rows' own strategies, which is right if every row has one and every session is kept.
    pub usage: Option<BTreeMap<String, Usage>>,
    pub ignored_rows: u64,
    pub unreadable_times: u64,
}

#[inline(always)]
pub(super) fn key<'a>(batch: &Batch<'a>, row: usize) -> Key<'a> {
    Key { user: batch.columns[Role::User as usize].cell(row), id: batch.columns[Role::Session as usize].cell(row) }
}

fn wants(log: &Log, reads_times: bool) -> Vec<Want> {
    let needs_items = log.has_targets();
    let mut wants = log.layout.wants(|role| ROLES_READ.contains(&role) || (role == Role::Item && needs_items));
    wants[Role::Time as usize] = log.layout.name(Role::Time).filter(|_| reads_times).map_or(Want::NOTHING, Want::time);
    wants
}

pub(super) fn fold(log: &Log, decisions: &Decisions, watch: &Watch) -> Result<Folded> {
    let vocabulary = Vocabulary::new(&log.options.actions, &decisions.focus);
    let shards: Vec<Mutex<Shard>> = Shard::all(log.layout.attributes.len()).into_iter().map(Mutex::new).collect();
    let start = || Worker::new(log, &vocabulary, decisions);
    let values = Mutex::default();
    let mut workers =
        log.tables.scan(&wants(log, true), watch, start, |worker, batch| worker.fold(batch, &shards, &values))?;
    workers.iter_mut().try_for_each(|worker| worker.share_nearby(&shards))?;
    let shards: Vec<Shard> = shards.into_iter().map(|shard| shard.into_inner().unwrap()).collect();
    let ((survey, unknown), values) = (Default::default(), values.into_inner().unwrap());
    let mut folded =
        Folded { shards, values, survey, unknown, usage: Some(BTreeMap::new()), ignored_rows: 0, unreadable_times: 0 };
    for worker in workers {
        folded.survey =
            folded.survey.merge(Survey { first_cycles: [0; 2], dates: worker.clock.evidence, actions: worker.actions });
        folded.unknown.merge(&worker.unknown);
        folded.ignored_rows += worker.ignored_rows;
        folded.unreadable_times += worker.unreadable_times;
        folded.usage = folded.usage.filter(|_| worker.usage_holds);
        let names = folded.values.iter().map(|name| if name.is_empty() { ALL } else { name });
        if let Some(all) = &mut folded.usage {
            worker.usage.finish(names, all);
        }
    }
    let add = |sum: [u64; 2], more: [u64; 2]| [sum[0] + more[0], sum[1] + more[1]];
    let of_shard = |shard: &Shard| shard.marks.iter().map(Marks::first_cycles).fold([0; 2], add);
    folded.survey.first_cycles = folded.shards.par_iter().map(of_shard).reduce(|| [0; 2], add);
    Ok(folded)
}

/// Counts usage again, for the sessions that are kept and by the groups that they are in.
pub(super) fn recount(
    log: &Log,
    shards: &[Shard],
    values: &Texts,
    decisions: &Decisions,
    watch: &Watch,
) -> Result<BTreeMap<String, Usage>> {
    let vocabulary = Vocabulary::new(&log.options.actions, &decisions.focus);
    let start = || Worker::new(log, &vocabulary, decisions);
    let workers = log.tables.scan(&wants(log, false), watch, start, |worker, batch| {
        worker.recount(batch, shards);
        Ok(())
    })?;
    let mut usage = BTreeMap::new();
    workers.into_iter().for_each(|worker| worker.usage.finish(values.iter(), &mut usage));
    Ok(usage)
}
