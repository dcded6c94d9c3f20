//! Main effects and interactions.

use critlab_analysis::measures::Measure;
use critlab_analysis::{Comparison, Interaction, Topic};

use super::{View, differences};
use crate::table::CYCLES;
use crate::{Block, Cell, Table};

const MOST_SENTENCES: usize = 6;

fn interactions(view: &View, interactions: &[Interaction]) -> Table {
    let row = |interaction: &Interaction| {
        let Interaction { metric, factor, levels, across, across_levels, effects, verdict, .. } = interaction;
        let style = view.analysis.measure(metric).style();
        [
            Cell::text(metric),
            Cell::text(format!("{} {factor}", levels[1])),
            Cell::text(format!("{across} {}, then {}", across_levels[0], across_levels[1])),
            Cell::number(effects[0], style.of_difference()).signed(),
            Cell::number(effects[1], style.of_difference()).signed(),
            Cell::effect(Some(interaction.effect), style),
            Cell::estimate(interaction.ratio, interaction.ratio_ci, CYCLES),
            Cell::p(interaction.p_holm),
            Cell::text(if verdict.differs() { "interaction" } else { verdict.words(0.0, false) }),
        ]
    };
    let caption = format!(
        "Interactions: one factor's effect at two levels of another, the difference of those effects, and the ratio \
         of their ratios [{}]. Lengths differ in cycles, times in seconds, and shares in points.",
        view.interval
    );
    let columns = ["Metric", "Effect of", "With", "First", "Second", "Difference", "Ratio", "Holm p", "Verdict"];
    Table::new("interactions", caption, &columns).with(interactions.iter().map(row))
}

pub(super) fn blocks(view: &View) -> Vec<Block> {
    let Some(design) = &view.analysis.factorial else { return Vec::new() };
    let effects: Vec<Comparison> = design.main_effects.iter().map(|effect| effect.comparison.clone()).collect();
    let mut sentences = Vec::new();
    for effect in effects.iter().filter(|effect| effect.metric == Measure::LENGTH || effect.verdict.differs()) {
        sentences.push(effect.sentence.clone());
    }
    sentences.truncate(MOST_SENTENCES);
    sentences.extend(view.findings(Topic::Interaction));
    vec![
        differences::chart(view, "main-effects", "Main effects, each group weighing the same.", &effects),
        Block::Sentences(sentences),
        differences::table(view, "main-effects", "Main effects", &effects),
        Block::table_or_detail(interactions(view, &design.interactions), 12),
    ]
}
