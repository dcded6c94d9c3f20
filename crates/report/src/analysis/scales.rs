//! How reliable each questionnaire scale is. Its means and comparisons are among the metrics.

use critlab_analysis::Reliability;
use critlab_analysis::words::Style;

use super::View;
use crate::{Block, Cell, Table};

const COEFFICIENT: Style = Style::Decimals(2);

pub(super) fn table(view: &View) -> Table {
    let row = |scale: &Reliability| {
        let [low, high] = scale.range;
        [
            Cell::text(&scale.name),
            Cell::count(scale.items.len()),
            Cell::text(format!("{low} to {high}")),
            Cell::count(scale.n),
            Cell::number(scale.alpha, COEFFICIENT),
        ]
    };
    let caption = "The reliability of each scale, over the questionnaires with every item answered.";
    let columns = ["Scale", "Items", "Range", "Questionnaires", "Cronbach's α"];
    Table::new("scales", caption, &columns).with(view.analysis.scales.iter().map(row))
}

fn items(view: &View) -> Table {
    let caption = "Each item's correlation with the rest of its scale, and the scale's α without it.";
    let mut table = Table::new("scale-items", caption, &["Scale", "Item", "Reversed", "Item-rest r", "α without"]);
    for scale in &view.analysis.scales {
        for item in &scale.items {
            table.row([
                Cell::text(&scale.name),
                Cell::text(&item.name),
                Cell::text(if item.reversed { "yes" } else { "no" }),
                Cell::number(item.item_rest, COEFFICIENT),
                Cell::number(item.alpha_without, COEFFICIENT),
            ]);
        }
    }
    table
}

pub(super) fn blocks(view: &View) -> Vec<Block> {
    if view.analysis.scales.is_empty() {
        return Vec::new();
    }
    let sentences = view.analysis.scales.iter().map(|scale| scale.sentence.clone());
    vec![Block::Table(table(view)), Block::Sentences(sentences.collect()), Block::Detail(items(view))]
}
