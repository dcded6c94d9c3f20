//! A comparison as a sentence that can go into a paper as it is.

use super::terms::{
    Notation, SHARE, Writer, adjusted_for, lower_or_higher, percent_of, shorter_or_longer, why_untestable,
};
use crate::measures::{Kind, Measure};
use crate::words::capitalised;
use crate::{Comparison, Verdict};

/// `8.10 against 10.20 cycles`.
pub(super) fn observed_means(comparison: &Comparison, measure: &Measure) -> String {
    let [mean_b, mean_a] = [comparison.mean_b, comparison.mean_a].map(|mean| measure.style().write(mean));
    let unit = if measure.is_share() { "" } else { measure.unit() };
    format!("{}{mean_b} against {mean_a}{unit}", if measure.kind == Kind::Time { "typically " } else { "" })
}

fn claim(writer: &Writer, comparison: &Comparison) -> String {
    let Comparison { effect, verdict, .. } = comparison;
    let [a, b] = [&comparison.a, &comparison.b].map(|group| writer.label(group));
    let measure = writer.measure(&comparison.metric);
    let label = &measure.label;
    let means = observed_means(comparison, measure);
    let figures = writer.figures(effect, Notation::of(measure), comparison.p_holm, comparison.is_corrected);
    let detail = format!("({means}; difference{} {figures})", adjusted_for(&comparison.adjusted_for));
    match (verdict, comparison.relative.map(|relative| percent_of(relative.estimate))) {
        (Verdict::NoDifference, _) => {
            format!("There was no difference of practical size in {label} between {b} and {a} {detail}")
        }
        (Verdict::NoEvidence, _) => format!(
            "There was no evidence of a difference in {label} between {b} and {a}, though one is not ruled out {detail}"
        ),
        (Verdict::Untestable, _) => {
            let reason = why_untestable(effect.users, &comparison.confounded_with);
            format!("{} was {means} for {b} and {a}, but {reason}", capitalised(label))
        }
        (_, Some(size)) if measure.kind == Kind::Length => {
            format!("Sessions were {size} {} with {b} than with {a} {detail}", shorter_or_longer(effect.difference))
        }
        (_, Some(size)) if measure.kind == Kind::Time => {
            let direction = if effect.difference < 0.0 { "less" } else { "more" };
            format!("Sessions took {size} {direction} time with {b} than with {a} {detail}")
        }
        _ => {
            format!("{} was {} with {b} than with {a} {detail}", capitalised(label), lower_or_higher(effect.difference))
        }
    }
}

pub(super) fn sentence(writer: &Writer, comparison: &Comparison) -> String {
    let claim = claim(writer, comparison);
    let Some(completion) = comparison.completion else { return format!("{claim}.") };
    let shares = format!("{} against {}", SHARE.write(completion.mean_b), SHARE.write(completion.mean_a));
    let difference = comparison.effect.difference;
    if comparison.verdict == Verdict::Mixed {
        format!(
            "{claim}, but completion was {shares}: fewer sessions were finished where they were shorter, so this is not \
             a clear gain."
        )
    } else if comparison.verdict.differs() && completion.allows_a_loss(difference) {
        let shorter = writer.label(if difference < 0.0 { &comparison.b } else { &comparison.a });
        let figures = writer.estimate(&completion.effect, Notation::of(&Measure::completion()));
        format!("{claim}; completion was {shares}, too uncertain to rule out a loss with {shorter} ({figures}).")
    } else {
        format!("{claim}; completion was {shares}.")
    }
}
