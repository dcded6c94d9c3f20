//! The share of sessions accepted by each cycle.

use critlab_analysis::measures::GroupResult;

use super::View;
use super::curves::{self, Curve, CycleShare};
use crate::table::SHARE;
use crate::{Block, Cell, Chart, Table};

const CAPTION: &str = "The share of all sessions accepted by each cycle";

fn curve(group: &GroupResult) -> Curve<'_> {
    let fewest = (group.sessions / 50).max(1);
    let shown = group.completion_curve.iter().flatten().take_while(|point| point.running >= fewest);
    let points =
        shown.map(|point| CycleShare { cycle: point.cycle, n: point.running, share: point.share, ci: point.ci });
    Curve { group: &group.name, points: points.collect() }
}

fn chart(view: &View) -> Chart {
    let curves: Vec<Curve> = view.panelled().into_iter().map(curve).collect();
    let footnote = format!(
        "n: sessions that lasted to the cycle; a curve stops where under 2% remain. {}{}",
        view.whiskers(),
        view.panelled_note()
    );
    Chart::new("completion-curve", format!("{CAPTION}."), curves::plot(view, "Sessions accepted", &curves), footnote)
}

fn table(view: &View) -> Table {
    let columns = [&view.group, "Cycle", "Running", "Accepted", "Share"];
    let mut table = Table::new("completion-curve", format!("{CAPTION} [{}].", view.interval), &columns);
    for group in view.groups {
        for point in group.completion_curve.iter().flatten() {
            table.row([
                Cell::group(&group.name),
                Cell::count(point.cycle),
                Cell::count(point.running),
                Cell::count(point.accepted),
                Cell::estimate(point.share, point.ci, SHARE),
            ]);
        }
    }
    table
}

pub(super) fn blocks(view: &View) -> Vec<Block> {
    vec![Block::Chart(chart(view)), Block::Detail(table(view))]
}
