//! Results as sentences that can go into a paper as they are.

use crate::factorial::Interaction;
use crate::measures::{GroupResult, Kind, Measure, SameCycle};
use crate::stats::{Confidence, ENOUGH_USERS, Interval};
use crate::words::{Style, capitalised, p_value};
use crate::{Comparison, Verdict};

const SHARE: Style = Style::Percent(1);

/// `95% CI`.
pub fn interval_name(confidence: Confidence) -> String {
    format!("{}% CI", (confidence.0 * 1e6).round() / 1e4)
}

/// `−1.20 cycles, 95% CI −2.10 to −0.30, p = 0.011`, as far as those are known.
fn figures(
    value: f64,
    ci: Interval,
    p: Option<f64>,
    measure: &Measure,
    is_corrected: bool,
    confidence: Confidence,
) -> String {
    let style = measure.style().of_difference();
    let ci = ci
        .map(|[low, high]| format!(", {} {} to {}", interval_name(confidence), style.signed(low), style.signed(high)));
    let p = p.map(|p| format!(", {}{}", if is_corrected { "Holm-corrected " } else { "" }, p_value(p)));
    format!("{}{}{}{}", style.signed(value), measure.unit(), ci.unwrap_or_default(), p.unwrap_or_default())
}

fn why_untestable(users: usize) -> &'static str {
    if users < ENOUGH_USERS {
        "there are too few users for a test"
    } else {
        "nothing varies between users, so there is no test"
    }
}

pub(crate) fn comparison(
    own: &Comparison,
    measure: &Measure,
    completion: Option<&Comparison>,
    is_corrected: bool,
    confidence: Confidence,
) -> String {
    let (Comparison { a, b, effect, .. }, label, style) = (own, &measure.label, measure.style());
    let unit = if measure.is_share() { "" } else { measure.unit() };
    let means = format!("{} against {}{unit}", style.write(own.mean_b), style.write(own.mean_a));
    let detail = format!(
        "({means}; difference {})",
        figures(effect.difference, effect.ci, own.p_holm, measure, is_corrected, confidence)
    );
    let claim = match (own.verdict, own.relative.filter(|_| measure.kind == Kind::Length)) {
        (verdict, Some(relative)) if verdict.differs() => {
            let size = Style::Percent(usize::from(relative.estimate.abs() < 0.02)).write(relative.estimate.abs());
            format!(
                "Sessions were {size} {} with {b} than with {a} {detail}",
                if effect.difference < 0.0 { "shorter" } else { "longer" }
            )
        }
        (verdict, _) if verdict.differs() => {
            format!(
                "{} was {} with {b} than with {a} {detail}",
                capitalised(label),
                if effect.difference < 0.0 { "lower" } else { "higher" }
            )
        }
        (Verdict::NoDifference, _) => {
            format!("There was no difference of practical size in {label} between {b} and {a} {detail}")
        }
        (Verdict::NoEvidence, _) => format!(
            "There was no evidence of a difference in {label} between {b} and {a}, though one is not ruled out {detail}"
        ),
        _ => format!("{} was {means} for {b} and {a}, but {}", capitalised(label), why_untestable(effect.users)),
    };
    match completion.map(|other| format!("{} against {}", SHARE.write(other.mean_b), SHARE.write(other.mean_a))) {
        Some(shares) if own.verdict == Verdict::Mixed => {
            format!(
                "{claim}, but completion was {shares}: fewer sessions were finished where they were shorter, so this is not a clear gain."
            )
        }
        Some(shares) => format!("{claim}; completion was {shares}."),
        None => format!("{claim}."),
    }
}

pub(crate) fn interaction(own: &Interaction, measure: &Measure, is_corrected: bool, confidence: Confidence) -> String {
    let effect_at = |level: usize| {
        let size = match own.relative_effects[level].filter(|_| measure.kind == Kind::Length) {
            Some(relative) => Style::Percent(0).signed(relative),
            None => format!("{}{}", measure.style().of_difference().signed(own.effects[level]), measure.unit()),
        };
        format!("{size} with {} {}", own.across_levels[level], own.across)
    };
    let subject = format!("the effect of {} {} on {}", own.levels[1], own.factor, measure.label);
    let numbers = figures(own.effect.difference, own.effect.ci, own.p_holm, measure, is_corrected, confidence);
    let detail = format!("{} and {} (interaction {numbers})", effect_at(0), effect_at(1));
    match own.verdict {
        Verdict::NoDifference => {
            format!("{} did not depend on {} to any practical degree: {detail}.", capitalised(&subject), own.across)
        }
        Verdict::NoEvidence => format!("There was no evidence that {subject} depended on {}: {detail}.", own.across),
        Verdict::Untestable => {
            format!("{} was {detail}, but {}.", capitalised(&subject), why_untestable(own.effect.users))
        }
        _ => format!("{} depended on {}: {detail}.", capitalised(&subject), own.across),
    }
}

/// The same-cycle effect, and then the split beside what chance alone would give. `setting` is `with a, `, or empty.
pub(crate) fn use_and_length(
    group: &GroupResult,
    focus: &str,
    setting: &str,
    is_corrected: bool,
    confidence: Confidence,
) -> Option<String> {
    let effect = group.same_cycle.length.as_ref()?;
    let change = |reduction: f64| {
        format!("{} {}", Style::Percent(0).write(reduction.abs()), if reduction < 0.0 { "longer" } else { "shorter" })
    };
    let split = group.split.as_ref().map(|split| {
        let expected = split
            .expected_reduction
            .map(|expected| format!(", where {} would be expected if they had no effect", change(expected)));
        let shares = split.high.completion.zip(split.low.completion);
        let completion =
            shares.map(|(high, low)| format!(" (completion {} against {})", SHARE.write(high), SHARE.write(low)));
        let (completion, expected) = (completion.unwrap_or_default(), expected.unwrap_or_default());
        format!(
            " By the median split, sessions with high use were {} than those with low use{completion}{expected}.",
            change(split.reduction)
        )
    });
    let numbers = |own: &SameCycle, measure: Measure| {
        figures(own.estimate, own.ci, own.p_holm, &measure, is_corrected, confidence)
    };
    let length = numbers(effect, Measure::length());
    let claim = match effect.verdict {
        Verdict::Untestable if !effect.within_user => format!(
            "the cycles left after {focus} differed by {length}; this compares different people, so no conclusion rests on it"
        ),
        Verdict::Untestable => {
            format!("the cycles left after {focus} differed by {length}, but {}", why_untestable(effect.users))
        }
        Verdict::NoDifference => {
            format!("{focus} were followed by practically as many cycles as other feedback ({length})")
        }
        Verdict::NoEvidence => format!(
            "there was no evidence that {focus} were followed by fewer or more cycles than other feedback ({length})"
        ),
        _ => format!(
            "{focus} were followed by {} cycles than other feedback ({length})",
            if effect.estimate < 0.0 { "fewer" } else { "more" }
        ),
    };
    let completion = group
        .same_cycle
        .completion
        .as_ref()
        .filter(|own| own.verdict.differs() || effect.verdict == Verdict::Mixed)
        .map(|own| {
            let word = if effect.verdict == Verdict::Mixed { "but also" } else { "and" };
            format!(
                ", {word} by {} completion ({})",
                if own.estimate < 0.0 { "lower" } else { "higher" },
                numbers(own, Measure::completion())
            )
        });
    let completion = completion.map(|clause| {
        if effect.verdict.differs() { clause } else { clause.replacen(", and by", "; they were followed by", 1) }
    });
    let who = if effect.within_user { "the same user" } else { "all users" };
    let caveat =
        if effect.verdict.differs() { "; this is an association, since users chose their feedback" } else { "" };
    let (split, completion) = (split.unwrap_or_default(), completion.unwrap_or_default());
    Some(capitalised(&format!("{setting}for {who} at the same cycle, {claim}{completion}{caveat}.{split}")))
}
