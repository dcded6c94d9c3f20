//! Finds who speaks in a dialogue, and so which rows are the user's.

use std::collections::HashSet;

use critlab_tables::quoted_list;

use super::draft::Draft;
use super::names::{is_named_for, words_in};
use super::sample::{Column, share};
use super::{Certainty, Change};
use crate::speakers::{is_id_of, is_system, is_user};
use crate::{Comparison, Condition, Role, yes_or_no};

/// Whether a name or a value speaks of the user, as `is_user` and `Customer 2` do, or else of the system.
fn speaks_of_user(text: &str) -> Option<bool> {
    words_in(text).iter().find_map(|word| match word.as_bytes() {
        word if is_user(word) || word == b"u" => Some(true),
        word => is_system(word).then_some(false),
    })
}

impl Draft<'_> {
    pub fn find_sides(&mut self) {
        let given = &self.proposal.given;
        if !self.is_given(Role::Speaker) && given.only_rows.is_empty() {
            let by_words = self.free().find(|column| self.has_both_sides(column));
            if let Some(column) = by_words {
                let reason =
                    format!("only the user's rows are cycles; the sides are {}", quoted_list(column.values().take(6)));
                self.give(Role::Speaker, column, Certainty::Sure, reason);
            } else if let Some(column) =
                self.free().filter(|column| self.takes_turns(column)).min_by_key(|column| column.distinct())
            {
                self.choose_side(column);
            } else if let Some(talk) = self.proposal.talk.as_ref().filter(|_| self.column(Role::Action).is_none()) {
                self.proposal.doubts.push(format!(
                    "`{talk}` seems to hold talk, but no column says who speaks, so every row counts as the user's. \
                     If some are the system's, name the user's with `only-rows`."
                ));
            }
        }
        let speaker = self.column(Role::Speaker);
        let filters = Condition::by_column(&self.proposal.options.only_rows);
        let filtered = |conditions: &[Condition]| self.sample.column(&conditions[0].column);
        if let Some(column) = speaker.or(filters.first().and_then(|conditions| filtered(conditions))) {
            self.proposal.sides = Some(column.name.clone());
        }
        let is_users = |&row: &usize| {
            let passes = |conditions: &Vec<Condition>| {
                filtered(conditions).is_none_or(|column| Condition::all_hold(conditions, column.cell(row), false))
            };
            speaker.is_none_or(|column| self.is_users_row(column, row)) && filters.iter().all(passes)
        };
        let turns = self.sessions.0.iter().map(|rows| rows.iter().copied().filter(is_users).collect::<Vec<_>>());
        self.turns.0 = turns.filter(|rows| !rows.is_empty()).collect();
    }

    fn is_users_row(&self, speakers: &Column, row: usize) -> bool {
        let speaker = speakers.cell(row).as_bytes();
        is_user(speaker) || self.column(Role::User).is_some_and(|users| is_id_of(speaker, users.cell(row).as_bytes()))
    }

    /// Whether a column calls the user by a known word, and has another side in the same sessions.
    fn has_both_sides(&self, column: &Column) -> bool {
        let is_known = |cell: &str| is_user(cell.as_bytes()) || is_system(cell.as_bytes());
        // Besides both sides, an event log may have kinds of rows that are neither's.
        let least_known = if column.values().any(|value| is_system(value.as_bytes())) { 0.3 } else { 0.8 };
        let filled = (0..column.codes.len()).filter(|&row| column.codes[row] != 0);
        let is_plain = || {
            is_named_for(Role::Speaker, &column.name) || share(filled, |row| is_known(column.cell(row))) >= least_known
        };
        column.values().any(|value| is_user(value.as_bytes())) && is_plain() && !self.sessions.hold_constant(column)
    }

    /// Whether two values take turns in most sessions, in a column that could say who speaks.
    fn takes_turns(&self, column: &Column) -> bool {
        let is_flag = column.distinct() == 2 && speaks_of_user(&column.name).is_some();
        let has_side = column.distinct() <= 3 && column.values().any(|value| speaks_of_user(value).is_some());
        let is_named = is_named_for(Role::Speaker, &column.name);
        let is_in_talk =
            self.proposal.talk.is_some() && (column.distinct() == 2 || is_named_for(Role::User, &column.name));
        let least_changes = match is_flag || is_named {
            true => 0.25,
            false if (has_side || is_in_talk) && !is_named_for(Role::Action, &column.name) => 0.7,
            false => return false,
        };
        let has_two = |rows: &Vec<usize>| {
            (2..=3).contains(&rows.iter().map(|&row| column.codes[row]).collect::<HashSet<_>>().len())
        };
        column.could_be_names()
            && self.proposal.talk.as_ref() != Some(&column.name)
            && column.filled_share() >= 0.9
            && share(self.sessions.0.iter().filter(|rows| rows.len() > 1), has_two) >= 0.7
            && share(self.sessions.neighbours(), |(row, next)| column.codes[row] != column.codes[next]) >= least_changes
    }

    fn choose_side(&mut self, column: &Column) {
        self.proposal.sides = Some(column.name.clone());
        if share(&self.sessions.0, |rows| rows.iter().any(|&row| self.is_users_row(column, row))) >= 0.9 {
            let reason = "two people take turns, and only rows that have the id in `user` are cycles";
            return self.give(Role::Speaker, column, Certainty::Guess, reason);
        }
        let is_few = column.distinct() <= 3;
        let side = |is_user: bool| column.values().find(|value| speaks_of_user(value) == Some(is_user));
        let flag = speaks_of_user(&column.name)
            .and_then(|is_user| column.values().find(|value| yes_or_no(value) == Some(is_user)));
        let systems = column.values().filter(|value| speaks_of_user(value) == Some(false)).count();
        let opener = self.sessions.0.iter().map(|rows| column.cell(rows[0])).find(|value| !value.is_empty());
        let (comparison, value, why) = match (flag.or(side(true)).filter(|_| is_few), side(false), opener) {
            (Some(user), ..) => (Comparison::Equal, user, "seems to be the user"),
            (None, Some(system), _) if systems == 1 => (Comparison::NotEqual, system, "seems to be the system"),
            (None, _, Some(opener)) if is_few => {
                (Comparison::Equal, opener, "is taken as the user only because it speaks first")
            }
            _ => {
                return self.proposal.doubts.push(format!(
                    "Two people take turns in `{}`, and no value tells which is the user, so BOTH sides count as cycles. \
                     For the user's alone, add a column that says `user` or `system`.",
                    column.name
                ));
            }
        };
        let reason = format!("{} take turns, and `{value}` {why}", quoted_list(column.values().take(3)));
        let condition = Condition { column: column.name.clone(), comparison, value: value.into() };
        self.proposal.add(Certainty::Guess, Change::OnlyRows(condition), reason);
    }
}
