//! Finds the columns of critiques, items, endings and ratings.

use critlab_recommender_core::Catalogue;
use critlab_tables::quoted_list;

use super::draft::Draft;
use super::names::{Fit, has_word, is_among};
use super::sample::Column;
use super::words::{Sense, sense_of};
use super::{Certainty, Change};
use crate::action::Vocabulary;
use crate::table::read_ending;
use crate::{Action, Role};

const RATING_NAMES: &str = "rating ratings score satisfaction ease trust stars likert quality usefulness effort";
const SUCCESSES: &str = "success successful succeeded complete completed solved found";
const FAILURES: &str = "failure failed fail incomplete unsolved";

/// What a word in a column of endings seems to mean.
fn ending_meant(word: &str) -> Option<Action> {
    match sense_of(word) {
        _ if is_among(SUCCESSES, &word.to_lowercase()) => Some(Action::Accept),
        _ if is_among(FAILURES, &word.to_lowercase()) => Some(Action::Abandon),
        Some(Sense::Accept(_)) => Some(Action::Accept),
        Some(Sense::Abandon) => Some(Action::Abandon),
        _ => None,
    }
}

impl Draft<'_> {
    pub fn find_critiques(&mut self) {
        let syntax = self.proposal.given.syntax.clone();
        // An address or a filter such as `page=2` parses too, but never compares.
        let are_critiques = |column: &Column| {
            column.could_be_names()
                && column.share_of_values(|value| syntax.parse(value).is_ok()) >= 0.8
                && column.share_of_values(|value| value.contains(['<', '>'])) >= 0.3
        };
        let has_offers = |column: &Column| column.share_of_values(|value| value.contains('|')) >= 0.3;
        if self.column(Role::Critique).is_none() && !self.is_given(Role::Critique) {
            let found = self.free().find(|column| are_critiques(column) && !has_offers(column));
            if let Some(column) = found {
                self.give(Role::Critique, column, Certainty::Sure, "its cells read as critiques");
            }
        }
        if self.column(Role::Offered).is_none() && !self.is_given(Role::Offered) {
            let found = self.named(Role::Offered).find(|found| has_offers(found.column));
            if let Some(found) = found {
                self.give(Role::Offered, found.column, found.certainty(), "");
            }
        }
    }

    pub fn find_items(&mut self, catalogue: Option<&Catalogue>) {
        let are_cases = |column: &Column| {
            catalogue.is_some_and(|catalogue| column.share_of_values(|id| catalogue.find(id).is_some()) >= 0.9)
        };
        for role in [Role::Target, Role::Item] {
            if self.column(role).is_some() || self.is_given(role) {
                continue;
            }
            let suits = |column: &Column| {
                column.could_be_names() && self.sessions.hold_constant(column) == (role == Role::Target)
            };
            let named = self.named(role).find(|found| {
                suits(found.column)
                    && (found.fit >= Fit::Near
                        || (found.fit == Fit::Loose && (catalogue.is_none() || are_cases(found.column))))
            });
            // Small numbers are ids in many a catalogue, whatever they count.
            let by_values = self
                .free()
                .find(|column| are_cases(column) && !column.is_numeric() && !self.sessions.hold_constant(column));
            match (by_values.filter(|_| role == Role::Item), named) {
                (Some(column), _) => self.give(role, column, Certainty::Sure, "its values are the catalogue's ids"),
                (None, Some(found)) => self.give(role, found.column, found.certainty(), ""),
                (None, None) => {}
            }
        }
    }

    /// A column that says how each session ended is wanted only where no action does.
    pub fn find_ending(&mut self) {
        let vocabulary = Vocabulary::new(&self.proposal.options.actions);
        let accepts = |column: &Column| column.values().any(|cell| vocabulary.read(cell).action == Action::Accept);
        if self.is_given(Role::Ending) || self.column(Role::Action).is_some_and(accepts) {
            return;
        }
        let is_unknown = |word: &&str| read_ending(word, &vocabulary) == Action::Unknown;
        let says_endings = |column: &Column| {
            self.sessions.hold_constant(column)
                && column.values().filter(is_unknown).all(|word| ending_meant(word).is_some())
        };
        let Some(found) = self.named(Role::Ending).find(|found| says_endings(found.column)) else { return };
        let mut reason = format!("{} say whether a session was accepted", quoted_list(found.column.values().take(6)));
        if self.sessions.neighbours().next().is_some() {
            reason += "; the ending adds a last cycle";
        }
        self.give(Role::Ending, found.column, Certainty::Guess, reason);
        for word in found.column.values().filter(is_unknown) {
            let is_declared = self.proposal.options.actions.keys().any(|known| critlab_tables::same_name(known, word));
            if let Some(action) = ending_meant(word).filter(|_| !is_declared) {
                self.proposal.add(Certainty::Guess, Change::Action(word.into(), action), "an ending");
            }
        }
    }

    pub fn offer_metrics(&mut self) {
        let ratings = self.free().filter(|column| column.is_numeric() && has_word(&column.name, RATING_NAMES));
        let names: Vec<String> = ratings.map(|column| column.name.clone()).take(6).collect();
        if !names.is_empty() && self.proposal.given.metrics.is_empty() {
            self.proposal.add(
                Certainty::Offer,
                Change::Metrics(names),
                "numbers that could be compared between groups",
            );
        }
    }
}
