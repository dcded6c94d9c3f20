//! The critiques used most, and the offers taken by position.

use super::View;
use crate::table::SHARE;
use crate::{Block, Cell, Table};

const MOST_ROWS_SHOWN: usize = 20;

fn offers(view: &View) -> Table {
    let columns = [&view.group, "Position", "Shown", "Taken", "Share"];
    let mut table = Table::new("offers", "How often an offer was taken, by its position.", &columns);
    for group in view.groups {
        for offer in &group.offers {
            table.row([
                Cell::group(&group.name),
                Cell::count(offer.position),
                Cell::count(offer.shown),
                Cell::count(offer.taken),
                Cell::number(offer.share, SHARE),
            ]);
        }
    }
    table
}

fn critiques(view: &View) -> Table {
    let columns = [&view.group, "Critique", "Count", "Share"];
    let mut table = Table::new("critiques", "The critiques used most, whatever their values.", &columns);
    for group in view.groups {
        for used in &group.critiques {
            table.row([
                Cell::group(&group.name),
                Cell::text(&used.critique),
                Cell::count(used.count),
                Cell::number(used.share, SHARE),
            ]);
        }
    }
    table
}

pub(super) fn blocks(view: &View) -> Vec<Block> {
    vec![
        Block::table_or_detail(offers(view), MOST_ROWS_SHOWN),
        Block::table_or_detail(critiques(view), MOST_ROWS_SHOWN),
    ]
}
