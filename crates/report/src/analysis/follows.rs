//! What follows what, and how often a critique is repeated or reversed.

use critlab_analysis::why::{ACCEPT, GroupWhy, LEAVE, START, Share};

use super::View;
use crate::chart::{Matrices, Matrix, Plot};
use crate::table::SHARE;
use crate::{Block, Cell, Chart, Table};

fn chart(view: &View) -> Chart {
    let moves = view.analysis.why.common_moves.iter().map(String::as_str);
    let rows: Vec<String> = [START].into_iter().chain(moves.clone()).map(String::from).collect();
    let columns: Vec<String> = moves.chain([ACCEPT, LEAVE]).map(String::from).collect();
    let matrix = |group: &GroupWhy| {
        let share = |after: &String, next: &String| {
            let follow = group.follows.iter().find(|follow| follow.after == *after && follow.next == *next);
            follow.map_or(0.0, |follow| follow.share)
        };
        let shares = rows.iter().map(|after| columns.iter().map(|next| share(after, next)).collect()).collect();
        Matrix { title: view.panel_title(&group.name), shares }
    };
    let panels = view.panelled_why().into_iter().map(matrix).collect();
    let footnote =
        format!("After the feedback at the left, the percentage of next steps of each kind.{}", view.panelled_note());
    Chart::new("follows", "What follows what.", Plot::Matrices(Matrices { rows, columns, panels }), footnote)
}

fn table(view: &View) -> Table {
    let caption = format!("What follows what, for the feedback used most.{}", view.described_note());
    let mut table = Table::new("follows", caption, &[&view.group, "After", "Next", "Count", "Share"]);
    for group in &view.analysis.why.groups {
        for follow in &group.follows {
            table.row([
                Cell::group(&group.name),
                Cell::text(&follow.after),
                Cell::text(&follow.next),
                Cell::count(follow.count),
                Cell::number(follow.share, SHARE),
            ]);
        }
    }
    table
}

fn repeats(view: &View) -> Table {
    let cell =
        |share: Option<Share>| Cell::estimate(share.map(|share| share.share), share.and_then(|share| share.ci), SHARE);
    let row = |group: &GroupWhy| {
        Some([Cell::group(&group.name), Cell::count(group.repeats?.n), cell(group.repeats), cell(group.reversals)])
    };
    let caption = format!(
        "Of the critiques that followed another, those that repeated it, and those that turned one of its features \
         the other way [{}].{}",
        view.interval,
        view.described_note()
    );
    Table::new("repeats", caption, &[&view.group, "Critiques", "Repeated", "Reversed"])
        .with(view.analysis.why.groups.iter().filter_map(row))
}

pub(super) fn blocks(view: &View) -> Vec<Block> {
    // With one kind of feedback there is nothing to tell apart.
    if view.analysis.why.common_moves.len() < 2 {
        return Vec::new();
    }
    vec![Block::Chart(chart(view)), Block::Detail(table(view)), Block::table_or_detail(repeats(view), 12)]
}
