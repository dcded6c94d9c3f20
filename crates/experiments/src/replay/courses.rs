//! How sessions went, logged or played, counted in integers so that the counts merge exactly.

use std::collections::BTreeMap;

use critlab_analysis::stats::Jackknife;
use serde::{Deserialize, Serialize};

/// Some sessions: how many, how many were accepted, and the cycles of those and of all.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Lengths {
    pub count: u64,
    pub accepted: u64,
    pub accepted_cycles: u64,
    pub cycles: u64,
}

impl Lengths {
    pub fn of(length: usize, is_accepted: bool) -> Self {
        let (accepted, cycles) = (u64::from(is_accepted), length as u64);
        Self { count: 1, accepted, accepted_cycles: accepted * cycles, cycles }
    }

    pub fn merge(&mut self, other: &Self) {
        self.count += other.count;
        self.accepted += other.accepted;
        self.accepted_cycles += other.accepted_cycles;
        self.cycles += other.cycles;
    }

    /// Of the accepted ones. NaN if there are none.
    pub fn mean_length(&self) -> f64 {
        self.accepted_cycles as f64 / self.accepted as f64
    }

    pub fn completion(&self) -> f64 {
        self.accepted as f64 / self.count as f64
    }
}

/// What sessions did at one cycle.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct AtCycle {
    pub accepted: u64,
    pub feedback: u64,
    pub compound: u64,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Courses {
    pub by_user: BTreeMap<u64, Lengths>,
    /// From cycle 1.
    pub by_cycle: Vec<AtCycle>,
}

impl Courses {
    fn at(&mut self, cycle: usize) -> &mut AtCycle {
        if self.by_cycle.len() < cycle {
            self.by_cycle.resize(cycle, AtCycle::default());
        }
        &mut self.by_cycle[cycle - 1]
    }

    pub fn count_feedback(&mut self, cycle: usize, is_compound: bool) {
        let counts = self.at(cycle);
        counts.feedback += 1;
        counts.compound += u64::from(is_compound);
    }

    pub fn count_session(&mut self, user: u64, length: usize, is_accepted: bool) {
        self.at(length).accepted += u64::from(is_accepted);
        self.by_user.entry(user).or_default().merge(&Lengths::of(length, is_accepted));
    }

    pub fn merge(&mut self, other: &Self) {
        for (&user, more) in &other.by_user {
            self.by_user.entry(user).or_default().merge(more);
        }
        for (cycle, more) in (1..).zip(&other.by_cycle) {
            let counts = self.at(cycle);
            counts.accepted += more.accepted;
            counts.feedback += more.feedback;
            counts.compound += more.compound;
        }
    }

    pub fn total(&self) -> Lengths {
        let mut total = Lengths::default();
        for lengths in self.by_user.values() {
            total.merge(lengths);
        }
        total
    }

    /// The mean of some function of length, over the sessions accepted by cycle `horizon`.
    fn mean_of(&self, horizon: usize, function: impl Fn(f64) -> f64) -> Option<f64> {
        let lengths = || (1..).zip(self.by_cycle.iter().take(horizon));
        let sessions: u64 = lengths().map(|(_, counts)| counts.accepted).sum();
        let sum: f64 = lengths().map(|(length, counts)| function(f64::from(length)) * counts.accepted as f64).sum();
        (sessions > 0).then(|| sum / sessions as f64)
    }

    /// The mean length of accepted sessions, had everyone given up after cycle `horizon`.
    pub fn mean_length_within(&self, horizon: usize) -> Option<f64> {
        self.mean_of(horizon, |length| length)
    }

    /// The standard deviation of the accepted sessions' lengths.
    pub fn spread(&self) -> Option<f64> {
        let mean = self.mean_length_within(usize::MAX)?;
        self.mean_of(usize::MAX, |length| (length - mean).powi(2)).map(f64::sqrt)
    }

    /// `users` has every user of the log, rising, so that estimates which share users can be compared.
    fn ratio(&self, users: &[u64], parts: impl Fn(&Lengths) -> [u64; 2]) -> Option<Jackknife> {
        let number = |user: &u64| users.partition_point(|other| other < user) as u32;
        let numbers: Vec<u32> = self.by_user.keys().map(number).collect();
        let sums: Vec<[f64; 2]> = self.by_user.values().map(|lengths| parts(lengths).map(|sum| sum as f64)).collect();
        Jackknife::ratio(&numbers, &sums)
    }

    /// The mean length of the accepted sessions.
    pub fn length(&self, users: &[u64]) -> Option<Jackknife> {
        self.ratio(users, |lengths| [lengths.accepted_cycles, lengths.accepted])
    }

    pub fn length_of_all(&self, users: &[u64]) -> Option<Jackknife> {
        self.ratio(users, |lengths| [lengths.cycles, lengths.count])
    }

    pub fn completion(&self, users: &[u64]) -> Option<Jackknife> {
        self.ratio(users, |lengths| [lengths.accepted, lengths.count])
    }
}
