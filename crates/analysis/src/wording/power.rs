//! The plan for a next trial, in words.

use critlab_logs::{Trial, Warning};

use super::columns::of_note;
use super::terms::{Notation, PERCENT, percent_of, shorter_or_longer};
use crate::measures::{Kind, MetricLevel};
use crate::power::Power;
use crate::words::{Style, counted};

const SMALL_PILOT: usize = 20;

fn effect(plan: &Power) -> String {
    let Power { measure, effect, .. } = plan;
    match measure.kind {
        Kind::Length => format!("sessions {} {}", percent_of(*effect), shorter_or_longer(-effect)),
        _ if measure.is_cost() => format!("a change of {} in {}", PERCENT.signed(-effect), measure.label),
        _ => format!("a change of {} in {}", Notation::of(measure).write(*effect), measure.label),
    }
}

pub(crate) fn sentence(plan: &Power) -> String {
    let [between, within] = plan.plans;
    let mut text = format!(
        "To detect {} with {} power at α = {}, a trial needs {} for each strategy if each meets one strategy, or {} in \
         all if each meets both",
        effect(plan),
        PERCENT.write(plan.power),
        (plan.confidence.alpha() * 1e6).round() / 1e6,
        counted(between.users_per_strategy, "user"),
        counted(within.users, "user"),
    );
    if plan.level == MetricLevel::Session {
        let sessions = Style::Decimals(1).write(plan.variation.sessions_per_user);
        text += &format!("; a user does {sessions} sessions with a strategy on average");
    }
    text + "."
}

pub(crate) fn warnings(plan: &Power, trial: &Trial) -> Vec<Warning> {
    let mut warnings = trial.ingest.warnings(false);
    warnings.extend(plan.notes.iter().map(of_note));
    if plan.variation.within_users == 0.0 && plan.variation.user_by_strategy == plan.variation.between_users {
        let message = "The pilot does not show how alike one user's values are, so the plan assumes no gain from \
                       repeated sessions or from meeting both strategies, and may ask for too many users.";
        warnings.push(Warning::new("no-repeats", message));
    }
    if trial.users < SMALL_PILOT {
        let message = format!("The variation rests on only {}, so the plan is rough.", counted(trial.users, "user"));
        warnings
            .push(Warning::new("small-pilot", message).next("It allows for that; a larger pilot may ask for fewer."));
    }
    warnings
}
