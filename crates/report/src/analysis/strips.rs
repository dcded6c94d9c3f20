//! The sessions themselves, cycle by cycle.

use critlab_analysis::why::GroupWhy;

use super::View;
use crate::chart::{Plot, StripPanel, Strips};
use crate::{Block, Chart};

const MOST_CYCLES: usize = 60;

pub(super) fn blocks(view: &View) -> Vec<Block> {
    let groups = view.panelled_why();
    let longest = groups.iter().flat_map(|group| &group.strips).map(|strip| strip.length).max().unwrap_or(1);
    let panel = |group: &&GroupWhy| StripPanel { title: view.panel_title(&group.name), strips: group.strips.clone() };
    let plot = Plot::Strips(Strips { panels: groups.iter().map(panel).collect(), cycles: longest.min(MOST_CYCLES) });
    let mut footnote = String::from("A strip for each session, shortest first.");
    let mut sampled =
        view.panelled().into_iter().zip(&groups).filter(|(group, why)| group.sessions > why.strips.len() as u64);
    if let Some((_, why)) = sampled.next() {
        footnote +=
            &format!(" Of more than {0} sessions, {0} are shown, at even steps of rank in length.", why.strips.len());
    }
    vec![Block::Chart(Chart::new(
        "strips",
        "What was done in each cycle of each session.",
        plot,
        footnote + &view.panelled_note(),
    ))]
}
