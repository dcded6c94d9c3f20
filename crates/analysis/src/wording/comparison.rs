//! A comparison as a sentence that can go into a paper as it is.

use super::terms::{Figures, SHARE, lower_or_higher, percent_of, shorter_or_longer, why_untestable};
use crate::measures::{Kind, Measure};
use crate::stats::Confidence;
use crate::words::capitalised;
use crate::{Comparison, Verdict};

fn claim(comparison: &Comparison, measure: &Measure, confidence: Confidence) -> String {
    let Comparison { a, b, effect, verdict, is_corrected, .. } = comparison;
    let label = &measure.label;
    let style = measure.style();
    let unit = if measure.is_share() { "" } else { measure.unit() };
    let means = format!("{} against {}{unit}", style.write(comparison.mean_b), style.write(comparison.mean_a));
    let figures =
        Figures { difference: effect.difference, ci: effect.ci, p: comparison.p_holm, is_corrected: *is_corrected };
    let detail = format!("({means}; difference {})", figures.write(measure, confidence));
    match (verdict, comparison.relative) {
        (Verdict::NoDifference, _) => {
            format!("There was no difference of practical size in {label} between {b} and {a} {detail}")
        }
        (Verdict::NoEvidence, _) => format!(
            "There was no evidence of a difference in {label} between {b} and {a}, though one is not ruled out {detail}"
        ),
        (Verdict::Untestable, _) => {
            format!("{} was {means} for {b} and {a}, but {}", capitalised(label), why_untestable(effect.users))
        }
        (_, Some(relative)) if measure.kind == Kind::Length => {
            let size = percent_of(relative.estimate);
            format!("Sessions were {size} {} with {b} than with {a} {detail}", shorter_or_longer(effect.difference))
        }
        _ => {
            format!("{} was {} with {b} than with {a} {detail}", capitalised(label), lower_or_higher(effect.difference))
        }
    }
}

pub(super) fn sentence(comparison: &Comparison, measure: &Measure, confidence: Confidence) -> String {
    let claim = claim(comparison, measure, confidence);
    let Some(completion) = comparison.completion else { return format!("{claim}.") };
    let shares = format!("{} against {}", SHARE.write(completion.mean_b), SHARE.write(completion.mean_a));
    if comparison.verdict == Verdict::Mixed {
        format!(
            "{claim}, but completion was {shares}: fewer sessions were finished where they were shorter, so this is not \
             a clear gain."
        )
    } else {
        format!("{claim}; completion was {shares}.")
    }
}
