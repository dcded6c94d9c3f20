//! Finds the column of the conditions to compare.

use critlab_tables::quoted_list;

use super::Certainty;
use super::draft::{Candidate, Draft};
use super::names::{Fit, has_word};
use super::sample::Column;
use super::sessions::could_be_ids;
use crate::Role;
use crate::words::counted;

/// More values than this are no conditions of a trial, unless the name says so.
pub(super) const MOST_GROUPS: usize = 12;
const GROUP_VALUES: &str = "control treatment baseline experimental variant standard incremental";

impl Draft<'_> {
    pub fn find_groups(&mut self) {
        let sessions = self.sessions.clone();
        let is_dialogue = self.proposal.sides.is_some();
        let suits = |column: &Column| column.could_be_names() && sessions.hold_constant(column);
        let is_settled =
            self.is_settled(Role::Strategy, |column| suits(column) || !is_dialogue, "changes within sessions");
        if is_settled || !self.proposal.given.by.is_empty() {
            return;
        }
        let is_few = |column: &Column| (2..=MOST_GROUPS).contains(&column.distinct());
        let is_named = |found: &Candidate| match found.fit {
            Fit::Exact | Fit::Near => found.column.distinct() <= 4 * MOST_GROUPS,
            Fit::Loose => is_few(found.column),
            Fit::Faint => false,
        };
        let is_possible = |column: &&Column| suits(column) && is_few(column) && column.distinct() < sessions.count();
        let possible: Vec<&Column> = self.free().filter(is_possible).collect();
        let has_telling_values = |column: &&&Column| column.values().any(|value| has_word(value, GROUP_VALUES));
        let mut named: Vec<Candidate> =
            self.named(Role::Strategy).filter(|found| is_named(found) && suits(found.column)).collect();
        named.sort_by_key(|found| found.column.distinct() < 2);
        let (column, certainty) = match (named.first(), possible.iter().find(has_telling_values)) {
            (Some(found), _) if named.len() == 1 => (found.column, found.certainty()),
            (Some(found), _) => (found.column, Certainty::Guess),
            (None, Some(column)) => (*column, Certainty::Guess),
            (None, None) => match possible.iter().find(|column| !column.is_numeric() && could_be_ids(column)) {
                Some(column) => (*column, Certainty::Offer),
                None => return,
            },
        };
        let mut reason = format!(
            "{} to compare: {}",
            counted(column.distinct(), "group"),
            quoted_list(column.values().take(MOST_GROUPS))
        );
        let others: Vec<&str> =
            possible.iter().map(|other| other.name.as_str()).filter(|name| *name != column.name).take(5).collect();
        if !others.is_empty() && certainty != Certainty::Sure {
            reason += &format!("; or group by {}", quoted_list(others));
        }
        self.give(Role::Strategy, column, certainty, reason);
    }
}
