//! Whether the users were enough, did the task, and stayed the same throughout.

use std::cmp::Reverse;

use critlab_logs::Group;

use super::{Concern, OfGroup, STRONG, Subject};
use crate::adjust::ORDER;
use crate::measures::Measure;
use crate::stats::{ENOUGH_USERS, Jackknife};

pub(super) fn too_few_users(subject: &Subject) -> Option<Concern> {
    let small = subject.context.trial.groups.iter().filter(|group| group.users.len() < ENOUGH_USERS);
    let sizes: Vec<_> = small.map(|group| OfGroup { group: group.name.clone(), value: group.users.len() }).collect();
    (!sizes.is_empty()).then_some(Concern::TooFewUsers(sizes))
}

/// Accepting any item also ends a session early.
pub(super) fn missed_targets(subject: &Subject) -> Option<Concern> {
    let groups = || subject.context.trial.groups.iter().filter(|group| group.usage.targets.accepted > 0);
    let share = |group: &Group| group.usage.targets.missed as f64 / group.usage.targets.accepted as f64;
    if !groups().any(|group| group.usage.targets.missed >= 3 && share(group) >= 0.1) {
        return None;
    }
    let shares = groups().map(|group| OfGroup { group: group.name.clone(), value: share(group) });
    Some(Concern::MissedTargets(shares.collect()))
}

/// One user's sums for the slope of length on place.
#[derive(Clone, Copy, Default)]
struct Trend {
    count: f64,
    places: f64,
    lengths: f64,
    squared_places: f64,
    products: f64,
}

impl Trend {
    fn add(&mut self, place: f64, length: f64) {
        self.count += 1.0;
        self.places += place;
        self.lengths += length;
        self.squared_places += place * place;
        self.products += place * length;
    }

    /// The user's part in the slope's numerator and denominator.
    fn moments(&self) -> [f64; 2] {
        if self.count < 2.0 {
            return [0.0; 2];
        }
        let mean_place = self.places / self.count;
        [self.products - mean_place * self.lengths, self.squared_places - mean_place * self.places]
    }
}

/// The slope of length, less its group's mean, on the log of a session's place among its user's, within each user.
pub(super) fn learning(subject: &Subject) -> Option<Concern> {
    let Subject { context, estimates, .. } = subject;
    let last_ordinal = context.trial.sessions().map(|session| session.ordinal).max().filter(|&last| last > 0)?;
    let doublings: Vec<f64> = (0..=last_ordinal).map(|before| (f64::from(before) + 1.0).log2()).collect();
    let mut trends = vec![Trend::default(); context.trial.users];
    let [mut all_cycles, mut all_sessions] = [0.0; 2];
    for (position, group) in context.trial.groups.iter().enumerate() {
        let Some(mean) = estimates.get(Measure::LENGTH, position).map(|length| length.observed) else { continue };
        all_cycles += mean.value * mean.weight;
        all_sessions += mean.weight;
        for session in group.sessions() {
            if let Some(length) = context.length(session) {
                let user = group.users[session.member as usize];
                trends[user as usize].add(doublings[usize::from(session.ordinal)], length - mean.value);
            }
        }
    }
    let slope = Jackknife::ratio_apart(&trends.iter().map(Trend::moments).collect::<Vec<_>>())?.estimate;
    let p = slope.p()?;
    let share = slope.value * all_sessions / all_cycles;
    let is_notable = p < STRONG && share.abs() >= 0.02 && slope.users >= ENOUGH_USERS;
    let is_allowed_for = estimates.adjusted_for.iter().any(|name| name == ORDER);
    is_notable.then_some(Concern::Learning { cycles: slope.value, share, p, is_allowed_for })
}

pub(super) fn concentration(subject: &Subject) -> Option<Concern> {
    const A_FEW: usize = 20;
    let users = subject.context.trial.users;
    let mut counts = vec![0; users];
    for (user, sessions) in subject.context.trial.groups.iter().flat_map(Group::by_user) {
        counts[user as usize] += sessions.len();
    }
    let total: usize = counts.iter().sum();
    if users > A_FEW {
        counts.select_nth_unstable_by_key(A_FEW, |&count| Reverse(count));
        counts.truncate(A_FEW);
    }
    counts.sort_unstable_by_key(|&count| Reverse(count));
    let mut supplied = 0;
    for (count, few) in counts.iter().take(A_FEW.min(users / 5)).zip(1..) {
        supplied += count;
        if supplied * 2 > total {
            return Some(Concern::Concentration { few, users, share: supplied as f64 / total as f64 });
        }
    }
    None
}
