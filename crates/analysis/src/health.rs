//! Checks on how the trial was run. Each speaks only when it finds something that could mislead.

use critlab_tables::time::{DAY, is_time};
use foldhash::HashMap;
use rayon::prelude::*;

use crate::Warning;
use crate::measures::Context;
use crate::stats::distribution::chi_squared_tail;
use crate::stats::{ENOUGH_USERS, Independence, Jackknife};
use crate::words::{Style, count, counted, list, p_value};
use critlab_logs::{Coded, Group, Session};

/// Checks are many, so each asks for strong evidence.
const STRONG: f64 = 0.005;
const PERCENT: Style = Style::Percent(0);

type Check = fn(&Context, Option<&Coded>) -> Option<Warning>;
const CHECKS: [Check; 7] =
    [too_few_users, missed_targets, different_days, uneven_tasks, unbalanced_groups, learning, concentration];

pub(crate) fn check(context: &Context, targets: Option<&Coded>) -> Vec<Warning> {
    CHECKS.par_iter().filter_map(|check| check(context, targets)).collect()
}

fn too_few_users(context: &Context, _: Option<&Coded>) -> Option<Warning> {
    let small = context.trial.groups.iter().filter(|group| group.users.len() < ENOUGH_USERS);
    let named: Vec<String> = small.map(|group| format!("{} has {}", group.name, group.users.len())).collect();
    let message = format!(
        "Tests need at least {ENOUGH_USERS} users in a group, and {}, so no verdict is given there.",
        list(&named)
    );
    (!named.is_empty()).then(|| {
        Warning::new("too-few-users", message)
            .next("Treat the figures as a pilot; `critlab power` estimates the users needed.")
    })
}

/// Accepting any item also ends a session early.
fn missed_targets(context: &Context, _: Option<&Coded>) -> Option<Warning> {
    let groups = context.trial.groups.iter().filter(|group| group.usage.targets.accepted > 0);
    let share = |group: &Group| group.usage.targets.missed as f64 / group.usage.targets.accepted as f64;
    let shares = || list(groups.clone().map(|group| format!("{} with {}", PERCENT.write(share(group)), group.name)));
    groups.clone().any(|group| group.usage.targets.missed >= 3 && share(group) >= 0.1).then(|| {
        let message =
            format!("Accepted items were often not the target: {}. Those sessions count as complete.", shares());
        Warning::new("missed-targets", message)
            .next("If some users accepted anything, leave them out with --exclude-user.")
    })
}

/// For each group, its counts by a key, with the keys numbered in order.
fn cross_table<K: Ord + Copy + Send + std::hash::Hash>(
    groups: &[Group],
    keys: impl Fn(&Group, &mut dyn FnMut(K)) + Sync,
) -> Vec<Vec<(usize, u64)>> {
    let count = |group: &Group| {
        let mut counts = HashMap::<K, u64>::default();
        keys(group, &mut |key| *counts.entry(key).or_default() += 1);
        let mut counts: Vec<(K, u64)> = counts.into_iter().collect();
        counts.sort_unstable();
        counts
    };
    let rows: Vec<Vec<(K, u64)>> = groups.par_iter().map(count).collect();
    let mut columns: Vec<K> = rows.iter().flatten().map(|cell| cell.0).collect();
    columns.sort_unstable();
    columns.dedup();
    rows.iter()
        .map(|row| row.iter().map(|(key, count)| (columns.binary_search(key).unwrap_or(0), *count)).collect())
        .collect()
}

/// A user's sessions on one day are one visit: they are not separate evidence.
fn different_days(context: &Context, _: Option<&Coded>) -> Option<Warning> {
    let day = |session: &Session| session.start.div_euclid(DAY);
    let table = cross_table(Some(&context.trial.groups).filter(|groups| groups.len() > 1)?, |group, visit| {
        let visits = group.parts.iter().flat_map(|part| part.chunk_by(|a, b| a.member == b.member && day(a) == day(b)));
        visits.filter(|visit| is_time(visit[0].start)).for_each(|own| visit(day(&own[0])));
    });
    let test = Independence::test(&table).filter(|test| test.p < STRONG && test.strength > 0.3)?;
    let message = format!(
        "The groups ran on different days (Cramér's V = {:.2} between group and day, {}), so anything that changed between days is mixed into the comparisons.",
        test.strength,
        p_value(test.p)
    );
    Some(
        Warning::new("different-days", message)
            .next("Report it as a limitation, and next time assign strategies at random within each day."),
    )
}

fn uneven_tasks(context: &Context, targets: Option<&Coded>) -> Option<Warning> {
    let targets = targets?;
    let table = cross_table(&context.trial.groups, |group, visit| {
        group.sessions().map(|session| targets.of(session)).filter(|&target| target != 0).for_each(visit);
    });
    let test = Independence::test(&table).filter(|test| test.p < STRONG && test.strength > 0.1)?;
    let message = format!(
        "Tasks are spread unevenly over the groups (Cramér's V = {:.2} between group and target, {}), and some tasks take longer than others.",
        test.strength,
        p_value(test.p)
    );
    Some(Warning::new("uneven-tasks", message).next("Prefer the comparisons adjusted for task."))
}

fn unbalanced_groups(context: &Context, _: Option<&Coded>) -> Option<Warning> {
    let groups = &context.trial.groups;
    let check = |noun: &str, size: fn(&Group) -> usize, least_ratio: f64| {
        let (smallest, largest) =
            (groups.iter().min_by_key(|group| size(group))?, groups.iter().max_by_key(|group| size(group))?);
        let even = groups.iter().map(size).sum::<usize>() as f64 / groups.len() as f64;
        let p = chi_squared_tail(
            groups.iter().map(|group| (size(group) as f64 - even).powi(2) / even).sum(),
            groups.len() as f64 - 1.0,
        );
        let message = format!(
            "Group sizes are out of balance: {} has {} and {} has {}.",
            largest.name,
            counted(size(largest), noun),
            smallest.name,
            count(size(smallest))
        );
        (p < STRONG && size(largest) as f64 >= least_ratio * size(smallest) as f64).then_some(message)
    };
    let message = check("user", |group| group.users.len(), 1.2).or_else(|| check("session", Group::size, 2.0))?;
    Some(
        Warning::new("unbalanced-groups", message)
            .next("Unless that was planned, check the assignment and look for sessions lost from one group."),
    )
}

/// The slope of length on the log of a session's place among its user's, within each user and group.
fn learning(context: &Context, _: Option<&Coded>) -> Option<Warning> {
    let trial = context.trial;
    let doublings: Vec<f64> = (0..=trial.sessions().map(|session| session.ordinal).max()?)
        .map(|before| (f64::from(before) + 1.0).log2())
        .collect();
    let (mut moments, mut total) = (vec![[0.0; 2]; trial.users], [0.0; 2]);
    for (user, sessions) in trial.groups.iter().flat_map(Group::by_user).filter(|(_, sessions)| sessions.len() > 1) {
        let [mut n, mut x, mut y, mut xx, mut xy] = [0.0; 5];
        for session in sessions {
            let (length, counts) = context.length(session);
            let (counts, place) = (f64::from(counts), doublings[usize::from(session.ordinal)]);
            [n, x, y, xx, xy] = [
                n + counts,
                x + counts * place,
                y + counts * length,
                xx + counts * place * place,
                xy + counts * place * length,
            ];
        }
        if n > 1.0 {
            let own = &mut moments[user as usize];
            (*own, total) = ([own[0] + xy - x * y / n, own[1] + xx - x * x / n], [total[0] + y, total[1] + n]);
        }
    }
    let slope = Jackknife::ratio(&(0..trial.users as u32).collect::<Vec<_>>(), &moments)?.estimate;
    let (p, share) = (slope.p()?, slope.value * total[1] / total[0]);
    let message = format!(
        "Sessions got {} as users went on: by {} cycles ({}) each time a user's count of sessions doubled ({}).",
        if slope.value < 0.0 { "shorter" } else { "longer" },
        Style::Decimals(2).write(slope.value.abs()),
        PERCENT.write(share.abs()),
        p_value(p)
    );
    let step = "Check that no strategy tended to come first, and consider a longer training phase.";
    (p < STRONG && share.abs() >= 0.02 && slope.users >= ENOUGH_USERS)
        .then(|| Warning::new("learning-effect", message).next(step))
}

fn concentration(context: &Context, _: Option<&Coded>) -> Option<Warning> {
    const A_FEW: usize = 20;
    let (mut sessions, users) = (vec![0; context.trial.users], context.trial.users);
    context.trial.groups.iter().flat_map(Group::by_user).for_each(|(user, own)| sessions[user as usize] += own.len());
    sessions.sort_unstable_by_key(|&own| std::cmp::Reverse(own));
    let (total, mut supplied) = (sessions.iter().sum::<usize>(), 0);
    let few = 1 + sessions.iter().take(A_FEW.min(users / 5)).position(|own| {
        supplied += own;
        supplied * 2 > total
    })?;
    let message = format!(
        "Just {few} of the {} supplied {} of the sessions, so the means mostly describe them.",
        counted(users, "user"),
        PERCENT.write(supplied as f64 / total as f64)
    );
    Some(
        Warning::new("few-users-dominate", message)
            .next("Rerun without them, with --exclude-user, and see whether the results hold."),
    )
}
