//! Past sessions packed for one question, which `experience` asks many times a cycle: how like this session is the
//! likest that accepted a case?

use std::collections::BTreeMap;

use crate::Case;
use crate::history::UnitSet;

/// The past sessions that accepted one case.
#[derive(Clone, Debug)]
pub(crate) struct Acceptances {
    pub case: Case,
    /// By the number of unit critiques that a session used.
    by_size: Vec<Sessions>,
    /// The words of a [`UnitSet`] that any of them uses.
    words: usize,
}

#[derive(Clone, Debug, Default)]
struct Sessions {
    /// Their sets of unit critiques, one after another.
    sets: Vec<u64>,
    /// `None` where several users share a set.
    users: Vec<Option<u64>>,
}

impl Acceptances {
    pub fn new(case: Case, sessions: &BTreeMap<UnitSet, Option<u64>>) -> Self {
        let last_used = |units: &UnitSet| units.words().iter().rposition(|&word| word != 0);
        let words = 1 + sessions.keys().filter_map(last_used).max().unwrap_or(0);
        let mut by_size: Vec<Sessions> = Vec::new();
        for (units, &user) in sessions {
            by_size.resize_with(by_size.len().max(units.size() + 1), Sessions::default);
            by_size[units.size()].sets.extend(&units.words()[..words]);
            by_size[units.size()].users.push(user);
        }
        Self { case, by_size, words }
    }

    /// The greatest Jaccard overlap between `units` and the critiques of a session that is not `user`'s alone.
    pub fn resemblance(&self, units: &UnitSet, user: Option<u64>) -> f64 {
        let used = units.size();
        let mut best = 0.0;
        for (size, sessions) in self.by_size.iter().enumerate().skip(1) {
            let overlap = |shared: usize| shared as f64 / (size + used - shared) as f64;
            let possible = size.min(used);
            if !sessions.users.is_empty() && overlap(possible) > best {
                let shared = most_shared(sessions, &units.words()[..self.words], user, possible as u32);
                best = overlap(shared as usize).max(best);
            }
        }
        best
    }
}

vectorised! {
    /// The most unit critiques that another user's session has in common with `units`. It stops at `possible`.
    fn most_shared(sessions: &Sessions, units: &[u64], user: Option<u64>, possible: u32) -> u32 {
        let mut most = 0;
        for (set, &owner) in sessions.sets.chunks_exact(units.len()).zip(&sessions.users) {
            let mut shared = (set[0] & units[0]).count_ones();
            for word in 1..units.len() {
                shared += (set[word] & units[word]).count_ones();
            }
            if shared > most && (owner.is_none() || owner != user) {
                most = shared;
                if most == possible {
                    break;
                }
            }
        }
        most
    }
}
