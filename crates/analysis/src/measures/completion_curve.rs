//! The share of all sessions accepted by each cycle.

use critlab_logs::Group;

use super::Context;
use crate::stats::{Interval, Scale, Spread};

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct CurvePoint {
    pub cycle: usize,
    /// The sessions that lasted to this cycle.
    pub running: u64,
    pub accepted: u64,
    pub share: f64,
    pub ci: Interval,
}

/// Leaving out a user with `n` of the `N` sessions, `a` of them accepted so far, shifts a share `p` by
/// `p x - a w`, where `w = 1 / (N - n)` and `x = n w`. The sums of those terms change only when a session ends.
#[derive(Clone, Copy, Default)]
struct Sums {
    ended: u64,
    accepted: u64,
    aw: f64,
    awx: f64,
    aw_squared: f64,
}

impl Sums {
    fn add(&mut self, change: &Self) {
        self.ended += change.ended;
        self.accepted += change.accepted;
        self.aw += change.aw;
        self.awx += change.awx;
        self.aw_squared += change.aw_squared;
    }
}

pub(super) fn measure(context: &Context, group: &Group) -> Option<Vec<CurvePoint>> {
    if !context.has_accepts {
        return None;
    }
    let longest = group.sessions().map(|session| session.length).max()?;
    let size = group.size() as f64;
    let mut changes = vec![Sums::default(); longest.into()];
    let mut users = Spread::default();
    let mut accepted_lengths = Vec::new();
    for (_, sessions) in group.by_user() {
        let n = sessions.len() as f64;
        let w = 1.0 / (size - n);
        let x = n / (size - n);
        users.add(x, n);
        accepted_lengths.clear();
        for session in sessions {
            changes[usize::from(session.length) - 1].ended += 1;
            if session.is_accepted() {
                accepted_lengths.push(usize::from(session.length));
            }
        }
        accepted_lengths.sort_unstable();
        for (before, length) in accepted_lengths.iter().enumerate() {
            let aw_squared = (2 * before + 1) as f64 * w * w;
            changes[length - 1].add(&Sums { ended: 0, accepted: 1, aw: w, awx: w * x, aw_squared });
        }
    }
    let mut sums = Sums::default();
    let mut curve = Vec::with_capacity(changes.len());
    for (change, cycle) in changes.iter().zip(1..) {
        let running = size as u64 - sums.ended;
        sums.add(change);
        let share = sums.accepted as f64 / size;
        let squares = share * share * users.squared_shifts - 2.0 * share * sums.awx + sums.aw_squared;
        // What is left of the terms' cancelling is rounding.
        let squared_shifts = if squares > 1e-11 * sums.aw_squared { squares } else { 0.0 };
        let spread = Spread { shifts: share * users.shifts - sums.aw, squared_shifts, ..users };
        let ci = spread.estimate(share).interval(Scale::Share, context.confidence);
        curve.push(CurvePoint { cycle, running, accepted: sums.accepted, share, ci });
    }
    Some(curve)
}
