//! One replayed session in the terminal.

use critlab_experiments::replay::{Trace, TracedCycle, Weighed};

use crate::Summary;

fn scored(item: &Weighed) -> String {
    let compatibility = item.compatibility.map(|share| format!(", compatibility {share:.2}")).unwrap_or_default();
    let misses = if item.misses.is_empty() { String::new() } else { format!(", misses {}", item.misses.join(", ")) };
    format!("score {:.3}: similarity {:.3}{compatibility}{misses}", item.score, item.similarity)
}

/// The features in which `chosen` gains most similarity over `other`, or loses most.
fn differences(chosen: &Weighed, other: &Weighed) -> String {
    let pairs = chosen.contributions.iter().zip(&other.contributions);
    let mut gains: Vec<(&String, f64)> = pairs.map(|((name, part), (_, others))| (name, part - others)).collect();
    gains.sort_by(|(_, a), (_, b)| b.abs().total_cmp(&a.abs()));
    let largest = gains.iter().take(3).filter(|(_, gain)| gain.abs() >= 5e-4);
    largest.map(|(name, gain)| format!("{name} {gain:+.3}")).collect::<Vec<_>>().join(", ")
}

fn add_offers(summary: &mut Summary, cycle: &TracedCycle) {
    let would_offer = cycle.would_offer.join(" | ");
    if !cycle.offered.is_empty() {
        summary.item("  offered      ", &cycle.offered);
    }
    if !would_offer.is_empty() {
        summary.item("  would offer  ", if would_offer == cycle.offered { "the same" } else { &would_offer });
    }
}

fn add_next_item(summary: &mut Summary, cycle: &TracedCycle) {
    let Some(shown) = &cycle.would_show else {
        if cycle.logged_next.is_some() {
            summary.item("  would show   ", "nothing: no remaining case satisfies the critique");
        }
        return;
    };
    let is_as_logged = cycle.logged_next.as_ref().is_some_and(|logged| logged.item == shown.item);
    let remark = if is_as_logged { ", as logged" } else { "" };
    summary.item("  would show   ", format!("{}{remark} ({})", shown.item, scored(shown)));
    if let Some(logged) = cycle.logged_next.as_ref().filter(|_| !is_as_logged) {
        let place = logged.rank.map_or("not eligible".into(), |rank| format!("ranked {rank}"));
        summary.item("  in place of  ", format!("{}, {place} ({})", logged.item, scored(logged)));
        let gains = differences(shown, logged);
        if !gains.is_empty() {
            summary.item("  similarity   ", gains);
        }
    }
}

pub fn summary(traces: &[Trace]) -> Summary {
    let mut summary = Summary::default();
    for Trace { session, logged, strategy, goal, cycles } in traces {
        let goal = goal.as_ref().map(|goal| format!("; its goal is {goal}")).unwrap_or_default();
        summary.heading(format!("Session {session}, logged as {logged}, under {strategy}{goal}"));
        for cycle in cycles {
            let action = if cycle.action.is_empty() { "nothing followed" } else { &cycle.action };
            summary.gap();
            summary.text(format!("Cycle {}: {} was shown; {action} {}", cycle.cycle, cycle.item, cycle.critique));
            add_offers(&mut summary, cycle);
            add_next_item(&mut summary, cycle);
        }
    }
    summary
}
