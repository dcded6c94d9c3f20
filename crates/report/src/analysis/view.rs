//! The results, with the words and the choices that their tables and charts share.

use critlab_analysis::measures::{GroupResult, Population};
use critlab_analysis::why::GroupWhy;
use critlab_analysis::words::{capitalised, count, counted};
use critlab_analysis::{Analysis, Topic, interval_name};

use crate::chart::{Axis, Dot, Forest, ForestRow, Plot};
use crate::{Block, Figures};

/// A chart with a panel for each group shows this many.
const MOST_PANELS: usize = 12;

pub(super) struct View<'a> {
    pub analysis: &'a Analysis,
    pub groups: &'a [GroupResult],
    pub figures: &'a Figures,
    /// `Strategy`, or what else made the groups.
    pub group: String,
    /// `compound critiques`.
    pub focus: String,
    /// `95% CI`.
    pub interval: String,
}

/// A group's row in a forest.
pub(super) struct GroupDots {
    /// One for each panel.
    pub dots: Vec<Option<Dot>>,
    pub n: u64,
}

impl<'a> View<'a> {
    pub fn new(analysis: &'a Analysis, figures: &'a Figures) -> Self {
        Self {
            analysis,
            groups: &analysis.strategies,
            figures,
            group: capitalised(&analysis.grouped_by.join(" / ")),
            focus: analysis.focus_words.clone(),
            interval: interval_name(analysis.confidence),
        }
    }

    pub fn is_simulation(&self) -> bool {
        self.groups.iter().any(|group| group.simulation.is_some())
    }

    pub fn has_use(&self) -> bool {
        self.groups.iter().any(|group| group.frequency.is_some())
    }

    /// `1,092 sessions by 76 users under 4 strategies`.
    pub fn scope(&self) -> String {
        let sessions = counted(self.analysis.accounting.kept, "session");
        let users = if self.unit() == "tasks" {
            format!("on {}", counted(self.analysis.users, "task"))
        } else {
            format!("by {}", counted(self.analysis.users, "user"))
        };
        match (self.groups.len(), self.group.as_str()) {
            (1, _) => format!("{sessions} {users}"),
            (groups, "Strategy") => format!("{sessions} {users} under {} strategies", count(groups)),
            (groups, _) => format!("{sessions} {users} in {} groups", count(groups)),
        }
    }

    pub fn population(&self) -> &'static str {
        if self.analysis.population == Population::Accepted { "accepted sessions" } else { "all sessions" }
    }

    /// What counts as independent.
    pub fn unit(&self) -> &'static str {
        if crate::simulation::user(self.analysis).is_some_and(|user| user.people.is_none()) { "tasks" } else { "users" }
    }

    pub fn whiskers(&self) -> String {
        format!("Intervals: {}, with {} as the unit.", self.interval, self.unit())
    }

    /// The groups that get a panel: the largest, in their order.
    pub fn panelled(&self) -> Vec<&'a GroupResult> {
        let mut largest: Vec<usize> = (0..self.groups.len()).collect();
        largest.sort_by_key(|&index| std::cmp::Reverse(self.groups[index].sessions));
        largest.truncate(MOST_PANELS);
        largest.sort_unstable();
        largest.into_iter().map(|index| &self.groups[index]).collect()
    }

    /// Where the same groups left, and what they did.
    pub fn panelled_why(&self) -> Vec<&'a GroupWhy> {
        let why = |group: &GroupResult| self.analysis.why.groups.iter().find(|why| why.name == group.name);
        self.panelled().into_iter().filter_map(why).collect()
    }

    /// For a caption, if `why` describes only some groups.
    pub fn described_note(&self) -> String {
        self.largest_note(self.analysis.why.groups.len())
    }

    /// For a footnote, if some groups get no panel.
    pub fn panelled_note(&self) -> String {
        self.largest_note(MOST_PANELS)
    }

    fn largest_note(&self, shown: usize) -> String {
        if self.groups.len() <= shown {
            return String::new();
        }
        format!(" The {shown} largest of {} groups.", count(self.groups.len()))
    }

    /// A group's name heads its panel, unless it is the only one.
    pub fn panel_title(&self, name: &str) -> String {
        if self.groups.len() > 1 { name.into() } else { String::new() }
    }

    /// A row for each of `groups`, with its n and its users.
    pub fn forest(
        &self,
        groups: impl IntoIterator<Item = &'a GroupResult>,
        panels: Vec<Axis>,
        dots: impl Fn(&GroupResult) -> GroupDots,
    ) -> Plot {
        let row = |group: &GroupResult| {
            let GroupDots { dots, n } = dots(group);
            ForestRow { label: group.name.clone(), dots, notes: vec![count(n), count(group.users)] }
        };
        Plot::Forest(Forest { panels, notes: vec!["n", self.unit()], rows: groups.into_iter().map(row).collect() })
    }

    pub fn findings(&self, topic: Topic) -> impl Iterator<Item = String> {
        let on_topic = self.analysis.findings.iter().filter(move |finding| finding.topic == topic);
        on_topic.map(|finding| finding.sentence.clone())
    }

    pub fn sentences(&self, topic: Topic) -> Block {
        Block::Sentences(self.findings(topic).collect())
    }
}
