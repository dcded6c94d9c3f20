//! Whether one effect depends on something else: another factor, or a moderator. A sentence quotes the effects on the
//! scale that its p-value tests.

use super::terms::{Notation, SHARE, Writer, adjusted_for, why_untestable};
use crate::words::{Style, capitalised, list};
use crate::{EffectAt, Interaction, Moderation, Verdict};

fn dependence(verdict: Verdict, subject: &str, other: &str, detail: &str, why_untestable: &str) -> String {
    capitalised(&match verdict {
        Verdict::NoDifference => format!("{subject} did not depend on {other} to any practical degree: {detail}."),
        Verdict::NoEvidence => format!("there was no evidence that {subject} depended on {other}: {detail}."),
        Verdict::Untestable => format!("{subject} was {detail}, but {why_untestable}."),
        Verdict::Higher | Verdict::Lower | Verdict::Mixed => format!("{subject} depended on {other}: {detail}."),
    })
}

pub(super) fn of_factors(writer: &Writer, interaction: &Interaction) -> String {
    let Interaction { across, effect, .. } = interaction;
    let measure = writer.measure(&interaction.metric);
    let notation = Notation::of(measure);
    let [first, second] = [0, 1].map(|level| {
        format!("{} with {} {across}", notation.write(interaction.effects[level]), interaction.across_levels[level])
    });
    let figures = writer.figures(effect, notation, interaction.p_holm, interaction.is_corrected);
    let subject = format!("the effect of {} {} on {}", interaction.levels[1], interaction.factor, measure.label);
    let detail = format!("{first} and {second} (interaction{} {figures})", adjusted_for(&interaction.adjusted_for));
    dependence(
        interaction.verdict,
        &subject,
        across,
        &detail,
        &why_untestable(effect.users, &interaction.confounded_with),
    )
}

pub(super) fn of_moderator(writer: &Writer, moderation: &Moderation, adjustments: &[String]) -> String {
    let Moderation { moderator, effect, effects, .. } = moderation;
    let measure = writer.measure(&moderation.metric);
    let notation = if moderation.is_relative { Notation { style: SHARE, unit: "" } } else { Notation::of(measure) };
    let effect_at = |at: &EffectAt| {
        let place = at
            .level
            .clone()
            .or(at.value.map(|value| Style::Significant.write(value).trim_end_matches(".00").into()))
            .unwrap_or_default();
        format!("{} at {moderator} = {place}", notation.write(at.effect.difference))
    };
    let (quoted, change, change_notation) = match &moderation.levels {
        Some([first, second]) => (list(effects.iter().map(effect_at)), format!("from {first} to {second}"), notation),
        None => {
            let ends = effects.first().into_iter().chain(effects.last());
            // A unit of the moderator may be tiny, and the change with it.
            let style = if notation.style == measure.style() { Style::Significant } else { notation.style };
            (list(ends.map(effect_at)), "for each unit".into(), Notation { style, ..notation })
        }
    };
    let figures = writer.figures(effect, change_notation, moderation.p_holm, moderation.is_corrected);
    let [a, b] = [&moderation.a, &moderation.b].map(|group| writer.label(group));
    let subject = format!("the difference in {} between {b} and {a}", measure.label);
    let detail = format!("{quoted} (change {change}{} {figures})", adjusted_for(adjustments));
    dependence(moderation.verdict, &subject, moderator, &detail, &why_untestable(effect.users, &[]))
}
