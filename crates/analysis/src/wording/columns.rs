//! How metrics, scales, covariates and moderators were read, and what is wrong with them.

use critlab_logs::Warning;

use super::terms::TWO_DECIMALS;
use crate::columns::{Columns, Note};
use crate::words::{counted, list};
use crate::{Analysis, Reliability};

/// Below this, the items of a scale are not usually taken to measure one thing.
const ACCEPTABLE_ALPHA: f64 = 0.6;

pub(super) fn reliability(scale: &Reliability) -> String {
    let [low, high] = scale.range;
    let reversed = scale.items.iter().filter(|item| item.reversed).count();
    let mut text =
        format!("The {} scale is the mean of {} from {low} to {high}", scale.name, counted(scale.items.len(), "item"));
    if reversed > 0 {
        text += &format!(", {reversed} of them reversed");
    }
    match scale.alpha {
        Some(alpha) => {
            let basis = counted(scale.n, "complete questionnaire");
            format!("{text} (Cronbach's α = {} over {basis}).", TWO_DECIMALS.write(alpha))
        }
        None => format!("{text}; too little varies for Cronbach's α."),
    }
}

pub(crate) fn of_note(note: &Note) -> Warning {
    match note {
        Note::Empty { column } => {
            Warning::new("empty-column", format!("The column `{column}` has no value in any session, and is left out."))
        }
        Note::Numbered { column, ladder } => {
            let mut answers: Vec<_> = ladder.numbers.iter().collect();
            answers.sort_by(|(_, a), (_, b)| a.total_cmp(b));
            let answers: Vec<String> = answers.iter().map(|(word, number)| format!("{word} = {number}")).collect();
            Warning::new("answers-in-words", format!("In {column}, read {}.", answers.join(", ")))
                .next("If that is wrong, give each with --answer WORD=NUMBER.")
        }
        Note::RangeAssumed { scale, range: [low, high] } => {
            let message =
                format!("Reversed items of {scale} on a range of {low} to {high}, going by the answers given.");
            Warning::new("range-assumed", message)
                .next(format!("Declare it in [scales.{scale}]: range = [{low}, {high}]."))
        }
    }
}

fn unreliable(scale: &Reliability) -> Option<Warning> {
    let alpha = scale.alpha?;
    let contrary = scale.items.iter().filter(|item| item.item_rest.is_some_and(|correlation| correlation < 0.0));
    let contrary = list(contrary.map(|item| &item.name));
    let message =
        format!("The items of {} do not agree well (Cronbach's α = {}).", scale.name, TWO_DECIMALS.write(alpha));
    if !contrary.is_empty() {
        let step = format!("The answers to {contrary} run against the others: check which items are reversed.");
        return Some(Warning::new("unreliable-scale", message).next(step));
    }
    (alpha < ACCEPTABLE_ALPHA)
        .then(|| Warning::new("unreliable-scale", message).next("Consider reporting them one by one."))
}

pub(crate) fn warnings(columns: &Columns, analysis: &Analysis) -> Vec<Warning> {
    let mut warnings: Vec<Warning> = columns.notes.iter().map(of_note).collect();
    warnings.extend(analysis.scales.iter().filter_map(unreliable));
    for covariate in columns.covariates.iter().filter(|covariate| covariate.missing > 0) {
        let sessions = counted(covariate.missing, "session");
        let message =
            format!("The covariate {} is missing for {sessions}. They stay in, as a category apart.", covariate.name);
        warnings.push(Warning::new("covariate-missing", message));
    }
    for moderator in &columns.moderators {
        let name = &moderator.name;
        if analysis.moderators.iter().all(|moderation| moderation.moderator != *name) {
            let message = format!(
                "The moderator {name} has no test: it needs two groups that can be compared at two of its values."
            );
            warnings.push(Warning::new("no-moderation", message));
        } else if moderator.missing > 0 {
            let sessions = counted(moderator.missing, "session");
            let message = format!("The moderator {name} is missing for {sessions}, which its tests leave out.");
            warnings.push(Warning::new("moderator-missing", message));
        }
    }
    warnings
}
