//! Sentences about one group: its overview, and what followed a use of the focus.

use super::interval_name;
use super::terms::{Notation, PERCENT, SHARE, TWO_DECIMALS, Writer, lower_or_higher, why_untestable};
use crate::measures::{GroupResult, Measure, Population, SameCycle, Split};
use crate::stats::Effect;
use crate::words::{Style, capitalised, counted};
use crate::{Analysis, Verdict};

pub(crate) fn overview(analysis: &Analysis, group: &GroupResult) -> Option<String> {
    let length = group.length?;
    let which = if analysis.population == Population::Accepted { "Accepted sessions" } else { "Sessions" };
    let mut text = format!("{which} lasted {} cycles on average (", TWO_DECIMALS.write(length.mean));
    if let Some([low, high]) = length.ci.map(|ci| ci.map(|bound| TWO_DECIMALS.write(bound))) {
        text += &format!("{} {low} to {high}; ", interval_name(analysis.confidence));
    }
    text += &format!("median {})", length.median);
    if let Some(share) = group.completion {
        text += &format!(", and {} of all {} were accepted", SHARE.write(share), counted(group.sessions, "session"));
    }
    text += ".";
    if let Some(time) = group.time {
        text += &format!(" The median session took {} s.", Style::Significant.write(time.median));
    }
    if let Some(frequency) = group.frequency {
        let focus = &analysis.focus_words;
        text += &format!(" In the average session, {focus} made up {} of the feedback.", SHARE.write(frequency.mean));
    }
    Some(text)
}

/// The split, beside what chance alone would give.
fn split_sentence(split: &Split) -> String {
    let change = |reduction: f64| {
        format!("{} {}", PERCENT.write(reduction.abs()), if reduction < 0.0 { "longer" } else { "shorter" })
    };
    let mut text =
        format!("By the median split, sessions with high use were {} than those with low use", change(split.reduction));
    if let (Some(high), Some(low)) = (split.high.completion, split.low.completion) {
        text += &format!(" (completion {} against {})", SHARE.write(high), SHARE.write(low));
    }
    if let Some(expected) = split.expected_reduction {
        text += &format!(", where {} would be expected if they had no effect", change(expected));
    }
    text + "."
}

fn cycles_left_claim(effect: &SameCycle, focus: &str, figures: &str) -> String {
    match effect.verdict {
        Verdict::Untestable if !effect.within_user => format!(
            "the cycles left after {focus} differed by {figures}; this compares different people, so no conclusion \
             rests on it"
        ),
        Verdict::Untestable => {
            format!("the cycles left after {focus} differed by {figures}, but {}", why_untestable(effect.users, &[]))
        }
        Verdict::NoDifference => {
            format!("{focus} were followed by practically as many cycles as other feedback ({figures})")
        }
        Verdict::NoEvidence => format!(
            "there was no evidence that {focus} were followed by fewer or more cycles than other feedback ({figures})"
        ),
        _ => {
            let direction = if effect.estimate < 0.0 { "fewer" } else { "more" };
            format!("{focus} were followed by {direction} cycles than other feedback ({figures})")
        }
    }
}

/// The same-cycle effect, and then the split.
pub(crate) fn use_and_length(analysis: &Analysis, group: &GroupResult, is_corrected: bool) -> Option<String> {
    let effect = group.same_cycle.length.as_ref()?;
    let writer = Writer::of(analysis);
    let figures = |same_cycle: &SameCycle, measure: Measure| {
        let &SameCycle { estimate, ci, t, p, df, users, p_holm, .. } = same_cycle;
        writer.figures(
            &Effect { difference: estimate, ci, t, p, df, users },
            Notation::of(&measure),
            p_holm,
            is_corrected,
        )
    };
    let mut text =
        if analysis.strategies.len() > 1 { format!("with {}, ", writer.label(&group.name)) } else { String::new() };
    text += &format!("for {} at the same cycle, ", if effect.within_user { "the same user" } else { "all users" });
    text += &cycles_left_claim(effect, &analysis.focus_words, &figures(effect, Measure::length()));
    if let Some(completion) = &group.same_cycle.completion
        && (completion.verdict.differs() || effect.verdict == Verdict::Mixed)
    {
        let link = match effect.verdict {
            Verdict::Mixed => ", but also by",
            Verdict::Higher | Verdict::Lower => ", and by",
            _ => "; they were followed by",
        };
        let direction = lower_or_higher(completion.estimate);
        text += &format!("{link} {direction} completion ({})", figures(completion, Measure::completion()));
    }
    if effect.verdict.differs() {
        text += "; this is an association, since users chose their feedback";
    }
    text += ".";
    if let Some(split) = &group.split {
        text += &format!(" {}", split_sentence(split));
    }
    Some(capitalised(&text))
}
