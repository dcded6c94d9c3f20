//! Typed results in words. No statistic is computed here, and no sentence is written elsewhere.

mod comparison;
pub(crate) mod group;
pub(crate) mod health;
mod interaction;
mod terms;
pub(crate) mod undefined;
pub(crate) mod warnings;

pub use terms::interval_name;

use crate::measures::Measure;
use crate::stats::Confidence;
use crate::{Analysis, Comparison};

fn measure_named<'a>(measures: &'a [Measure], name: &str) -> &'a Measure {
    measures.iter().find(|measure| measure.name == name).unwrap_or(&measures[0])
}

pub(crate) fn write_comparisons<'a>(
    comparisons: impl IntoIterator<Item = &'a mut Comparison>,
    measures: &[Measure],
    confidence: Confidence,
) {
    for comparison in comparisons {
        comparison.sentence = comparison::sentence(comparison, measure_named(measures, &comparison.metric), confidence);
    }
}

/// Fills in every `sentence`.
pub(crate) fn write_sentences(analysis: &mut Analysis) {
    let Analysis { comparisons, time_comparisons, factorial, measures, confidence, .. } = analysis;
    write_comparisons(comparisons.iter_mut().chain(time_comparisons), measures, *confidence);
    if let Some(factorial) = factorial {
        write_comparisons(factorial.main_effects.iter_mut().map(|main| &mut main.comparison), measures, *confidence);
        for interaction in &mut factorial.interactions {
            let measure = measure_named(measures, &interaction.metric);
            interaction.sentence = interaction::sentence(interaction, measure, *confidence);
        }
    }
}
