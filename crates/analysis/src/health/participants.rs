//! Whether the users were enough, did the task, and stayed the same throughout.

use std::cmp::Reverse;

use critlab_logs::{Coded, Group};

use super::{Concern, OfGroup, STRONG};
use crate::measures::Context;
use crate::stats::{ENOUGH_USERS, Jackknife};

pub(super) fn too_few_users(context: &Context, _: Option<&Coded>) -> Option<Concern> {
    let small = context.trial.groups.iter().filter(|group| group.users.len() < ENOUGH_USERS);
    let sizes: Vec<_> = small.map(|group| OfGroup { group: group.name.clone(), value: group.users.len() }).collect();
    (!sizes.is_empty()).then_some(Concern::TooFewUsers(sizes))
}

/// Accepting any item also ends a session early.
pub(super) fn missed_targets(context: &Context, _: Option<&Coded>) -> Option<Concern> {
    let groups = || context.trial.groups.iter().filter(|group| group.usage.targets.accepted > 0);
    let share = |group: &Group| group.usage.targets.missed as f64 / group.usage.targets.accepted as f64;
    if !groups().any(|group| group.usage.targets.missed >= 3 && share(group) >= 0.1) {
        return None;
    }
    let shares = groups().map(|group| OfGroup { group: group.name.clone(), value: share(group) });
    Some(Concern::MissedTargets(shares.collect()))
}

/// The slope of length on the log of a session's place among its user's, within each user and group.
pub(super) fn learning(context: &Context, _: Option<&Coded>) -> Option<Concern> {
    let trial = context.trial;
    let last_ordinal = trial.sessions().map(|session| session.ordinal).max()?;
    let doublings: Vec<f64> = (0..=last_ordinal).map(|before| (f64::from(before) + 1.0).log2()).collect();
    let mut moments = vec![[0.0; 2]; trial.users];
    let [mut all_cycles, mut all_sessions] = [0.0; 2];
    for (user, sessions) in trial.groups.iter().flat_map(Group::by_user).filter(|(_, sessions)| sessions.len() > 1) {
        let [mut count, mut places, mut cycles, mut squared_places, mut products] = [0.0; 5];
        for session in sessions {
            if let Some(length) = context.length(session) {
                let place = doublings[usize::from(session.ordinal)];
                count += 1.0;
                places += place;
                cycles += length;
                squared_places += place * place;
                products += place * length;
            }
        }
        if count > 1.0 {
            let [covariation, variation] = &mut moments[user as usize];
            *covariation = *covariation + products - places * cycles / count;
            *variation = *variation + squared_places - places * places / count;
            all_cycles += cycles;
            all_sessions += count;
        }
    }
    let users: Vec<u32> = (0..trial.users as u32).collect();
    let slope = Jackknife::ratio(&users, &moments)?.estimate;
    let p = slope.p()?;
    let share = slope.value * all_sessions / all_cycles;
    let is_notable = p < STRONG && share.abs() >= 0.02 && slope.users >= ENOUGH_USERS;
    is_notable.then_some(Concern::Learning { cycles: slope.value, share, p })
}

pub(super) fn concentration(context: &Context, _: Option<&Coded>) -> Option<Concern> {
    const A_FEW: usize = 20;
    let users = context.trial.users;
    let mut counts = vec![0; users];
    for (user, sessions) in context.trial.groups.iter().flat_map(Group::by_user) {
        counts[user as usize] += sessions.len();
    }
    counts.sort_unstable_by_key(|&count| Reverse(count));
    let total: usize = counts.iter().sum();
    let mut supplied = 0;
    for (count, few) in counts.iter().take(A_FEW.min(users / 5)).zip(1..) {
        supplied += count;
        if supplied * 2 > total {
            return Some(Concern::Concentration { few, users, share: supplied as f64 / total as f64 });
        }
    }
    None
}
