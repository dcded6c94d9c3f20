//! Warnings about how the log was read, and about what could not be analysed.

use critlab_logs::{Trial, Warning};
use critlab_tables::time::{DAY, is_time};

use crate::AnalysisOptions;
use crate::factorial::Flaw;
use crate::measures::Context;
use crate::words::{count, list};

fn spans_several_days(trial: &Trial) -> bool {
    let mut days = trial.sessions().filter(|session| is_time(session.start)).map(|session| session.start / DAY);
    trial.undated > 0 || days.next().is_some_and(|first| days.any(|day| day != first))
}

pub(crate) fn about_reading(context: &Context, options: &AnalysisOptions) -> Vec<Warning> {
    let trial = context.trial;
    let mut warnings = trial.intake.warnings(options.keep_ids);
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
    if trial.intake.dates_unsettled && spans_several_days(trial) {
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
