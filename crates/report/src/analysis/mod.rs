//! The report and the terminal summary of `analyse` and `simulate`. Each file makes the blocks of one topic.

mod behaviour;
mod by_cycle;
pub(crate) mod differences;
mod groups;
mod sweep;
mod terminal;
mod use_and_length;

use critlab_analysis::measures::{GroupResult, Population};
use critlab_analysis::words::{capitalised, count, counted};
use critlab_analysis::{Analysis, focus_words, interval_name};

pub use terminal::summary;

use crate::provenance::accounting_rows;
use crate::{Document, Provenance, methods};

/// A chart with a panel for each group shows this many.
const MOST_PANELS: usize = 12;

/// The results, with the words that their tables and charts share.
struct View<'a> {
    analysis: &'a Analysis,
    groups: &'a [GroupResult],
    /// `Strategy`, or what else made the groups.
    group: String,
    /// `compound critiques`.
    focus: String,
    /// `95% CI`.
    interval: String,
}

impl<'a> View<'a> {
    fn new(analysis: &'a Analysis) -> Self {
        let (group, focus) = (capitalised(&analysis.grouped_by.join(" / ")), focus_words(&analysis.focus));
        Self { analysis, groups: &analysis.strategies, group, focus, interval: interval_name(analysis.confidence) }
    }

    fn is_simulation(&self) -> bool {
        self.groups.iter().any(|group| group.simulation.is_some())
    }

    fn scope(&self) -> String {
        let (sessions, users) = (counted(self.analysis.accounting.kept, "session"), self.analysis.users);
        let users = if self.is_simulation() {
            format!("on {}", counted(users, "task"))
        } else {
            format!("by {}", counted(users, "user"))
        };
        match (self.groups.len(), self.group.as_str()) {
            (1, _) => format!("{sessions} {users}"),
            (groups, "Strategy") => format!("{sessions} {users} under {} strategies", count(groups)),
            (groups, _) => format!("{sessions} {users} in {} groups", count(groups)),
        }
    }

    fn population(&self) -> &'static str {
        if self.analysis.population == Population::Accepted { "accepted sessions" } else { "all sessions" }
    }

    fn unit(&self) -> &'static str {
        if self.is_simulation() { "tasks" } else { "users" }
    }

    fn whiskers(&self) -> String {
        format!("Intervals: {}, with {} as the unit.", self.interval, self.unit())
    }

    /// The groups that get a panel, and a note if some do not.
    fn panelled(&self) -> (Vec<&'a GroupResult>, String) {
        let mut largest: Vec<&GroupResult> = self.groups.iter().collect();
        largest.sort_by_key(|group| std::cmp::Reverse(group.sessions));
        largest.truncate(MOST_PANELS);
        largest.sort_by_key(|group| &group.name);
        let note = (self.groups.len() > MOST_PANELS)
            .then(|| format!(" The {MOST_PANELS} largest of {} groups.", count(self.groups.len())));
        (largest, note.unwrap_or_default())
    }
}

pub fn document(analysis: &Analysis, provenance: &Provenance) -> Document {
    let view = &View::new(analysis);
    let mut document = Document {
        title: if view.is_simulation() {
            "Simulation of critiquing strategies"
        } else {
            "Analysis of a critiquing trial"
        }
        .into(),
        subtitle: view.scope(),
        is_simulated: analysis.simulated,
        findings: analysis.findings.iter().map(|finding| finding.sentence.clone()).collect(),
        warnings: analysis.warnings.clone(),
        sections: Vec::new(),
    };
    document.section("Length and completion", groups::length(view).into_iter().chain(by_cycle::completion(view)));
    document.section("Offers and settings", sweep::blocks(view));
    document.section("Comparisons", differences::pairs(view));
    document.section("Main effects", differences::factorial(view));
    document.section("Other metrics", groups::metrics(view));
    document
        .section(&format!("Use of {}", view.focus), groups::frequency(view).into_iter().chain(by_cycle::usage(view)));
    document.section("Use and length", use_and_length::blocks(view));
    document.section("Time", groups::time(view).into_iter().chain(differences::time(view)));
    document.section("What users did", behaviour::blocks(view));
    let total = |part: fn(&GroupResult) -> u64| view.groups.iter().map(part).sum::<u64>();
    let mut steps = accounting_rows(&analysis.accounting);
    steps.extend([
        ("Kept: accepted", total(|group| group.accepted)),
        ("Kept: abandoned", total(|group| group.abandoned)),
        ("Kept: open", total(|group| group.open)),
        ("Measured for length", total(|group| group.analysed)),
        ("Measured for use (they have feedback)", total(|group| group.per_cycle.first().map_or(0, |first| first.n))),
    ]);
    document.account(steps, &analysis.skipped);
    document.close(methods::of_analysis(analysis), provenance);
    document
}
