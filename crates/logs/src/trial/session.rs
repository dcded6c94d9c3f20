//! One session, and a group of them.

use super::Usage;
use crate::{Action, Step};

/// The sessions whose lengths count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Population {
    Accepted,
    All,
}

#[derive(Clone, Copy, Debug)]
pub struct Session {
    /// A bit for each of its first 64 cycles that used the focus.
    pub(super) first_uses: u64,
    /// In milliseconds since 1970, if the log's times have dates.
    pub start: i64,
    /// In nanoseconds. Negative if it is not known.
    pub(super) duration: i64,
    pub(super) pause_seconds: f32,
    pub(super) row: u32,
    pub(super) part: u32,
    /// Among its part's.
    pub(super) first_step: u32,
    /// Its user's position among the group's users.
    pub member: u32,
    pub length: u16,
    /// The number of cycles that used the focus.
    pub used: u16,
    /// How many sessions its user had before it: by position, or else by time, or else by id.
    pub ordinal: u16,
    /// The gaps between its cycles that are longer than [`PAUSE_SECONDS`](crate::PAUSE_SECONDS).
    pub pauses: u16,
    pub(super) gaps: u16,
    /// The action of its last cycle; any feedback counts as `Other`.
    pub closing: Action,
}

/// A bit for each of the first 64 steps that is the focus.
#[inline]
pub(super) fn use_bits(steps: &[Step]) -> u64 {
    steps.iter().take(64).rev().fold(0, |bits, step| bits << 1 | u64::from(step.is_focus()))
}

impl Session {
    #[inline]
    pub fn feedback(&self) -> u16 {
        self.length - u16::from(self.closing != Action::Other)
    }

    /// Where its steps are among its part's, if the log has cycles.
    #[inline]
    pub(super) fn step_range(&self) -> std::ops::Range<usize> {
        self.first_step as usize..self.first_step as usize + usize::from(self.feedback())
    }

    #[inline]
    pub fn is_accepted(&self) -> bool {
        self.closing == Action::Accept
    }

    /// From its first cycle to its last, or to the last answer if the log has that.
    #[inline]
    pub fn seconds(&self) -> Option<f64> {
        (self.duration >= 0).then_some(self.duration as f64 / 1e9)
    }

    /// How many gaps between cycles those seconds are made of.
    #[inline]
    pub fn timed_cycles(&self) -> u16 {
        self.gaps
    }

    /// The length of its pauses in all.
    #[inline]
    pub fn pause_seconds(&self) -> f64 {
        self.pause_seconds.into()
    }

    /// Its row in the session table, by which a value for each session can be kept.
    #[inline]
    pub fn row(&self) -> usize {
        self.row as usize
    }
}

#[derive(Clone, Debug, Default)]
pub struct Group {
    pub name: String,
    /// Their numbers, rising.
    pub users: Vec<u32>,
    /// Its sessions in the order of their users. No part is empty, and none splits a user's.
    pub parts: Vec<Vec<Session>>,
    pub usage: Usage,
}

impl Group {
    pub fn size(&self) -> usize {
        self.parts.iter().map(Vec::len).sum()
    }

    pub fn sessions(&self) -> impl Iterator<Item = &Session> + Clone {
        self.parts.iter().flatten()
    }

    pub fn first(&self) -> &Session {
        &self.parts[0][0]
    }

    pub fn by_user(&self) -> impl Iterator<Item = (u32, &[Session])> {
        self.users.iter().copied().zip(self.parts.iter().flat_map(|part| part.chunk_by(|a, b| a.member == b.member)))
    }

    /// For each user, the sums of what `terms` gives for their sessions.
    #[inline]
    pub fn sums(&self, terms: impl Fn(&Session) -> [f64; 2]) -> Vec<[f64; 2]> {
        let mut sums = vec![[0.0; 2]; self.users.len()];
        for part in &self.parts {
            for session in part {
                let (sum, terms) = (&mut sums[session.member as usize], terms(session));
                *sum = [sum[0] + terms[0], sum[1] + terms[1]];
            }
        }
        sums
    }
}
