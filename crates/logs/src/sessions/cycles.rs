//! Makes cycles of a session's ordered rows, and says what a sound session is.

use critlab_tables::same_name;
use critlab_tables::time::is_time;

use super::FaultKind;
use super::session::{Cycle, Row, SessionInHand};
use crate::action::Meaning;
use crate::rows::{Detail, Field};
use crate::{Action, Role};

impl SessionInHand<'_> {
    #[inline]
    pub fn check_strategy(&mut self) {
        let Some(slot) = self.strategy_slot else { return };
        let codes = self.columns.field(Field::text(slot));
        let code = |row: &Row| codes.get(row.at as usize).copied().unwrap_or(0);
        let Some(&first) = self.rows.iter().find(|row| code(row) != 0) else { return };
        let name = |row: &Row| self.context.texts[slot].get(code(row));
        let differs = |row: &&Row| code(row) != code(&first) && code(row) != 0 && !same_name(name(row), name(&first));
        if let Some(&row) = self.rows.iter().find(differs) {
            let cause = format!(
                "it has two strategies, `{}` here and `{}` on {}",
                name(&row),
                name(&first),
                self.mention(&first, &row)
            );
            self.fault(row, FaultKind::TwoStrategies, cause);
        }
    }

    #[inline]
    fn cycle_at(&self, row: usize) -> Cycle {
        let Row { at, meaning, .. } = self.rows[row];
        Cycle { row: row as u32, meaning, critique: self.columns.get(Field::CRITIQUE, at) }
    }

    /// Whether the row at `position` belongs to the same turn as the `last` cycle.
    fn continues(&self, last: &Cycle, position: usize) -> bool {
        let (first, row) = (self.rows[last.row as usize], self.rows[position]);
        if self.has_numbers {
            return self.columns.cycle(first.at) == self.columns.cycle(row.at);
        } else if !self.context.wanted.options.parts {
            return false;
        }
        let is_one_critique = last.meaning.action.is_critique()
            && row.action().is_critique()
            && is_time(row.time)
            && first.time == row.time;
        // In a dialogue, a turn lasts until the other side speaks.
        let is_one_turn = self.context.wanted.has_speakers() && self.rows[position - 1].action().is_cycle();
        is_one_critique || is_one_turn
    }

    #[inline]
    pub fn make_cycles(&mut self) {
        let mut cycles = std::mem::take(&mut self.cycles);
        let is_row_a_cycle = !self.has_context_rows()
            && !self.context.wanted.options.parts
            && !self.context.wanted.options.stop_at_ending;
        if is_row_a_cycle && (self.has_plain_numbers || !self.has_numbers) {
            cycles.extend((0..self.rows.len()).map(|row| self.cycle_at(row)));
        } else {
            self.gather_cycles(&mut cycles);
        }
        self.cycles = cycles;
    }

    fn gather_cycles(&mut self, cycles: &mut Vec<Cycle>) {
        let mut has_parts = false;
        for position in 0..self.rows.len() {
            let row = self.rows[position];
            if !row.action().is_cycle() {
                self.counts.ignored += u64::from(row.action() != Action::NoTurn);
                continue;
            }
            match cycles.last_mut().filter(|last| self.continues(last, position)) {
                None => cycles.push(self.cycle_at(position)),
                Some(last) if self.context.wanted.options.parts => {
                    last.meaning = of_two_parts(last.meaning, row.meaning);
                    has_parts = true;
                }
                Some(last) => self.note_two_rows(self.rows[last.row as usize], row),
            }
        }
        if has_parts {
            self.join_critiques(cycles);
        }
        // An item that was shown and not answered is a last cycle.
        let mut trailing = self.rows.iter().enumerate().rev().take_while(|(_, row)| !row.action().is_cycle());
        if cycles.last().is_none_or(|last| last.meaning.action.is_feedback())
            && let Some((position, _)) = trailing.find(|(_, row)| row.action() == Action::Shown)
        {
            cycles.push(Cycle { meaning: Action::Empty.into(), ..self.cycle_at(position) });
        }
    }

    fn note_two_rows(&mut self, first: Row, second: Row) {
        let cycle = self.columns.cycle(second.at).number().unwrap_or(0);
        let cause = format!("cycle {cycle} has two different rows, here and on {}", self.mention(&first, &second));
        self.fault(second, FaultKind::TwoRows, cause);
    }

    /// Gives each cycle one critique with the parts of all its rows.
    fn join_critiques(&self, cycles: &mut [Cycle]) {
        let mut end = self.rows.len();
        for cycle in cycles.iter_mut().rev() {
            let rows = self.rows[cycle.row as usize..end].iter().filter(|row| row.action().is_cycle());
            let parts: Vec<u32> =
                rows.map(|row| self.columns.get(Field::CRITIQUE, row.at)).filter(|&part| part != 0).collect();
            cycle.critique = self.context.critiques.join(&parts);
            end = cycle.row as usize;
        }
    }

    /// Every cycle but the last is feedback, and every critique that is needed parses.
    #[inline]
    pub fn check_cycles(&mut self) {
        let Some((_, before_last)) = self.cycles.split_last() else { return };
        if !before_last.iter().all(|cycle| cycle.meaning.action.is_feedback()) {
            self.check_before_last();
        }
        let needs_critiques = self.context.wanted.detail == Detail::Cycles;
        if needs_critiques || self.has_any(&[Action::Unknown]) {
            self.check_critiques(needs_critiques);
        }
    }

    fn check_before_last(&mut self) {
        let of_any_word = self.context.wanted.vocabulary.of_any_word().filter(|action| action.is_feedback());
        for position in 0..self.cycles.len() - 1 {
            let (row, next) = (self.row_of(position), self.row_of(position + 1));
            match (self.cycles[position].meaning.action, of_any_word) {
                (action @ (Action::Accept | Action::Abandon), _) => {
                    let cause =
                        format!("the row comes after the ending, `{}` on {}", action.word(), self.mention(&row, &next));
                    return self.fault(next, FaultKind::AfterEnding, cause);
                }
                (Action::Empty, Some(action)) => self.cycles[position].meaning = action.into(),
                (Action::Empty, None) => {
                    let column = if self.has_actions { Role::Action } else { Role::Critique }.name();
                    self.fault(
                        row,
                        FaultKind::EmptyAction,
                        format!("the {column} is empty, and this is not the last row"),
                    );
                }
                _ => {}
            }
        }
    }

    fn check_critiques(&mut self, needs_critiques: bool) {
        let critiques = self.context.critiques;
        for position in 0..self.cycles.len() {
            let Cycle { meaning, critique, .. } = self.cycles[position];
            let is_needed = meaning.action == Action::Unknown || (needs_critiques && meaning.action.is_critique());
            if is_needed && critiques.parsed(critique).action == Action::Unknown {
                let text = critiques.text(critique);
                let why = critiques.syntax.parse(&text).err().map_or(String::new(), |error| format!(": {error}"));
                self.fault(
                    self.row_of(position),
                    FaultKind::BadCritique,
                    format!("the critique `{text}` does not parse{why}"),
                );
            }
        }
    }
}

/// Two critiques make a compound one, and otherwise the more telling part decides.
fn of_two_parts(first: Meaning, second: Meaning) -> Meaning {
    if first.action.is_critique() && second.action.is_critique() {
        return Action::Compound.into();
    }
    std::cmp::max_by_key(first, second, |meaning| (meaning.action.telling(), meaning.word))
}
