//! The share of all sessions accepted by each cycle.

use super::Context;
use crate::stats::{Interval, Scale, Spread};
use critlab_logs::Group;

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
struct Change {
    ended: u64,
    accepted: u64,
    aw: f64,
    awx: f64,
    aw_squared: f64,
}

pub(super) fn completion_curve(context: &Context, group: &Group) -> Option<Vec<CurvePoint>> {
    let longest = group.sessions().map(|session| session.length).max().filter(|_| context.has_accepts)?;
    let (mut changes, mut users, mut lengths) =
        (vec![Change::default(); longest.into()], Spread::default(), Vec::new());
    let size = group.size() as f64;
    for (_, sessions) in group.by_user() {
        let own = sessions.len() as f64;
        let (w, x) = (1.0 / (size - own), own / (size - own));
        users.add(x, own);
        sessions.iter().for_each(|session| changes[usize::from(session.length) - 1].ended += 1);
        lengths.clear();
        lengths
            .extend(sessions.iter().filter(|session| session.is_accepted()).map(|session| usize::from(session.length)));
        lengths.sort_unstable();
        for (before, length) in lengths.iter().enumerate() {
            let change = &mut changes[length - 1];
            change.accepted += 1;
            change.aw += w;
            change.awx += w * x;
            change.aw_squared += (2 * before + 1) as f64 * w * w;
        }
    }
    let mut sum = Change::default();
    let point = |(at, change): (usize, Change)| {
        let running = group.size() as u64 - sum.ended;
        sum = Change {
            ended: sum.ended + change.ended,
            accepted: sum.accepted + change.accepted,
            aw: sum.aw + change.aw,
            awx: sum.awx + change.awx,
            aw_squared: sum.aw_squared + change.aw_squared,
        };
        let share = sum.accepted as f64 / size;
        let squares = share * share * users.squared_shifts - 2.0 * share * sum.awx + sum.aw_squared;
        // What is left of the terms' cancelling is rounding.
        let squared_shifts = if squares > 1e-11 * sum.aw_squared { squares } else { 0.0 };
        let spread = Spread { shifts: share * users.shifts - sum.aw, squared_shifts, ..users };
        CurvePoint {
            cycle: at + 1,
            running,
            accepted: sum.accepted,
            share,
            ci: spread.estimate(share).interval(Scale::Share, context.confidence),
        }
    };
    Some(changes.into_iter().enumerate().map(point).collect())
}
