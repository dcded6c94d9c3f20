//! Why each `null` in the results is one.

use critlab_logs::Warning;

use crate::measures::{Context, GroupResult};
use crate::words::list;

struct Reason {
    code: &'static str,
    holds: fn(&GroupResult) -> bool,
    text: &'static str,
}

const REASONS: &[Reason] = &[
    Reason {
        code: "no-length",
        holds: |group| group.length.is_none(),
        text: "no session was accepted, so there is no length",
    },
    Reason {
        code: "no-frequency",
        holds: |group| group.frequency.is_none(),
        text: "no session has feedback, so there is no frequency",
    },
    Reason {
        code: "no-split",
        holds: |group| group.frequency.is_some() && group.split.is_none(),
        text: "there is no median split, because the frequencies do not vary or a half has no session with a length",
    },
    Reason {
        code: "no-welch",
        holds: |group| group.split.as_ref().is_some_and(|split| split.welch.is_none()),
        text: "there is no Welch test, because a half has one session or the lengths do not vary within the halves",
    },
    Reason {
        code: "empty-bucket",
        holds: |group| group.split.is_some() && group.buckets.iter().any(|bucket| bucket.band.length.is_none()),
        text: "a frequency bucket has no session with a length",
    },
    Reason {
        code: "no-same-cycle",
        holds: |group| group.frequency.is_some() && group.same_cycle.length.is_none(),
        text: "there is no same-cycle effect, because at no cycle was the focus both used and not used",
    },
    Reason {
        code: "between-users",
        holds: |group| {
            let effects = [&group.same_cycle.length, &group.same_cycle.completion];
            effects.into_iter().flatten().any(|effect| !effect.within_user)
        },
        text: "the same-cycle effect compares different people, and gets no verdict, because fewer than 6 users both \
               used and did not use the focus at one cycle",
    },
    Reason {
        code: "no-variance",
        holds: |group| group.length.is_some_and(|length| length.ci.is_none()),
        text: "the mean length has no interval, because there is one user or no variation between users",
    },
    Reason {
        code: "same-ending",
        holds: |group| group.completion.is_some() && group.completion_ci.is_none(),
        text: "completion has no interval, because it does not vary between users",
    },
];

/// Each reason, with the groups that it holds for.
pub(crate) fn explain(groups: &[GroupResult], context: &Context) -> Vec<Warning> {
    let mut warnings = Vec::new();
    let applies = |reason: &&Reason| match reason.code {
        "no-frequency" => context.has_use,
        "no-same-cycle" => context.has_cycles,
        _ => true,
    };
    for Reason { code, holds, text } in REASONS.iter().filter(applies) {
        let names: Vec<&String> = groups.iter().filter(|group| holds(group)).map(|group| &group.name).collect();
        if !names.is_empty() {
            warnings.push(Warning::aside(code, format!("For {}, {text}.", list(names))));
        }
    }
    warnings
}
