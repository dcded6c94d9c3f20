//! Why groups differ: where people leave, what they do, and the sessions themselves.
//!
//! Every kind of feedback gets a small number, its move (`moves`). One pass over a group's steps (`pass`) then
//! counts all that needs them, in small dense tables. Shares carry intervals by user (`share`).

mod by_cycle;
mod causes;
mod follows;
mod moves;
mod pass;
mod sentence;
mod sessions;
mod share;

use critlab_logs::{Action, Group, Session};
use rayon::prelude::*;

pub use by_cycle::LeavingAtCycle;
pub use causes::Cause;
pub use follows::{ACCEPT, Follow, LEAVE, START};
pub use sessions::{Deed, LengthCount, Strip};
pub use share::Share;

use crate::measures::Context;
use moves::Moves;
use pass::StepCounts;

/// Every group is searched for causes of leaving, but only this many, the largest, are described.
const MOST_GROUPS: usize = 50;

#[derive(Clone, Debug, Default, PartialEq, serde::Serialize)]
pub struct Why {
    /// The critiques after which one group left clearly more than the others, clearest first.
    pub causes: Vec<Cause>,
    /// The pairs of a group and a critique that were tested for that.
    pub tests: usize,
    /// The kinds of feedback that `follows` tells apart, most used first.
    pub common_moves: Vec<String>,
    pub groups: Vec<GroupWhy>,
}

#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct GroupWhy {
    pub name: String,
    pub leaving_by_cycle: Vec<LeavingAtCycle>,
    /// Most used first.
    pub leaving_after: Vec<LeavingAfter>,
    pub follows: Vec<Follow>,
    /// Of the critiques that followed another: those that were the same again.
    pub repeats: Option<Share>,
    /// Those that turned one of its features the other way.
    pub reversals: Option<Share>,
    pub lengths: Vec<LengthCount>,
    pub strips: Vec<Strip>,
}

/// Of the uses of one critique, those that were the last feedback of a session that was given up.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct LeavingAfter {
    pub critique: String,
    #[serde(flatten)]
    pub left: Share,
}

/// Most people leave without saying so. Only where a log records no acceptance can that not be told from success.
#[inline]
fn is_given_up(session: &Session, context: &Context) -> bool {
    if context.has_accepts { !session.is_accepted() } else { session.closing == Action::Abandon }
}

fn largest_groups(groups: &[Group]) -> Vec<usize> {
    let mut indexes: Vec<usize> = (0..groups.len()).collect();
    indexes.sort_by_key(|&index| std::cmp::Reverse(groups[index].size()));
    indexes.truncate(MOST_GROUPS);
    indexes.sort_unstable();
    indexes
}

fn describe(context: &Context, group: &Group, counts: &StepCounts, moves: &Moves, has_leaving: bool) -> GroupWhy {
    let confidence = context.confidence;
    let mut why = GroupWhy {
        name: group.name.clone(),
        leaving_by_cycle: Vec::new(),
        leaving_after: Vec::new(),
        follows: follows::listed(&counts.follows, moves),
        repeats: counts.repeats.share(confidence),
        reversals: counts.reversals.share(confidence).filter(|_| moves.have_directions()),
        lengths: sessions::lengths(group),
        strips: sessions::strips(context.trial, group),
    };
    if has_leaving {
        why.leaving_by_cycle = by_cycle::leaving(context, group);
        for (critique, sums) in moves.names.iter().zip(&counts.leaving) {
            why.leaving_after
                .extend(sums.share(confidence).map(|left| LeavingAfter { critique: critique.clone(), left }));
        }
    }
    why
}

pub(crate) fn explain(context: &Context) -> Why {
    let groups = &context.trial.groups;
    let moves = &Moves::new(context.trial);
    let counts: Vec<StepCounts> = groups.par_iter().map(|group| StepCounts::new(context, group, moves)).collect();
    let has_leaving = context.trial.sessions().any(|session| is_given_up(session, context));
    let search = causes::search(groups, &counts, moves, context.confidence);
    let describe = |index: usize| describe(context, &groups[index], &counts[index], moves, has_leaving);
    Why {
        causes: search.causes,
        tests: search.tests,
        common_moves: follows::common_moves(counts.iter().map(|counts| &counts.follows), moves),
        groups: largest_groups(groups).into_par_iter().map(describe).collect(),
    }
}
