//! Where people give up: at which cycle, and after which critique.

use critlab_analysis::Topic;
use critlab_analysis::why::{GroupWhy, Share};
use critlab_analysis::words::{Style, count};

use super::View;
use super::curves::{self, Curve, CycleShare, MOST_OVERLAID, fewest_sessions};
use crate::chart::{Across, Axis, Lines, Panel, Plot, Point, Series};
use crate::table::SHARE;
use crate::{Block, Cell, Chart, Table};

const MOST_CYCLES: usize = 30;
const MOST_CRITIQUES: usize = 12;
/// A share of fewer uses than this is left to the table.
const FEWEST_USES: u64 = 5;

fn share_cells(left: &Share) -> [Cell; 3] {
    [Cell::count(left.n), Cell::count(left.count), Cell::estimate(left.share, left.ci, SHARE)]
}

fn cycle_chart(view: &View) -> Chart {
    let curve = |group: &'_ GroupWhy| {
        let fewest = fewest_sessions(group.leaving_by_cycle.first().map_or(0, |first| first.left.n));
        let shown = group.leaving_by_cycle.iter().take(MOST_CYCLES).take_while(|at| at.left.n >= fewest);
        shown.map(|at| CycleShare { cycle: at.cycle, n: at.left.n, share: at.left.share, ci: at.left.ci }).collect()
    };
    let groups = view.panelled_why();
    let curves: Vec<Curve> = groups.iter().map(|group| Curve { group: &group.name, points: curve(group) }).collect();
    let footnote = format!(
        "n: sessions that reached the cycle; a curve stops where few remain, or at cycle {MOST_CYCLES}. {}{}",
        view.whiskers(),
        view.panelled_note()
    );
    let plot = curves::plot(view, "Sessions given up", &curves);
    Chart::new("leaving-by-cycle", "The chance of giving up at each cycle.", plot, footnote)
}

fn cycle_table(view: &View) -> Table {
    let caption =
        format!("The chance of giving up at each cycle, among the sessions that reached it [{}].", view.interval);
    let columns = [&view.group, "Cycle", "Running", "Given up", "Share"];
    let mut table = Table::new("leaving-by-cycle", caption + &view.described_note(), &columns);
    for group in &view.analysis.why.groups {
        for at in &group.leaving_by_cycle {
            table.row([Cell::group(&group.name), Cell::count(at.cycle)].into_iter().chain(share_cells(&at.left)));
        }
    }
    table
}

/// The critiques named as causes, and then those used most in these groups.
fn charted_critiques<'a>(view: &View<'a>, groups: &[&'a GroupWhy]) -> Vec<&'a str> {
    let uses = |critique: &str| {
        let rows = groups.iter().flat_map(|group| &group.leaving_after);
        rows.filter(|after| after.critique == critique).map(|after| after.left.n).sum::<u64>()
    };
    let all = groups.iter().flat_map(|group| &group.leaving_after).filter(|after| after.left.n >= FEWEST_USES);
    let mut critiques: Vec<&str> = all.map(|after| after.critique.as_str()).collect();
    critiques.sort_unstable();
    critiques.dedup();
    let is_cause = |critique: &str| view.analysis.why.causes.iter().any(|cause| cause.critique == critique);
    critiques.sort_by_cached_key(|critique| std::cmp::Reverse((is_cause(critique), uses(critique))));
    critiques.truncate(MOST_CRITIQUES);
    critiques
}

fn critique_series(view: &View, group: &GroupWhy, name: &str, critiques: &[&str]) -> Series {
    let place = |critique: &str| critiques.iter().position(|charted| *charted == critique).map(|index| index as f64);
    let used = group.leaving_after.iter().filter(|after| after.left.n >= FEWEST_USES);
    let points =
        used.filter_map(|after| Some(Point { x: place(&after.critique)?, value: after.left.share, ci: after.left.ci }));
    let causes = view.analysis.why.causes.iter().filter(|cause| cause.group == group.name);
    Series::new(name, points).unjoined().with_rings(causes.filter_map(|cause| place(&cause.critique)))
}

fn critique_chart(view: &View) -> Chart {
    let groups = view.panelled_why();
    let critiques = charted_critiques(view, &groups);
    let series = |group: &GroupWhy, name: &str| critique_series(view, group, name, &critiques);
    let panels = if groups.len() <= MOST_OVERLAID {
        vec![Panel::new("", groups.iter().map(|group| series(group, &view.panel_title(&group.name))).collect())]
    } else {
        groups.iter().map(|group| Panel::new(&group.name, vec![series(group, "")])).collect()
    };
    let across = Across::categories("Last feedback", critiques.iter().copied());
    let plot = Plot::Lines(Lines::new(across, Axis::of_values("Given up next", SHARE), panels));
    let mut footnote =
        format!("The feedback used most, where a group used it {FEWEST_USES} times or more. {}", view.whiskers());
    if !view.analysis.why.causes.is_empty() {
        footnote += " A ring marks clearly more leaving than in the other groups.";
    }
    Chart::new(
        "leaving-after",
        "The chance of giving up straight after each critique.",
        plot,
        footnote + &view.panelled_note(),
    )
}

fn critique_table(view: &View) -> Table {
    let caption =
        format!("The chance of giving up straight after each critique, whatever its values [{}].", view.interval);
    let columns = [&view.group, "Critique", "Uses", "Given up", "Share"];
    let mut table = Table::new("leaving-after", caption + &view.described_note(), &columns);
    for group in &view.analysis.why.groups {
        for after in &group.leaving_after {
            table.row(
                [Cell::group(&group.name), Cell::text(&after.critique)].into_iter().chain(share_cells(&after.left)),
            );
        }
    }
    table
}

fn causes_table(view: &View) -> Table {
    let caption = format!("The critiques after which a group left clearly more than the others [{}].", view.interval);
    let columns = [&view.group, "Critique", "Uses", "Given up", "Share", "In other groups", "t", "df", "Corrected p"];
    let mut table = Table::new("leaving-causes", caption, &columns);
    for cause in &view.analysis.why.causes {
        let test = [
            Cell::estimate(cause.left_elsewhere.share, cause.left_elsewhere.ci, SHARE),
            Cell::number(cause.t, Style::Decimals(2)),
            Cell::number(cause.df, Style::Decimals(1)),
            Cell::p(cause.p_corrected),
        ];
        let names = [Cell::group(&cause.group), Cell::text(&cause.critique)];
        table.row(names.into_iter().chain(share_cells(&cause.left)).chain(test));
    }
    table
}

fn introduction(view: &View) -> String {
    let why = &view.analysis.why;
    let has_accepts = view.groups.iter().any(|group| group.completion.is_some());
    let meaning = if has_accepts { "ended without an accepted item, abandoned or open" } else { "was abandoned" };
    let search = match (why.tests, why.causes.len()) {
        (0, _) => String::new(),
        (tests, 0) => format!(
            " After no critique did one group leave clearly more than the others ({} tests, corrected together).",
            count(tests)
        ),
        (tests, _) => format!(
            " Each critique was tested in each group ({} tests, corrected together), allowing for a group that \
             leaves more after everything.",
            count(tests)
        ),
    };
    format!("A session counts as given up if it {meaning}.{search}")
}

/// For the report's methods, if any critique was tested.
pub(super) fn method(view: &View) -> Option<String> {
    let method = "Leaving after a critique is the share of its uses that were the last feedback of a session given up. \
        Each group's share was tested against that of the other groups together, times the ratio in which the group \
        left more after all other feedback, where that was above 1. Variances come from the spread between users, and \
        are at least those of independent cases. The p-values are one-sided, with Bonferroni's correction over all \
        groups and critiques. It is an association: users chose their own critiques.";
    (view.analysis.why.tests > 0).then(|| method.into())
}

pub(super) fn blocks(view: &View) -> Vec<Block> {
    let mut blocks = vec![Block::Text(introduction(view))];
    // With one kind of feedback there is nothing to tell apart.
    if view.analysis.why.common_moves.len() > 1 || !view.analysis.why.causes.is_empty() {
        blocks.extend([
            Block::Chart(critique_chart(view)),
            view.sentences(Topic::Leaving),
            Block::table_or_detail(causes_table(view), 12),
            Block::Detail(critique_table(view)),
        ]);
    }
    blocks.extend([Block::Chart(cycle_chart(view)), Block::Detail(cycle_table(view))]);
    blocks
}
