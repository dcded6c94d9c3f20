//! The means of the user's own metrics.

use critlab_analysis::measures::{Kind, Measure};
use critlab_analysis::words::{Style, capitalised};

use super::view::GroupDots;
use super::{View, differences};
use crate::chart::{Axis, Dot};
use crate::{Block, Cell, Chart, Table};

/// In the order of each group's `metrics`.
fn measures<'a>(view: &View<'a>) -> impl Iterator<Item = &'a Measure> {
    view.groups[0].metrics.iter().map(|mean| view.analysis.measure(&mean.metric))
}

fn chart(view: &View, index: usize, measure: &Measure) -> Chart {
    let label = if measure.kind == Kind::TwoValued { measure.label.trim_start_matches("the ") } else { &measure.label };
    let title = capitalised(label);
    let plot = view.forest(view.groups, vec![Axis::of_values(&title, measure.style())], |group| {
        let mean = &group.metrics[index];
        GroupDots { dots: vec![Dot::new(mean.mean, mean.ci)], n: mean.n }
    });
    let counted = view.groups[0].metrics[index].level.noun();
    let footnote = format!("n: {counted} with a value. {}", view.whiskers());
    Chart::new(&format!("metric-{}", index + 1), title + ".", plot, footnote)
}

pub(super) fn table(view: &View) -> Table {
    let caption = format!("Other metrics, over the sessions or the users that have a value [{}].", view.interval);
    let mut table = Table::new("metrics", caption, &["Metric", &view.group, "Sessions", "Users", "Missing", "Mean"]);
    for (index, measure) in measures(view).enumerate() {
        for group in view.groups {
            let mean = &group.metrics[index];
            let n = |noun: &str| Cell::number((mean.level.noun() == noun).then_some(mean.n as f64), Style::Count);
            table.row([
                Cell::text(capitalised(&measure.label)),
                Cell::group(&group.name),
                n("sessions"),
                n("users"),
                Cell::count(mean.missing),
                Cell::estimate(mean.mean, mean.ci, measure.style()),
            ]);
        }
    }
    table.trimmed()
}

pub(super) fn blocks(view: &View) -> Vec<Block> {
    let mut blocks = Vec::new();
    for (index, measure) in measures(view).enumerate() {
        blocks.push(Block::Chart(chart(view, index, measure)));
        blocks.push(Block::Sentences(differences::clearest(&view.analysis.comparisons, &measure.name)));
    }
    blocks.push(Block::table_or_detail(table(view), 30));
    blocks
}
