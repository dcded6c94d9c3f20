//! Checks on how the trial was run. Each speaks only when it finds something that could mislead.

mod assignment;
mod missing;
mod participants;

use critlab_logs::Coded;
use rayon::prelude::*;

use crate::measures::{Context, Definition, Estimates};
use crate::stats::Independence;

/// Checks are many, so each asks for strong evidence.
const STRONG: f64 = 0.005;

/// What a check may look at.
pub(crate) struct Subject<'a> {
    pub context: &'a Context<'a>,
    /// The sessions' targets, where the log has them.
    pub targets: Option<&'a Coded<'a>>,
    pub definitions: &'a [Definition<'a>],
    pub estimates: &'a Estimates,
}

type Check = fn(&Subject) -> Option<Concern>;

const CHECKS: &[Check] = &[
    participants::too_few_users,
    participants::missed_targets,
    assignment::different_days,
    assignment::uneven_tasks,
    assignment::unbalanced_groups,
    participants::learning,
    participants::concentration,
    missing::uneven_gaps,
];

/// The groups in which a metric is missing most and least often, with the shares missing.
#[derive(Clone, Debug)]
pub(crate) struct Gap {
    pub metric: String,
    pub most: OfGroup<f64>,
    pub least: OfGroup<f64>,
}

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
        is_allowed_for: bool,
    },
    /// The metrics whose values are missing more often in one group than in another.
    UnevenlyMissing(Vec<Gap>),
    /// `few` of the `users` supplied this share of the sessions.
    Concentration {
        few: usize,
        users: usize,
        share: f64,
    },
}

pub(crate) fn check(subject: &Subject) -> Vec<Concern> {
    CHECKS.par_iter().filter_map(|check| check(subject)).collect()
}
