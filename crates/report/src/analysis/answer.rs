//! The first screen: which group is best, by how much, and how sure that is; one picture; then any worry.

use critlab_analysis::measures::Measure;
use critlab_analysis::stats::ENOUGH_USERS;
use critlab_analysis::words::{Style, capitalised, list, p_value};
use critlab_analysis::{Best, Certainty, Topic};

use super::{View, length, lengths};
use crate::Document;
use crate::table::CYCLES;

pub(super) fn shortest<'a>(view: &View<'a>) -> Option<&'a Best> {
    view.analysis.best.iter().find(|best| best.metric == Measure::LENGTH)
}

fn headline(view: &View, best: &Best) -> String {
    let group = view.figures.label(&best.group);
    match best.certainty {
        Certainty::Clear => format!("Sessions were shortest with {group}"),
        Certainty::Mixed => format!("Sessions were shortest with {group}, but fewer were finished"),
        Certainty::Unclear if best.groups > 2 && best.contenders == [best.runner_up.as_str()] => {
            format!("Sessions were shortest with {group} and {}", view.figures.label(&best.runner_up))
        }
        Certainty::Unclear => "No clear winner in session length".into(),
        Certainty::Untestable if best.comparison.effect.users < ENOUGH_USERS => "Too few users to name a winner".into(),
        Certainty::Untestable => "No winner can be named".into(),
    }
}

/// The lead over the runner-up, with its interval.
fn margin(view: &View, best: &Best) -> Option<String> {
    let effect = best.comparison.effect;
    let [low, high] = effect.ci?;
    let p = best.comparison.p_holm.map(|p| format!(", {}", p_value(p))).unwrap_or_default();
    let [difference, low, high] = [effect.difference, low, high].map(|cycles| CYCLES.signed(cycles));
    Some(format!("Against the runner-up: {difference} cycles ({} {low} to {high}{p}).", view.interval))
}

fn other_winners(view: &View) -> Option<String> {
    let clear =
        view.analysis.best.iter().filter(|best| best.metric != Measure::LENGTH && best.certainty == Certainty::Clear);
    let winner = |best: &Best| {
        let measure = view.analysis.measure(&best.metric);
        let end = if measure.is_cost() { "lowest" } else { "highest" };
        format!("{} was clearly {end} with {}", measure.label, view.figures.label(&best.group))
    };
    let winners: Vec<String> = clear.map(winner).collect();
    (!winners.is_empty()).then(|| capitalised(&list(winners)) + ".")
}

pub(super) fn fill_first_screen(document: &mut Document, view: &View) {
    if let Some(best) = shortest(view) {
        document.headline = headline(view, best);
        let figures: Vec<String> = margin(view, best).into_iter().chain(other_winners(view)).collect();
        document.findings.push(best.sentence.clone());
        if !figures.is_empty() {
            document.findings.push(figures.join(" "));
        }
    } else if let [only] = view.groups
        && let Some(length) = only.length
    {
        let mean = Style::Decimals(1).write(length.mean);
        let sessions = view.population().trim_start_matches("all ");
        document.headline = format!("{} took {mean} cycles on average", capitalised(sessions));
        document.findings.extend(view.findings(Topic::Overview));
    } else {
        document.headline = "Too few accepted sessions to compare lengths".into();
        document.findings.extend(other_winners(view));
    }
    document.lead_with(if view.groups.len() == 1 { lengths::chart(view) } else { length::leading_chart(view) });
    document.alerts.extend(view.findings(Topic::Leaving));
}
