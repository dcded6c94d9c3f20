//! The one pass over a group's steps.

use critlab_logs::Group;

use super::follows::FollowCounts;
use super::is_given_up;
use super::moves::{MOST_MOVES, Moves, Turns};
use super::share::ShareSums;
use crate::measures::Context;

pub(super) struct StepCounts {
    /// By move: its uses, and those that were the last feedback of a session given up.
    pub leaving: Vec<ShareSums>,
    pub follows: FollowCounts,
    /// Of the critiques that followed another in their session.
    pub repeats: ShareSums,
    pub reversals: ShareSums,
}

/// One user's counts, which are cleared as they are added to the group's.
struct UserCounts {
    uses: [u32; MOST_MOVES],
    left: [u32; MOST_MOVES],
    /// A bit for each move that the user made.
    moves_made: u64,
    later_critiques: u32,
    repeats: u32,
    reversals: u32,
}

impl StepCounts {
    pub fn new(context: &Context, group: &Group, moves: &Moves) -> Self {
        let mut counts = Self {
            leaving: vec![ShareSums::default(); moves.names.len()],
            follows: FollowCounts::default(),
            repeats: ShareSums::default(),
            reversals: ShareSums::default(),
        };
        let mut user = UserCounts {
            uses: [0; MOST_MOVES],
            left: [0; MOST_MOVES],
            moves_made: 0,
            later_critiques: 0,
            repeats: 0,
            reversals: 0,
        };
        for (_, sessions) in group.by_user() {
            for session in sessions {
                let mut last_move = None;
                let mut last_critique = Turns::NONE;
                for &step in context.trial.steps(session) {
                    let (this_move, critique) = moves.of(step);
                    user.count(this_move, critique, last_critique);
                    counts.follows.count(last_move, this_move);
                    last_move = Some(this_move);
                    last_critique = if critique.is_critique() { critique } else { last_critique };
                }
                let has_left = is_given_up(session, context);
                if let Some(last_move) = last_move {
                    user.left[last_move] += u32::from(has_left);
                }
                if context.trial.has_cycles {
                    counts.follows.count_ending(last_move, session.is_accepted());
                }
            }
            counts.take(&mut user);
        }
        counts
    }

    #[inline]
    fn take(&mut self, user: &mut UserCounts) {
        use std::mem::take;
        while user.moves_made != 0 {
            let made = user.moves_made.trailing_zeros() as usize;
            self.leaving[made].add_user(take(&mut user.uses[made]), take(&mut user.left[made]));
            user.moves_made &= user.moves_made - 1;
        }
        self.repeats.add_user(user.later_critiques, take(&mut user.repeats));
        self.reversals.add_user(take(&mut user.later_critiques), take(&mut user.reversals));
    }
}

impl UserCounts {
    /// With no branch, since which of these hold cannot be foreseen.
    #[inline]
    fn count(&mut self, this_move: usize, critique: Turns, last_critique: Turns) {
        self.uses[this_move] += 1;
        self.moves_made |= 1 << this_move;
        self.later_critiques += u32::from(critique.is_critique() & last_critique.is_critique());
        self.repeats += u32::from(critique.repeats(last_critique));
        self.reversals += u32::from(critique.reverses(last_critique));
    }
}
