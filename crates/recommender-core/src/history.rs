//! Past sessions that ended with an accepted item, for the `experience` ranking.

use std::collections::BTreeMap;

use crate::{Case, Habits, MAX_FEATURES, Unit};

/// The unit critiques used in a session, whatever their values.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct UnitSet([u64; MAX_FEATURES * 2 / 64]);

impl UnitSet {
    pub fn insert(&mut self, unit: Unit) {
        self.0[unit.index() / 64] |= 1 << (unit.index() % 64);
    }

    fn jaccard(&self, other: &Self) -> f64 {
        let count = |join: fn(u64, u64) -> u64| -> u32 {
            self.0.iter().zip(&other.0).map(|(&a, &b)| join(a, b).count_ones()).sum()
        };
        f64::from(count(|a, b| a & b)) / f64::from(count(|a, b| a | b).max(1))
    }
}

/// Users are told apart by any number, such as [`random::identity`](crate::random::identity) of their name.
#[derive(Clone, Debug, Default)]
pub struct History {
    /// How the people of those sessions choose, for `adaptive` to start from.
    pub habits: Option<Habits>,
    /// For each accepted case and set of critiques, its user, or `None` if several users share it.
    accepted: BTreeMap<Case, BTreeMap<UnitSet, Option<u64>>>,
}

impl History {
    pub fn add(&mut self, user: u64, critiques: impl IntoIterator<Item = Unit>, accepted: Case) {
        let mut units = UnitSet::default();
        for unit in critiques {
            units.insert(unit);
        }
        let owner = self.accepted.entry(accepted).or_default().entry(units).or_insert(Some(user));
        *owner = owner.filter(|&owner| owner == user);
    }

    /// Numbers that differ if the sessions do.
    pub fn digest(&self) -> impl Iterator<Item = u64> {
        let sessions =
            self.accepted.iter().flat_map(|(&case, sessions)| sessions.iter().map(move |session| (case, session)));
        let sessions =
            sessions.flat_map(|(case, (units, user))| [case as u64, user.unwrap_or(0)].into_iter().chain(units.0));
        sessions.chain(self.habits.iter().flat_map(Habits::digest))
    }

    pub(crate) fn cases(&self) -> impl Iterator<Item = Case> {
        self.accepted.keys().copied()
    }

    /// The greatest overlap between `units` and the critiques of another user's session that accepted `case`.
    pub(crate) fn resemblance(&self, case: Case, units: &UnitSet, user: Option<u64>) -> f64 {
        let sessions = self.accepted.get(&case).into_iter().flatten();
        let of_others = sessions.filter(|(_, owner)| owner.is_none() || **owner != user);
        of_others.map(|(past, _)| past.jaccard(units)).fold(0.0, f64::max)
    }
}
