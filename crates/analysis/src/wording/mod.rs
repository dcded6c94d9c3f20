//! Typed results in words. No statistic is computed here, and no sentence is written elsewhere.

mod best;
pub(crate) mod columns;
mod comparison;
pub(crate) mod group;
pub(crate) mod health;
mod interaction;
pub(crate) mod power;
mod terms;
pub(crate) mod undefined;
pub(crate) mod warnings;

pub(crate) use terms::Writer;
pub use terms::interval_name;

use crate::{Analysis, Comparison};

impl<'a> Writer<'a> {
    fn of(analysis: &'a Analysis) -> Self {
        Self { measures: &analysis.measures, labels: &analysis.labels, confidence: analysis.confidence }
    }

    pub fn write_comparisons<'c>(&self, comparisons: impl IntoIterator<Item = &'c mut Comparison>) {
        for comparison in comparisons {
            comparison.sentence = comparison::sentence(self, comparison);
        }
    }
}

/// Fills in every `sentence`.
pub(crate) fn write_sentences(analysis: &mut Analysis) {
    let writer = &Writer { measures: &analysis.measures, labels: &analysis.labels, confidence: analysis.confidence };
    writer.write_comparisons(analysis.comparisons.iter_mut().chain(&mut analysis.time_comparisons));
    for best in &mut analysis.best {
        writer.write_comparisons([&mut best.comparison]);
        best.sentence = best::sentence(writer, best);
    }
    if let Some(factorial) = &mut analysis.factorial {
        writer.write_comparisons(factorial.main_effects.iter_mut().map(|main| &mut main.comparison));
        for interaction in &mut factorial.interactions {
            interaction.sentence = interaction::of_factors(writer, interaction);
        }
    }
    for moderation in &mut analysis.moderators {
        moderation.sentence = interaction::of_moderator(writer, moderation, &analysis.adjusted_for);
    }
    for scale in &mut analysis.scales {
        scale.sentence = columns::reliability(scale);
    }
}
