//! An interaction as a sentence.

use super::terms::{Figures, PERCENT, why_untestable};
use crate::measures::{Kind, Measure};
use crate::stats::Confidence;
use crate::words::capitalised;
use crate::{Interaction, Verdict};

pub(super) fn sentence(interaction: &Interaction, measure: &Measure, confidence: Confidence) -> String {
    let &Interaction { ref across, effect, p_holm, is_corrected, .. } = interaction;
    let effect_at = |level: usize| {
        let size = match interaction.relative_effects[level] {
            Some(relative) if measure.kind == Kind::Length => PERCENT.signed(relative),
            _ => measure.write_difference(interaction.effects[level]),
        };
        format!("{size} with {} {across}", interaction.across_levels[level])
    };
    let subject = format!("the effect of {} {} on {}", interaction.levels[1], interaction.factor, measure.label);
    let figures = Figures { difference: effect.difference, ci: effect.ci, p: p_holm, is_corrected };
    let detail = format!("{} and {} (interaction {})", effect_at(0), effect_at(1), figures.write(measure, confidence));
    capitalised(&match interaction.verdict {
        Verdict::NoDifference => format!("{subject} did not depend on {across} to any practical degree: {detail}."),
        Verdict::NoEvidence => format!("there was no evidence that {subject} depended on {across}: {detail}."),
        Verdict::Untestable => format!("{subject} was {detail}, but {}.", why_untestable(effect.users)),
        _ => format!("{subject} depended on {across}: {detail}."),
    })
}
