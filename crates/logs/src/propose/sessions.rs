//! Finds the columns of sessions and users.

use critlab_tables::quoted_list;
use critlab_tables::time::{StampKind, TimeReader};

use super::Certainty;
use super::draft::{Candidate, Draft};
use super::groups::MOST_GROUPS;
use super::names::{Fit, has_word, is_named_for};
use super::sample::{Column, Groups, share};
use crate::Role;
use crate::speakers::{is_system, is_user};

/// Whether a column could hold ids.
pub(super) fn could_be_ids(column: &Column) -> bool {
    let is_measured = |value: &str| {
        let kind = TimeReader::default().read(value.as_bytes()).form.kind();
        matches!(kind, StampKind::Instant | StampKind::Date | StampKind::TimeOfDay | StampKind::Fraction)
    };
    column.could_be_names() && column.share_of_values(is_measured) < 0.9
}

impl<'s> Draft<'s> {
    pub fn find_sessions(&mut self) {
        let is_made = self.sample.has_made_sessions && !self.is_given(Role::Session);
        match self.column(Role::Session) {
            Some(made) if is_made => self.name_documents(made),
            Some(column) if self.is_given(Role::Session) || !column.is_json() => {}
            _ => self.find_session_column(),
        }
        let Some(session) = self.column(Role::Session) else { return };
        self.sessions = Groups::by(&[session]);
        self.find_users(session);
        if let Some(user) = self.column(Role::User).filter(|user| !self.sessions.hold_constant(user)) {
            self.sessions = Groups::by(&[session, user]);
        }
        self.turns = self.sessions.clone();
    }

    /// Documents are sessions, unless their rows name finer ones. An id that two of them share would merge them.
    fn name_documents(&mut self, made: &Column) {
        let documents = Groups::by(&[made]);
        for Candidate { column, fit } in self.named(Role::Session).filter(|found| could_be_ids(found.column)) {
            let groups = Groups::by(&[column]);
            let is_filled = column.filled_share() == 1.0;
            let is_finer =
                !documents.hold_constant(column) && groups.mean_size() >= 1.5 && groups.count() > documents.count();
            let names_files = self.sample.turns.is_none();
            if fit >= Fit::Near && (is_finer || names_files) && column.filled_share() >= 0.9 {
                let certainty = if names_files { Certainty::Sure } else { Certainty::Guess };
                return self.give(
                    Role::Session,
                    column,
                    certainty,
                    "it groups the rows more finely than their files or documents do",
                );
            } else if fit >= Fit::Loose && is_filled && groups.0 == documents.0 {
                // Further down, two documents may yet share one.
                if !self.sample.is_cut_short {
                    self.give(Role::Session, column, Certainty::Sure, "each document has its own");
                }
                return;
            }
        }
    }

    fn find_session_column(&mut self) {
        let user = self
            .column(Role::User)
            .or_else(|| self.named(Role::User).find(|found| found.fit >= Fit::Near).map(|found| found.column));
        let groups = |column: &Column| Groups::by(&[column].into_iter().chain(user).collect::<Vec<_>>());
        let could_be_sessions = |column: &Column| could_be_ids(column) && column.filled_share() >= 0.9;
        let repeats = |column: &Column| groups(column).mean_size() >= 1.5;
        let named: Vec<Candidate> = self.named(Role::Session).filter(|found| could_be_sessions(found.column)).collect();
        let usual = named.iter().find(|found| found.fit >= Fit::Near);
        let loose = || named.iter().find(|found| found.fit == Fit::Loose && repeats(found.column));
        if let Some(&found) = usual.or_else(loose) {
            let reason = format!("about {:.0} rows share each value", groups(found.column).mean_size());
            return self.give(Role::Session, found.column, found.certainty(), reason);
        } else if self.named(Role::Length).any(|found| is_count(found.column))
            && self.named(Role::Action).all(|found| found.fit < Fit::Near)
            && user.is_none_or(|user| Groups::by(&[user]).mean_size() < 1.5)
        {
            // Each row is a session, and needs no id.
            return;
        }
        let has_other_role = |column: &Column| {
            [Role::Item, Role::Action, Role::Speaker, Role::Cycle, Role::User]
                .iter()
                .any(|&role| is_named_for(role, &column.name))
        };
        let is_in_runs = |column: &&Column| {
            let groups = groups(column);
            could_be_sessions(column) && !has_other_role(column) && groups.mean_size() >= 2.0 && groups.are_runs()
        };
        let users = user.map_or(1, Column::distinct);
        let finest = self.free().filter(is_in_runs).min_by_key(|column| std::cmp::Reverse(groups(column).count()));
        match (finest.filter(|column| groups(column).count() > users), user) {
            (Some(column), _) => {
                self.give(Role::Session, column, Certainty::Guess, "no name says session, but its values come in runs");
            }
            (None, Some(user)) => {
                let reason = "no column names sessions, so all of a user's rows are taken as one";
                self.give(Role::Session, user, Certainty::Guess, reason);
                if !self.is_given(Role::User) {
                    self.give(Role::User, user, Certainty::Sure, "");
                }
            }
            (None, None) => {}
        }
    }

    fn find_users(&mut self, session: &Column) {
        let sessions = self.sessions.clone();
        let is_nested = self.sample.turns.is_some();
        // Ids may start again for each user. In a dialogue, though, two people take turns under one id.
        let suits = |column: &Column| {
            let restarts = || {
                let of_users = Groups::by(&[session, column]);
                of_users.are_runs() || of_users.count() > sessions.count() * 5 / 2
            };
            could_be_ids(column)
                && !names_sides(column)
                && (sessions.hold_constant(column) || (!is_nested && restarts()))
        };
        // In a table, a few odd rows are faults to report, and no reason to doubt a column called `user`.
        let is_plain = |column: &Column| {
            suits(column) || (could_be_ids(column) && !is_nested && column.distinct() > 2 && !names_sides(column))
        };
        if self.is_settled(Role::User, is_plain, "does not name one person for each session") {
            return;
        }
        let is_person = |found: &Candidate| {
            let is_enough = found.column.distinct() > 1 || found.fit == Fit::Exact || sessions.count() == 1;
            found.fit >= Fit::Loose
                && is_enough
                && suits(found.column)
                && (found.fit >= Fit::Near || sessions.hold_constant(found.column))
        };
        let people: Vec<Candidate> = self.named(Role::User).filter(is_person).collect();
        let Some(&first) = people.first() else { return self.offer_users() };
        let rivals: Vec<&str> =
            people[1..].iter().filter(|found| found.fit == first.fit).map(|found| found.column.name.as_str()).collect();
        if rivals.is_empty() {
            self.give(Role::User, first.column, first.certainty(), "");
        } else {
            self.give(Role::User, first.column, Certainty::Guess, format!("it could also be {}", quoted_list(rivals)));
        }
    }

    /// Many ids that each have a few whole sessions may be people's, whatever their column is called.
    fn offer_users(&mut self) {
        let is_shared = |column: &&Column| {
            (MOST_GROUPS + 1..self.sessions.count()).contains(&column.distinct())
                && has_word(&column.name, "id")
                && could_be_ids(column)
                && self.sessions.hold_constant(column)
        };
        if let Some(column) = self.free().find(is_shared) {
            self.give(Role::User, column, Certainty::Offer, "several sessions share each value, as if it named people");
        }
    }

    /// In a table with a row for each session, finds the counts. Returns whether it is such a table.
    pub fn find_counts(&mut self) -> bool {
        let usual = |role: Role| role.names_in_session_table().iter().any(|name| self.sample.column(name).is_some());
        let has_usual_name = [Role::Length, Role::Used].map(usual);
        for (role, has_usual_name) in [Role::Length, Role::Used].into_iter().zip(has_usual_name) {
            let found = self.named(role).find(|found| is_count(found.column));
            if let Some(found) = found.filter(|_| !has_usual_name && !self.is_given(role)) {
                self.give(
                    role,
                    found.column,
                    Certainty::Guess,
                    "each row is a session, and this seems to count its cycles",
                );
            }
        }
        let is_table = has_usual_name[0] || self.column(Role::Length).is_some();
        if is_table {
            self.find_ending();
        }
        if is_table && self.column(Role::Session).is_none() && self.column(Role::User).is_none() {
            let user = self.named(Role::User).find(|found| found.fit >= Fit::Near);
            if let Some(found) = user.filter(|_| !self.is_given(Role::User)) {
                self.give(Role::User, found.column, Certainty::Sure, "");
            }
        }
        is_table
    }
}

/// A column called `participant` may instead say which side is speaking.
fn names_sides(column: &Column) -> bool {
    column.distinct() <= 4
        && column.values().any(|value| is_user(value.as_bytes()))
        && column.values().any(|value| is_system(value.as_bytes()))
}

/// Whether a column counts something for each session. One that numbers cycles nearly always goes up by one.
fn is_count(column: &Column) -> bool {
    let number = |row: usize| column.cell(row).parse::<u32>().ok();
    let goes_up =
        |row: usize| number(row).zip(number(row - 1)).is_some_and(|(next, last)| next == last.saturating_add(1));
    column.share_of_values(|value| value.parse::<u32>().is_ok()) >= 0.9 && share(1..column.codes.len(), goes_up) < 0.4
}
