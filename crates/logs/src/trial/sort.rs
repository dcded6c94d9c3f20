//! Sorts gathered sessions into groups, by user and then by start.

use std::collections::BTreeMap;

use critlab_tables::time::{DAY, NO_TIME, is_time};
use critlab_tables::{Problem, Result, Texts, usual_spellings};
use rayon::prelude::*;

use super::{Group, Session, Trial};
use crate::MAX_GROUPS;
use crate::ingest::store::Shard;
use crate::ingest::{Fate, Gathered};

/// Each spelling of a group's name, with the name. Of those that differ only in case, the commonest stands.
fn name_groups(shards: &[Shard], values: &Texts, keeps_case: bool) -> Result<BTreeMap<String, String>> {
    let count = |mut counts: Vec<u64>, shard: &Shard| {
        shard
            .groups
            .iter()
            .zip(&shard.marks)
            .for_each(|(&group, marks)| counts[group as usize] += u64::from(marks.fate == Fate::Kept));
        counts
    };
    let add = |a: Vec<u64>, b: Vec<u64>| a.into_iter().zip(b).map(|(a, b)| a + b).collect();
    let counts =
        shards.par_iter().with_min_len(16).fold(|| vec![0; values.count()], count).reduce_with(add).unwrap_or_default();
    let sessions: BTreeMap<&str, u64> =
        values.iter().zip(counts).filter(|(_, count)| *count > 0).take(MAX_GROUPS + 1).collect();
    if sessions.len() > MAX_GROUPS {
        let problem = Problem::new("the log is past the limit of 1,000 groups");
        return Err(problem.remedy("Group by a column with fewer values, or keep some with --where.").into());
    }
    let usual = usual_spellings(sessions.iter().map(|(&name, &count)| (name, count)));
    Ok(sessions
        .keys()
        .zip(usual)
        .map(|(&name, usual)| (name.into(), if keeps_case { name } else { usual }.into()))
        .collect())
}

/// A shard's sessions for each group, with `member` holding the user's number in the shard.
struct Sorted {
    groups: Vec<Vec<Session>>,
    users: u32,
    undated: u64,
}

/// The sessions kept, each as its user's rank, its start and its row in one number, rising.
fn by_user_and_start(shard: &Shard, rank: impl Fn(usize) -> u32, users: usize, ignores_time: bool) -> Vec<u128> {
    let kept = || shard.marks.iter().enumerate().filter(|(_, marks)| marks.fate == Fate::Kept);
    let mut next = vec![0; users + 1];
    kept().for_each(|(row, _)| next[rank(row) as usize + 1] += 1);
    (0..users).for_each(|user| next[user + 1] += next[user]);
    let mut order = vec![0; next[users]];
    for (row, marks) in kept() {
        let (user, start) = (rank(row), if ignores_time { 0 } else { marks.earliest as u64 ^ (1 << 63) });
        order[next[user as usize]] = (u128::from(user) << 96) | (u128::from(start) << 32) | row as u128;
        next[user as usize] += 1;
    }
    order.chunk_by_mut(|a, b| a >> 96 == b >> 96).for_each(<[u128]>::sort_unstable);
    order
}

/// `group_of` gives each value's group, of `groups` in all.
fn sort_shard(shard: &Shard, number: usize, group_of: &[u16], groups: usize, dates_unsettled: bool) -> Sorted {
    let (names, mut users) = (&shard.names, Texts::default());
    let user_of: Vec<u32> = (0..shard.marks.len()).map(|row| users.intern(names.key(row).user)).collect();
    let mut alphabetical: Vec<u32> = (0..users.count() as u32).collect();
    alphabetical.sort_unstable_by_key(|&user| users.bytes(user));
    let mut ranks = vec![0; alphabetical.len()];
    alphabetical.iter().zip(0u32..).for_each(|(&user, rank)| ranks[user as usize] = rank);
    let mut order = by_user_and_start(shard, |row| ranks[user_of[row] as usize], ranks.len(), dates_unsettled);
    let id = |place: &u128| names.key(*place as u32 as usize).id;
    for tied in order.chunk_by_mut(|a, b| a >> 32 == b >> 32).filter(|tied| tied.len() > 1) {
        tied.sort_unstable_by_key(|place| (id(place).len(), id(place)));
    }
    let (group, mut sizes) = (|row: u32| usize::from(group_of[shard.groups[row as usize] as usize]), vec![0; groups]);
    order.iter().for_each(|&place| sizes[group(place as u32)] += 1);
    let mut sorted = Sorted { groups: sizes.into_iter().map(Vec::with_capacity).collect(), users: 0, undated: 0 };
    // Rank 0 is no user at all: each such session is its own.
    for own in order.chunk_by(|a, b| a >> 96 == b >> 96 && a >> 96 != 0) {
        for (ordinal, row) in own.iter().map(|&place| place as u32).enumerate() {
            let marks = &shard.marks[row as usize];
            let is_timed = !marks.is_untimed && marks.rows > 1;
            let is_undated = is_timed && dates_unsettled && marks.earliest / DAY != marks.latest / DAY;
            sorted.undated += u64::from(is_undated);
            sorted.groups[group(row)].push(Session {
                focus: marks.words(&shard.tails).next().unwrap_or_default().focus,
                start: if is_time(marks.latest) { marks.earliest } else { NO_TIME },
                duration: if is_timed && !is_undated { marks.latest - marks.earliest } else { -1 },
                row,
                tail: marks.tail,
                member: sorted.users,
                length: marks.rows as u16,
                used: marks.words(&shard.tails).map(|word| word.focus.count_ones() as u16).sum(),
                ordinal: ordinal.min(u16::MAX.into()) as u16,
                closing: marks.closing,
                shard: number as u8,
            });
        }
        sorted.users += 1;
    }
    sorted
}

impl Trial {
    /// With `keeps_case`, as for ids, group names that differ in letter case are different groups.
    pub fn new(gathered: Gathered, keeps_case: bool) -> Result<Self> {
        let Gathered { intake, shards, values, attributes, usage, first_cycle } = gathered;
        let spellings = name_groups(&shards, &values, keeps_case)?;
        let names: Vec<&String> =
            spellings.iter().filter(|(spelling, name)| spelling == name).map(|(name, _)| name).collect();
        let position =
            |text: &str| spellings.get(text).and_then(|name| names.binary_search(&name).ok()).unwrap_or(0) as u16;
        let positions: Vec<u16> = values.iter().map(position).collect();
        let sort = |(number, shard): (usize, Shard)| {
            (sort_shard(&shard, number, &positions, names.len(), intake.dates_unsettled), (shard.names, shard.tails))
        };
        let (mut sorted, shards): (Vec<Sorted>, _) = shards.into_par_iter().enumerate().map(sort).unzip();
        let parts_of =
            |position: usize| sorted.iter_mut().map(|shard| std::mem::take(&mut shard.groups[position])).collect();
        let parts: Vec<Vec<Vec<Session>>> = (0..names.len()).map(parts_of).collect();
        let join = |(parts, name): (Vec<Vec<Session>>, &&String)| {
            let (mut group, mut first_user) = (Group { name: name.to_string(), parts, ..Group::default() }, 0);
            for (part, shard) in group.parts.iter_mut().zip(&sorted) {
                for session in part {
                    let user = first_user + session.member;
                    group.users.extend((group.users.last() != Some(&user)).then_some(user));
                    session.member = group.users.len() as u32 - 1;
                }
                first_user += shard.users;
            }
            group.parts.retain(|part| !part.is_empty());
            usage
                .iter()
                .filter(|(spelling, _)| spellings.get(*spelling) == Some(name))
                .for_each(|(_, more)| group.usage.merge(more));
            group
        };
        Ok(Self {
            groups: parts.into_par_iter().zip(&names).map(join).collect(),
            users: sorted.iter().map(|shard| shard.users as usize).sum(),
            undated: sorted.iter().map(|shard| shard.undated).sum(),
            respelt: spellings.into_iter().filter(|(spelling, name)| spelling != name).collect(),
            intake,
            decimal: None,
            attributes,
            shards,
            values,
            first_cycle,
        })
    }
}
