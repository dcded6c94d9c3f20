//! Warnings about how the log was read, and about what could not be analysed.

use critlab_logs::{Trial, Warning};
use critlab_tables::time::{DAY, is_time};

use crate::adjust::ORDER;
use crate::compare::{Choice, MOST_GROUPS_PAIRED};
use crate::factorial::Flaw;
use crate::measures::Clock;
use crate::measures::Context;
use crate::words::{count, counted, list};
use crate::{Analysis, AnalysisOptions};

fn spans_several_days(trial: &Trial) -> bool {
    let mut days = trial.sessions().filter(|session| is_time(session.start)).map(|session| session.start / DAY);
    trial.undated > 0 || days.next().is_some_and(|first| days.any(|day| day != first))
}

pub(crate) fn about_reading(context: &Context, options: &AnalysisOptions) -> Vec<Warning> {
    let trial = context.trial;
    let mut warnings = trial.ingest.warnings(options.keep_ids);
    warnings.retain(|warning| warning.code != "no-strategy" || options.by.is_empty());
    if !context.has_accepts {
        let message = "No session has an `accept`, so lengths are over all sessions and there is no completion.";
        warnings
            .push(Warning::new("no-accept", message).next("If a word in the log means it, add --action WORD=accept."));
    }
    if !trial.respelt.is_empty() {
        let pairs = list(trial.respelt.iter().map(|(spelling, name)| format!("`{spelling}` as `{name}`")));
        warnings.push(Warning::new("respelt-groups", format!("Counted {pairs}: they differ only in letter case.")));
    }
    if trial.ingest.dates_unsettled && spans_several_days(trial) {
        let message = "Day and month cannot be told apart in the dates, so sessions are ordered by id, and one that \
                       spans two dates has no duration.";
        warnings.push(Warning::new("ambiguous-dates", message).next("Add --dates day-first or --dates month-first."));
    }
    warnings
}

pub(crate) fn no_factorial(flaw: &Flaw) -> Warning {
    let reason = match flaw {
        Flaw::UnknownGroup(name) => format!("`{name}` is not one of the groups"),
        Flaw::OneLevel { factor } => format!("`{factor}` has only one level"),
        Flaw::EmptyCells { filled, needed } => {
            format!("only {filled} of the {} combinations of levels have sessions", count(*needed))
        }
    };
    Warning::new("no-factorial", format!("There are no main effects, because {reason}."))
        .next("Compare the groups in pairs, or keep a full design with --where.")
}

/// `None` if the user chose it.
pub(crate) fn baseline(name: &str, choice: Choice) -> Option<Warning> {
    let reason = match choice {
        Choice::Asked => return None,
        Choice::NamedAsControl => "its name marks it as the control",
        Choice::Largest => "no group is larger",
    };
    let message = format!(
        "With more than {MOST_GROUPS_PAIRED} groups, each is compared with one baseline. That is {name}, because {reason}."
    );
    Some(Warning::new("baseline", message).next("Choose another with --baseline NAME."))
}

pub(crate) fn confounded(analysis: &Analysis) -> Option<Warning> {
    let comparison = analysis.comparisons.iter().find(|comparison| !comparison.confounded_with.is_empty())?;
    let terms = list(&comparison.confounded_with);
    let message = format!(
        "The difference between {} and {} cannot be told apart from the effect of {terms}, so it gets no verdict.",
        comparison.b, comparison.a
    );
    Some(Warning::new("confounded", message).next(if comparison.confounded_with == [ORDER] {
        "Nearly everyone met the groups in one order. Next time, vary the order between users."
    } else {
        "Leave out any covariate that the group decides, and vary the order between users."
    }))
}

pub(crate) fn pauses(analysis: &Analysis, clock: &Clock) -> Option<Warning> {
    let minutes = critlab_logs::PAUSE_SECONDS / 60.0;
    if clock.keeps_pauses {
        let message = format!(
            "Gaps of over {minutes} minutes between cycles are usual in this log, so they count as time spent."
        );
        return Some(Warning::aside("long-gaps", message));
    }
    let pauses: u64 = analysis.strategies.iter().filter_map(|group| Some(group.time?.pauses)).sum();
    let message = format!(
        "Times leave out {} of over {minutes} minutes: such a cycle counts as the mean of its session's others.",
        counted(pauses, "pause")
    );
    (pauses > 0).then(|| Warning::new("pauses", message))
}

pub(crate) fn curves_cut(groups: usize, last_cycle: usize) -> Warning {
    let message = format!(
        "With {} groups, the curves by cycle stop at cycle {last_cycle}; every other result uses all cycles.",
        count(groups)
    );
    Warning::aside("curves-cut", message)
}
