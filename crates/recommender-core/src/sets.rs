//! The values of a feature whose cells are sets, such as `Comedy|Drama`.

use std::collections::HashMap;

/// The distinct sets of one feature, by number. Each member alone is a set too, under the member's own number.
#[derive(Clone, Debug, Default)]
pub(crate) struct Sets {
    /// Each set's members, rising.
    members: Vec<Vec<u32>>,
    numbers: HashMap<Vec<u32>, u32>,
}

fn sorted(mut members: Vec<u32>) -> Vec<u32> {
    members.sort_unstable();
    members.dedup();
    members
}

impl Sets {
    pub fn of_single_members(members: usize) -> Self {
        let mut sets = Self::default();
        for member in 0..members as u32 {
            sets.add(vec![member]);
        }
        sets
    }

    /// The set's number, which is new if the set is.
    pub fn add(&mut self, members: Vec<u32>) -> u32 {
        *self.numbers.entry(sorted(members)).or_insert_with_key(|members| {
            self.members.push(members.clone());
            self.members.len() as u32 - 1
        })
    }

    pub fn find(&self, members: Vec<u32>) -> Option<u32> {
        self.numbers.get(&sorted(members)).copied()
    }

    pub fn count(&self) -> usize {
        self.members.len()
    }

    /// The members of a set whose number is a feature's value. An unknown or missing value has none.
    pub fn members(&self, set: f64) -> &[u32] {
        if set >= 0.0 { &self.members[set as usize] } else { &[] }
    }

    /// Whether `set` has every member of `other`.
    pub fn has(&self, set: f64, other: f64) -> bool {
        let wanted = self.members(other);
        !wanted.is_empty() && wanted.iter().all(|member| self.members(set).contains(member))
    }

    /// The members that both have, over those that either has.
    pub fn overlap(&self, a: f64, b: f64) -> f64 {
        let (a, b) = (self.members(a), self.members(b));
        let shared = a.iter().filter(|member| b.binary_search(member).is_ok()).count();
        shared as f64 / (a.len() + b.len() - shared).max(1) as f64
    }
}
