//! Each concern about a trial as a warning, with a next step.

use critlab_logs::Warning;

use super::terms::{PERCENT, TWO_DECIMALS, shorter_or_longer};
use crate::health::{Concern, Counted, OfGroup};
use crate::stats::{ENOUGH_USERS, Independence};
use crate::words::{count, counted, list, p_value};

fn association(test: &Independence, with: &str) -> String {
    format!("Cramér's V = {:.2} between group and {with}, {}", test.strength, p_value(test.p))
}

pub(crate) fn warning(concern: &Concern) -> Warning {
    match concern {
        Concern::TooFewUsers(sizes) => {
            let sizes = list(sizes.iter().map(|size| format!("{} has {}", size.group, size.value)));
            let message = format!(
                "Tests need at least {ENOUGH_USERS} users in a group, and {sizes}, so no verdict is given there."
            );
            Warning::new("too-few-users", message)
                .next("Treat the figures as a pilot; `critlab power` estimates the users needed.")
        }
        Concern::MissedTargets(shares) => {
            let shares =
                list(shares.iter().map(|share| format!("{} with {}", PERCENT.write(share.value), share.group)));
            let message =
                format!("Accepted items were often not the target: {shares}. Those sessions count as complete.");
            Warning::new("missed-targets", message)
                .next("If some users accepted anything, leave them out with --exclude-user.")
        }
        Concern::DifferentDays(test) => {
            let message = format!(
                "The groups ran on different days ({}), so anything that changed between days is mixed into the \
                 comparisons.",
                association(test, "day")
            );
            Warning::new("different-days", message)
                .next("Report it as a limitation, and next time assign strategies at random within each day.")
        }
        Concern::UnevenTasks(test) => {
            let message = format!(
                "Tasks are spread unevenly over the groups ({}), and some tasks take longer than others.",
                association(test, "target")
            );
            Warning::new("uneven-tasks", message).next("Prefer the comparisons adjusted for task.")
        }
        Concern::UnbalancedGroups { counted: what, largest, smallest } => {
            let noun = match what {
                Counted::Users => "user",
                Counted::Sessions => "session",
            };
            let message = format!(
                "Group sizes are out of balance: {} has {} and {} has {}.",
                largest.group,
                counted(largest.value, noun),
                smallest.group,
                count(smallest.value)
            );
            Warning::new("unbalanced-groups", message)
                .next("Unless that was planned, check the assignment and look for sessions lost from one group.")
        }
        &Concern::Learning { cycles, share, p, is_allowed_for } => {
            let message = format!(
                "Sessions got {} as users went on: by {} cycles ({}) each time a user's count of sessions doubled ({}).",
                shorter_or_longer(cycles),
                TWO_DECIMALS.write(cycles.abs()),
                PERCENT.write(share.abs()),
                p_value(p)
            );
            Warning::new("learning-effect", message).next(if is_allowed_for {
                "The comparisons allow for order, and the groups' means do not. Consider a longer training phase."
            } else {
                "Check that no strategy tended to come first, and consider a longer training phase."
            })
        }
        Concern::UnevenlyMissing(gaps) => {
            let share = |side: &OfGroup<f64>| format!("{} with {}", PERCENT.write(side.value), side.group);
            let gaps = list(
                gaps.iter().map(|gap| format!("{} ({} against {})", gap.metric, share(&gap.most), share(&gap.least))),
            );
            let message = format!("Values are missing more often in one group than in another for {gaps}.");
            Warning::new("missing-differs", message)
                .next("Those who answered may differ between the groups: report it, and find out why.")
        }
        &Concern::Concentration { few, users, share } => {
            let message = format!(
                "Just {few} of the {} supplied {} of the sessions, so the means mostly describe them.",
                counted(users, "user"),
                PERCENT.write(share)
            );
            Warning::new("few-users-dominate", message)
                .next("Rerun without them, with --exclude-user, and see whether the results hold.")
        }
    }
}
