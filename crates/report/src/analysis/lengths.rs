//! The distribution of lengths behind each mean.

use critlab_analysis::measures::{GroupResult, Population};
use critlab_analysis::why::GroupWhy;

use super::View;
use crate::chart::{Bar, Histogram, Histograms, Plot};
use crate::{Block, Cell, Chart, Table};

const MOST_BARS: usize = 40;
/// The axis leaves out up to this share of each group's sessions, the longest, so that they do not flatten the rest.
const TAIL: f64 = 0.02;

/// The length that all but the tail of a group's sessions stay within.
fn usual_longest(group: &GroupWhy) -> usize {
    let sessions: u64 = group.lengths.iter().map(|count| count.accepted + count.others).sum();
    let mut longer = 0;
    for count in group.lengths.iter().rev() {
        longer += count.accepted + count.others;
        if longer as f64 > TAIL * sessions as f64 {
            return count.length;
        }
    }
    1
}

/// The last bar also takes all longer sessions.
fn histogram(view: &View, group: &GroupResult, why: &GroupWhy, longest: usize) -> Histogram {
    let span = longest.div_ceil(MOST_BARS);
    let empty = |index: usize| Bar {
        first: (index * span + 1) as f64,
        last: ((index + 1) * span) as f64,
        counted: 0.0,
        others: 0.0,
    };
    let mut bars: Vec<Bar> = (0..longest.div_ceil(span)).map(empty).collect();
    for count in &why.lengths {
        let bar = &mut bars[(count.length.min(longest) - 1) / span];
        let others = count.others as f64 / group.sessions as f64;
        bar.counted += count.accepted as f64 / group.sessions as f64;
        match view.analysis.population {
            Population::Accepted => bar.others += others,
            Population::All => bar.counted += others,
        }
    }
    Histogram { title: view.panel_title(&group.name), bars, mean: group.length.map(|length| length.mean) }
}

pub(super) fn chart(view: &View) -> Chart {
    let groups = view.panelled_why();
    let longest = groups.iter().map(|group| usual_longest(group)).max().unwrap_or(1);
    let panels = view.panelled().into_iter().zip(&groups).map(|(group, why)| histogram(view, group, why, longest));
    let counted_name = if view.analysis.population == Population::Accepted { "Accepted" } else { "All sessions" };
    let plot = Plot::Histograms(Histograms { counted_name, others_name: "Not accepted", panels: panels.collect() });
    let mut footnote = format!("Shares of each group's sessions. The mean is of {}.", view.population());
    if groups.iter().flat_map(|group| &group.lengths).any(|count| count.length > longest) {
        footnote += " The last bar includes all longer sessions.";
    }
    Chart::new("lengths", "The distribution of session lengths.", plot, footnote + &view.panelled_note())
}

pub(super) fn blocks(view: &View) -> Vec<Block> {
    let caption = format!("The number of sessions of each length.{}", view.described_note());
    let mut table = Table::new("lengths", caption, &[&view.group, "Length", "Accepted", "Not accepted"]);
    for group in &view.analysis.why.groups {
        for count in &group.lengths {
            table.row([
                Cell::group(&group.name),
                Cell::count(count.length),
                Cell::count(count.accepted),
                Cell::count(count.others),
            ]);
        }
    }
    // The chart of a single group is on the first screen.
    let chart = (view.groups.len() > 1).then(|| Block::Chart(chart(view)));
    chart.into_iter().chain([Block::Detail(table)]).collect()
}
