//! Finds the column of actions, and a meaning for each of its words.

use std::collections::BTreeMap;

use critlab_tables::{ColumnRequest, Missing, Result, Source, Tables, Texts, Watch, name_key};

use super::draft::Draft;
use super::names::{Fit, fit};
use super::sample::{Column, share};
use super::words::{Sense, Strength, sense_of};
use super::{Certainty, Change, Extent};
use crate::action::{ANY_WORD, Vocabulary, labels};
use crate::{Action, Role};

/// A column with more labels than this holds something else.
const MOST_WORDS: usize = 300;
/// Rarer words for other feedback are left to `*`.
const MOST_LISTED: usize = 30;

/// How a word is used in the user's rows.
#[derive(Default)]
struct Usage {
    /// As it was first written.
    spelling: String,
    rows: usize,
    /// How many of those end their session, and how many come just before the same word.
    last: usize,
    repeated: usize,
    /// How many have a critique of one part, and of several.
    units: usize,
    compounds: usize,
}

impl Usage {
    fn is_mostly_last(&self) -> bool {
        self.last * 2 >= self.rows
    }

    fn is_always_last(&self) -> bool {
        self.rows >= 3 && self.last * 20 >= self.rows * 19
    }
}

fn labels_of(cell: &str) -> impl Iterator<Item = &str> {
    labels(cell).filter(|label| !Missing::is_in_values(label.as_bytes()))
}

impl Draft<'_> {
    pub fn find_actions(&mut self) {
        if self.is_settled(Role::Action, |column| !column.is_json() && !column.is_prose(), "holds no plain words") {
            return;
        }
        let scored = self.free().filter_map(|column| Some((self.score_as_actions(column)?, column)));
        let Some((score, column)) = scored.min_by_key(|&(score, _)| std::cmp::Reverse(score)) else { return };
        let certainty = if score >= 6 { Certainty::Sure } else { Certainty::Guess };
        self.give(Role::Action, column, certainty, "it seems to say what the user did");
        let has_many_labels = |row: usize| labels_of(column.cell(row)).count() > 2;
        self.proposal.lumps_turns = self.sample.turns.is_some() && share(0..column.codes.len(), has_many_labels) > 0.5;
    }

    /// `None` if a column cannot hold actions. A fitting name and known words each count.
    fn score_as_actions(&self, column: &Column) -> Option<usize> {
        let rows = || self.turns.0.iter().flatten().copied();
        if !column.could_be_names() || share(rows(), |row| column.codes[row] != 0) < 0.3 {
            return None;
        }
        let words = self.usages(column);
        let vocabulary = Vocabulary::new(&self.proposal.given.actions);
        let is_known =
            |usage: &&Usage| vocabulary.find(&usage.spelling).is_some() || sense_of(&usage.spelling).is_some();
        let known = words.values().filter(is_known).count();
        let accepts = words.values().any(|usage| matches!(sense_of(&usage.spelling), Some(Sense::Accept(_))));
        let varies = !self.turns.hold_constant(column);
        let for_name = match fit(Role::Action, &column.name) {
            Some((Fit::Exact | Fit::Near, _)) if varies || !self.sessions.hold_constant(column) || known > 0 => 4,
            Some((Fit::Loose, _)) if varies && !column.is_numeric() => 2,
            _ if varies
                && known >= 2
                && known * 2 >= words.len()
                && self.proposal.talk.as_ref() != Some(&column.name) =>
            {
                0
            }
            _ => return None,
        };
        (words.len() <= MOST_WORDS).then_some(for_name + known.min(3) + 2 * usize::from(accepts))
    }

    fn usages(&self, column: &Column) -> BTreeMap<String, Usage> {
        let critiques = self.column(Role::Critique);
        let syntax = &self.proposal.given.syntax;
        let mut words = BTreeMap::<String, Usage>::new();
        for rows in &self.turns.0 {
            for (position, &row) in rows.iter().enumerate() {
                let critique = critiques.map(|critiques| critiques.cell(row)).filter(|text| !text.is_empty());
                let parts = critique.and_then(|text| syntax.parse(text).ok()).map_or(0, |parts| parts.len());
                let next = rows.get(position + 1);
                for label in labels_of(column.cell(row)) {
                    let usage = words
                        .entry(name_key(label))
                        .or_insert_with(|| Usage { spelling: label.into(), ..Usage::default() });
                    usage.rows += 1;
                    usage.last += usize::from(next.is_none());
                    usage.repeated += usize::from(next.is_some_and(|&next| column.codes[next] == column.codes[row]));
                    usage.units += usize::from(parts == 1);
                    usage.compounds += usize::from(parts > 1);
                }
            }
            if words.len() > MOST_WORDS {
                break;
            }
        }
        words
    }

    /// Adds the words that first appear after the sample. A rare one may be the ending.
    fn add_late_words(
        &self,
        column: &Column,
        words: &mut BTreeMap<String, Usage>,
        sources: &[Source],
        watch: &Watch,
    ) -> Result<()> {
        let tables = Tables::open(sources, &self.proposal.options.read_options())?;
        let seen = tables.scan(&[ColumnRequest::text(&column.name)], watch, Texts::default, |texts, batch| {
            for row in 0..batch.len {
                texts.intern(batch.columns[0].cell(row));
            }
            Ok(())
        })?;
        let mut late: Vec<&str> = seen.iter().flat_map(|texts| texts.iter()).flat_map(labels_of).collect();
        late.sort_unstable();
        for label in late {
            words.entry(name_key(label)).or_insert_with(|| Usage { spelling: label.into(), ..Usage::default() });
        }
        Ok(())
    }

    pub fn explain_words(&mut self, sources: &[Source], extent: Extent, watch: &Watch) -> Result<()> {
        let Some(column) = self.column(Role::Action) else { return Ok(()) };
        let vocabulary = Vocabulary::new(&self.proposal.given.actions);
        let mut words = self.usages(column);
        let has_more = words.len() > MOST_WORDS;
        if self.sample.is_cut_short && extent == Extent::Whole {
            self.add_late_words(column, &mut words, sources, watch)?;
        }
        let strength = |usage: &Usage| match (vocabulary.find(&usage.spelling), sense_of(&usage.spelling)) {
            (Some(meaning), _) => (meaning.action == Action::Accept).then_some(Strength::Acceptance),
            (None, Some(Sense::Accept(Strength::Choice))) => usage.is_always_last().then_some(Strength::Choice),
            (None, Some(Sense::Accept(strength))) => Some(strength),
            _ => None,
        };
        let strongest = words.values().filter_map(strength).max().map(|strength| strength.min(Strength::Acceptance));
        let all_rows: usize = words.values().map(|usage| usage.rows).sum();
        let mut unknown: Vec<&Usage> =
            words.values().filter(|usage| vocabulary.find(&usage.spelling).is_none()).collect();
        if vocabulary.of_any_word().is_some() {
            return Ok(());
        }
        unknown.sort_by_key(|usage| std::cmp::Reverse(usage.rows));
        let mut needs_any_word = has_more;
        for (rank, usage) in unknown.into_iter().enumerate() {
            let is_acceptance = strength(usage).is_some() && strength(usage) >= strongest;
            let (action, why) = if is_acceptance { (Action::Accept, "") } else { self.meaning(usage, all_rows) };
            if (action == Action::Other && rank >= MOST_LISTED) || usage.spelling.contains('=') {
                needs_any_word = true;
                continue;
            }
            let seen = match usage.rows {
                0 => "not among the user's first rows".into(),
                rows => format!("{:.0}% of actions", 100.0 * rows as f64 / all_rows as f64),
            };
            let reason = if why.is_empty() { seen } else { format!("{seen}; {why}") };
            self.proposal.add(Certainty::Guess, Change::Action(usage.spelling.clone(), action), reason);
        }
        if needs_any_word {
            self.proposal.add(Certainty::Guess, Change::Action(ANY_WORD.into(), Action::Other), "every other word");
        }
        Ok(())
    }

    /// The meaning of a word that is no acceptance, and what should be checked about it.
    fn meaning(&self, usage: &Usage, all_rows: usize) -> (Action, &'static str) {
        let display = if self.column(Role::Item).is_some() { Action::Shown } else { Action::Ignore };
        // A view that comes before each action is the system's doing. In a click log, views are what users do.
        let comes_before_each =
            usage.repeated * 10 <= usage.rows && usage.rows * 3 >= all_rows && usage.last * 4 <= usage.rows;
        match sense_of(&usage.spelling) {
            Some(Sense::Compound) => (Action::Compound, ""),
            Some(Sense::Unit) => (Action::Unit, ""),
            Some(Sense::Display) => (display, "no cycle by itself"),
            _ if usage.compounds * 2 > usage.rows => (Action::Compound, "its critiques have several parts"),
            _ if usage.units * 2 > usage.rows => (Action::Unit, "its critiques have one part"),
            Some(Sense::Critique) => (Action::Unit, "it may be compound"),
            Some(Sense::Abandon) if usage.is_mostly_last() => (Action::Abandon, ""),
            Some(Sense::View) if comes_before_each => {
                (display, "it comes before each action, so is no cycle by itself")
            }
            Some(Sense::Noise) if self.proposal.sides.is_none() => (Action::Ignore, "its rows are dropped"),
            _ if usage.is_always_last() => (Action::Other, "always last, so it may be accept, abandon or ignore"),
            Some(Sense::Accept(_)) => (Action::Other, "it may be accept"),
            _ => (Action::Other, ""),
        }
    }
}
