//! Past sessions that ended with an accepted item, for the `experience` ranking.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use crate::resemblance::Acceptances;
use crate::{Case, Habits, MAX_FEATURES, Unit};

/// The unit critiques used in a session, whatever their values.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct UnitSet([u64; MAX_FEATURES * 2 / 64]);

impl UnitSet {
    pub fn insert(&mut self, unit: Unit) {
        self.0[unit.index() / 64] |= 1 << (unit.index() % 64);
    }

    pub fn words(&self) -> &[u64] {
        &self.0
    }

    pub fn size(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }
}

/// Users are told apart by any number, such as [`random::identity`](crate::random::identity) of their name.
#[derive(Clone, Debug, Default)]
pub struct History {
    /// How the people of those sessions choose, for `adaptive` to start from.
    pub habits: Option<Habits>,
    /// The sessions below, packed when they are first searched.
    packed: OnceLock<Vec<Acceptances>>,
    /// For each accepted case and set of critiques, its user, or `None` if several users share it.
    accepted: BTreeMap<Case, BTreeMap<UnitSet, Option<u64>>>,
}

impl History {
    pub fn add(&mut self, user: u64, critiques: impl IntoIterator<Item = Unit>, accepted: Case) {
        self.packed.take();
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

    /// For each accepted case, rising.
    pub(crate) fn acceptances(&self) -> &[Acceptances] {
        let pack = |(&case, sessions): (_, &BTreeMap<_, _>)| Acceptances::new(case, sessions);
        self.packed.get_or_init(|| self.accepted.iter().map(pack).collect())
    }
}
