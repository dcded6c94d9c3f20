//! The critiques used most, and the offers taken by position.

use super::View;
use crate::table::SHARE;
use crate::{Block, Cell, Table};

pub(super) fn blocks(view: &View) -> [Block; 2] {
    let critiques = view.groups.iter().flat_map(|group| {
        group.critiques.iter().map(|own| {
            [Cell::text(&group.name), Cell::text(&own.critique), Cell::count(own.count), Cell::number(own.share, SHARE)]
        })
    });
    let offers = view.groups.iter().flat_map(|group| {
        group.offers.iter().map(|own| {
            [
                Cell::text(&group.name),
                Cell::count(own.position),
                Cell::count(own.shown),
                Cell::count(own.taken),
                Cell::number(own.share, SHARE),
            ]
        })
    });
    let critiques = Table::new(
        "critiques",
        "The critiques used most, whatever their values.",
        &[&view.group, "Critique", "Count", "Share"],
    )
    .with(critiques);
    let offers = Table::new(
        "offers",
        "How often an offer was taken, by its position.",
        &[&view.group, "Position", "Shown", "Taken", "Share"],
    )
    .with(offers);
    [offers, critiques].map(|table| if table.rows.len() > 20 { Block::Detail(table) } else { Block::Table(table) })
}
