//! Checks on how the trial was run. Each speaks only when it finds something that could mislead.

mod assignment;
mod participants;

use critlab_logs::Coded;
use rayon::prelude::*;

use crate::measures::Context;
use crate::stats::Independence;

/// Checks are many, so each asks for strong evidence.
const STRONG: f64 = 0.005;

/// Takes the sessions' targets too, where the log has them.
type Check = fn(&Context, Option<&Coded>) -> Option<Concern>;

const CHECKS: &[Check] = &[
    participants::too_few_users,
    participants::missed_targets,
    assignment::different_days,
    assignment::uneven_tasks,
    assignment::unbalanced_groups,
    participants::learning,
    participants::concentration,
];

/// A count or a share that belongs to a group.
#[derive(Clone, Debug)]
pub(crate) struct OfGroup<T> {
    pub group: String,
    pub value: T,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Counted {
    Users,
    Sessions,
}

#[derive(Clone, Debug)]
pub(crate) enum Concern {
    TooFewUsers(Vec<OfGroup<usize>>),
    /// The share of accepted items that were not the target.
    MissedTargets(Vec<OfGroup<f64>>),
    DifferentDays(Independence),
    UnevenTasks(Independence),
    UnbalancedGroups {
        counted: Counted,
        largest: OfGroup<usize>,
        smallest: OfGroup<usize>,
    },
    /// The change in length each time a user's count of sessions doubles, in cycles and as a share of the mean.
    Learning {
        cycles: f64,
        share: f64,
        p: f64,
    },
    /// `few` of the `users` supplied this share of the sessions.
    Concentration {
        few: usize,
        users: usize,
        share: f64,
    },
}

pub(crate) fn check(context: &Context, targets: Option<&Coded>) -> Vec<Concern> {
    CHECKS.par_iter().filter_map(|check| check(context, targets)).collect()
}
