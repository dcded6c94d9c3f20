//! Whether days, tasks and numbers were spread evenly over the groups.

use std::hash::Hash;

use critlab_logs::{Group, Session};
use critlab_tables::time::{DAY, is_time};
use foldhash::HashMap;
use rayon::prelude::*;

use super::{Concern, Counted, OfGroup, STRONG, Subject};
use crate::stats::Independence;
use crate::stats::distribution::chi_squared_tail;

/// Tests whether the keys that each group's sessions have are spread alike over the groups.
fn independence<'a, K: Ord + Copy + Send + Hash, Keys: Iterator<Item = K>>(
    groups: &'a [Group],
    keys_of: impl Fn(&'a Group) -> Keys + Sync,
) -> Option<Independence> {
    if groups.len() < 2 {
        return None;
    }
    let count = |group| {
        let mut counts = HashMap::<K, u64>::default();
        for key in keys_of(group) {
            *counts.entry(key).or_default() += 1;
        }
        let mut counts: Vec<(K, u64)> = counts.into_iter().collect();
        counts.sort_unstable();
        counts
    };
    let rows: Vec<Vec<(K, u64)>> = groups.par_iter().map(count).collect();
    let mut columns: Vec<K> = rows.iter().flatten().map(|&(key, _)| key).collect();
    columns.sort_unstable();
    columns.dedup();
    let numbered = |&(key, count): &(K, u64)| (columns.partition_point(|column| *column < key), count);
    Independence::test(&rows.iter().map(|row| row.iter().map(numbered).collect()).collect::<Vec<_>>())
}

/// A user's sessions on one day are one visit: they are not separate evidence.
pub(super) fn different_days(subject: &Subject) -> Option<Concern> {
    let day = |session: &Session| session.start.div_euclid(DAY);
    let is_same_visit = move |a: &Session, b: &Session| a.member == b.member && day(a) == day(b);
    let test = independence(&subject.context.trial.groups, |group| {
        let visits = group.parts.iter().flat_map(move |part| part.chunk_by(is_same_visit));
        visits.filter(|visit| is_time(visit[0].start)).map(move |visit| day(&visit[0]))
    })?;
    (test.p < STRONG && test.strength > 0.3).then_some(Concern::DifferentDays(test))
}

pub(super) fn uneven_tasks(subject: &Subject) -> Option<Concern> {
    let targets = subject.targets?;
    let test = independence(&subject.context.trial.groups, |group| {
        group.sessions().map(|session| targets.of(session)).filter(|&target| target != 0)
    })?;
    (test.p < STRONG && test.strength > 0.1).then_some(Concern::UnevenTasks(test))
}

fn imbalance(groups: &[Group], counted: Counted, least_ratio: f64) -> Option<Concern> {
    let size = |group: &Group| match counted {
        Counted::Users => group.users.len(),
        Counted::Sessions => group.size(),
    };
    let sized = |group: &Group| OfGroup { group: group.name.clone(), value: size(group) };
    let smallest = sized(groups.iter().min_by_key(|group| size(group))?);
    let largest = sized(groups.iter().max_by_key(|group| size(group))?);
    let even = groups.iter().map(size).sum::<usize>() as f64 / groups.len() as f64;
    let statistic = groups.iter().map(|group| (size(group) as f64 - even).powi(2) / even).sum();
    let is_real = chi_squared_tail(statistic, groups.len() as f64 - 1.0) < STRONG;
    let is_large = largest.value as f64 >= least_ratio * smallest.value as f64;
    (is_real && is_large).then_some(Concern::UnbalancedGroups { counted, largest, smallest })
}

pub(super) fn unbalanced_groups(subject: &Subject) -> Option<Concern> {
    let groups = &subject.context.trial.groups;
    imbalance(groups, Counted::Users, 1.2).or_else(|| imbalance(groups, Counted::Sessions, 2.0))
}
