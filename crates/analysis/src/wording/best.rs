//! The best group, as a short answer.

use super::comparison::observed_means;
use super::terms::{Notation, Writer, adjusted_for, percent_of, why_untestable};
use crate::measures::{Kind, Measure};
use crate::words::{count, list};
use crate::{Best, Certainty};

fn distinction(measure: &Measure) -> String {
    match measure.kind {
        Kind::Length => "the shortest sessions".into(),
        Kind::Time => "the quickest sessions".into(),
        _ => format!(
            "the {} {}",
            if measure.is_cost() { "lowest" } else { "highest" },
            measure.label.trim_start_matches("the ")
        ),
    }
}

fn how_sure(writer: &Writer, best: &Best) -> String {
    let named = |groups: &[String]| list(groups.iter().map(|group| writer.label(group)));
    match best.certainty {
        Certainty::Clear if best.groups == 2 => "The lead is clear.".into(),
        Certainty::Clear => format!("The lead is clear, even allowing for picking the best of {}.", count(best.groups)),
        Certainty::Mixed => {
            format!(
                "But fewer sessions were finished than with {}, so it is not a clear gain.",
                named(&best.finished_more)
            )
        }
        Certainty::Unclear => format!("The lead is not clear: {} could be as good.", named(&best.contenders)),
        Certainty::Untestable => {
            format!("But {}.", why_untestable(best.comparison.effect.users, &best.comparison.confounded_with))
        }
    }
}

pub(super) fn sentence(writer: &Writer, best: &Best) -> String {
    let comparison = &best.comparison;
    let measure = writer.measure(&best.metric);
    let lead = match comparison.relative {
        Some(relative) if measure.is_duration() => percent_of(relative.estimate),
        _ => {
            let notation = Notation::of(measure);
            format!("{}{}", notation.style.write(comparison.effect.difference.abs()), notation.unit)
        }
    };
    let adjustment = adjusted_for(&comparison.adjusted_for);
    let [group, runner_up] = [&best.group, &best.runner_up].map(|group| writer.label(group));
    format!(
        "{group} had {}, by {lead} over {runner_up}{}{adjustment} ({}). {}",
        distinction(measure),
        if adjustment.is_empty() { "" } else { " when" },
        observed_means(comparison, measure),
        how_sure(writer, best)
    )
}
