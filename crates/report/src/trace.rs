//! One replayed session in the terminal.

use critlab_experiments::replay::{Trace, Weighed};

use crate::Summary;

fn scored(own: &Weighed) -> String {
    let compatibility = own.compatibility.map(|share| format!(", compatibility {share:.2}")).unwrap_or_default();
    let misses = if own.misses.is_empty() { String::new() } else { format!(", misses {}", own.misses.join(", ")) };
    format!("score {:.3}: similarity {:.3}{compatibility}{misses}", own.score, own.similarity)
}

/// The features in which `chosen` gains most similarity over `other`, or loses most.
fn differences(chosen: &Weighed, other: &Weighed) -> String {
    let mut gains: Vec<(&str, f64)> =
        chosen.contributions.iter().zip(&other.contributions).map(|(a, b)| (a.0.as_str(), a.1 - b.1)).collect();
    gains.sort_by(|a, b| b.1.abs().total_cmp(&a.1.abs()));
    gains
        .iter()
        .take(3)
        .filter(|gain| gain.1.abs() >= 5e-4)
        .map(|(name, gain)| format!("{name} {gain:+.3}"))
        .collect::<Vec<_>>()
        .join(", ")
}

pub fn summary(traces: &[Trace]) -> Summary {
    let mut summary = Summary::default();
    for trace in traces {
        let goal = trace.goal.as_ref().map(|goal| format!("; its goal is {goal}")).unwrap_or_default();
        summary
            .heading(format!("Session {}, logged as {}, under {}{goal}", trace.session, trace.logged, trace.strategy));
        for cycle in &trace.cycles {
            summary.gap();
            summary.text(format!(
                "Cycle {}: {} was shown; {} {}",
                cycle.cycle,
                cycle.item,
                if cycle.action.is_empty() { "nothing followed" } else { &cycle.action },
                cycle.critique
            ));
            let would_offer = cycle.would_offer.join(" | ");
            if !cycle.offered.is_empty() {
                summary.item("  offered      ", &cycle.offered);
            }
            if !would_offer.is_empty() {
                summary.item("  would offer  ", if would_offer == cycle.offered { "the same" } else { &would_offer });
            }
            match (&cycle.would_show, &cycle.logged_next) {
                (Some(own), Some(logged)) if own.item == logged.item => {
                    summary.item("  would show   ", format!("{}, as logged ({})", own.item, scored(own)))
                }
                (Some(own), logged) => {
                    summary.item("  would show   ", format!("{} ({})", own.item, scored(own)));
                    if let Some(logged) = logged {
                        let place = logged.rank.map_or("not eligible".into(), |rank| format!("ranked {rank}"));
                        summary.item("  in place of  ", format!("{}, {place} ({})", logged.item, scored(logged)));
                        Some(differences(own, logged))
                            .filter(|gains| !gains.is_empty())
                            .inspect(|gains| summary.item("  similarity   ", gains));
                    }
                }
                (None, Some(_)) => summary.item("  would show   ", "nothing: no remaining case satisfies the critique"),
                (None, None) => {}
            }
        }
    }
    summary
}
