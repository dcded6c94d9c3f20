//! The chance of giving up at each cycle, among the sessions that reach it.

use critlab_logs::Group;

use super::is_given_up;
use super::share::{Share, ShareSums};
use crate::measures::Context;

const MOST_CYCLES: usize = 50;

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct LeavingAtCycle {
    pub cycle: usize,
    #[serde(flatten)]
    pub left: Share,
}

pub(super) fn leaving(context: &Context, group: &Group) -> Vec<LeavingAtCycle> {
    let mut sums = [ShareSums::default(); MOST_CYCLES];
    // One user's, by their last cycle from 0. The last place is for all longer sessions.
    let mut ended = [0; MOST_CYCLES + 1];
    let mut given_up = [0; MOST_CYCLES + 1];
    for (_, sessions) in group.by_user() {
        let mut longest = 0;
        for session in sessions {
            let last = usize::from(session.length - 1).min(MOST_CYCLES);
            ended[last] += 1;
            given_up[last] += u32::from(is_given_up(session, context));
            longest = longest.max(last);
        }
        let mut running = sessions.len() as u32;
        for (cycle, sums) in sums.iter_mut().enumerate().take(longest + 1) {
            sums.add_user(running, std::mem::take(&mut given_up[cycle]));
            running -= std::mem::take(&mut ended[cycle]);
        }
    }
    let shares = sums.iter().map_while(|sums| sums.share(context.confidence));
    shares.zip(1..).map(|(left, cycle)| LeavingAtCycle { cycle, left }).collect()
}
