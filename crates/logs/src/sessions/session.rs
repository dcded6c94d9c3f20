//! The session in hand: its rows, and the cycles and faults found so far.

use std::fmt::Display;

use critlab_tables::time::NO_TIME;
use critlab_tables::{Place, Result};

use super::{Context, Fault, FaultKind, RowCounts};
use crate::action::Meaning;
use crate::rows::{Field, Fingerprints, Position, RowColumns, ShardRows, TimeField};
use crate::{Action, Role};

#[derive(Clone, Copy, Debug)]
pub(super) struct Row {
    /// Its place in the shard's columns.
    pub at: u32,
    pub meaning: Meaning,
    pub time: i64,
}

impl Row {
    #[inline]
    pub fn action(&self) -> Action {
        self.meaning.action
    }
}

/// One recommendation shown, and what the user did with it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cycle {
    /// The position of its first row among the session's. Its other parts come after that, and what showed its item before.
    pub row: u32,
    pub meaning: Meaning,
    pub critique: u32,
}

pub(super) struct SessionInHand<'a> {
    pub context: &'a Context<'a>,
    pub columns: &'a RowColumns,
    pub fingerprints: &'a Fingerprints,
    /// What the log has, looked up once.
    pub has_numbers: bool,
    pub has_actions: bool,
    pub strategy_slot: Option<usize>,
    /// Each number from the first has exactly one row, as in nearly every session.
    pub has_plain_numbers: bool,
    pub rows: Vec<Row>,
    pub cycles: Vec<Cycle>,
    pub faults: Vec<Fault>,
    /// A bit for each action among its rows.
    actions: u16,
    /// These two add up over the shard's sessions.
    pub counts: RowCounts,
    pub lookalikes: Vec<Position>,
}

impl<'a> SessionInHand<'a> {
    pub fn new(context: &'a Context, columns: &'a RowColumns, fingerprints: &'a Fingerprints) -> Self {
        Self {
            context,
            columns,
            fingerprints,
            has_numbers: context.layout.has(Role::Cycle),
            has_actions: context.layout.has(Role::Action),
            strategy_slot: context.layout.slot(Role::Strategy.name()),
            has_plain_numbers: false,
            rows: Vec::new(),
            cycles: Vec::new(),
            faults: Vec::new(),
            actions: 0,
            counts: RowCounts::default(),
            lookalikes: Vec::new(),
        }
    }

    /// Takes up a session's rows.
    #[inline]
    pub fn load(&mut self, shard: &ShardRows, session: u32) {
        self.rows.clear();
        self.cycles.clear();
        let (columns, scale) = (self.columns, &self.context.decisions.scale);
        let mut actions = 0;
        for run in shard.runs(session) {
            self.rows.extend(run.map(|at| {
                let meaning = columns.meaning(at);
                actions |= 1 << meaning.action as u16;
                Row { at, meaning, time: scale.resolve(columns.stamp(TimeField::Time, at)) }
            }));
        }
        self.actions = actions;
        if !self.has_actions {
            self.infer_actions();
        }
    }

    /// With no action column, a row is what its critique amounts to; with neither, just feedback.
    fn infer_actions(&mut self) {
        let has_critiques = self.context.layout.has_critiques();
        for row in self.rows.iter_mut().filter(|row| row.action() == Action::Empty) {
            let critique = self.columns.get(Field::CRITIQUE, row.at);
            row.meaning.action =
                if has_critiques { self.context.critiques.parsed(critique).action } else { Action::Other };
            self.actions |= 1 << row.action() as u16;
        }
    }

    /// Whether any row that was loaded has one of these actions.
    #[inline]
    pub fn has_any(&self, actions: &[Action]) -> bool {
        actions.iter().any(|&action| self.actions & 1 << action as u16 != 0)
    }

    /// Whether some rows are no cycles, but only stand beside them.
    #[inline]
    pub fn has_context_rows(&self) -> bool {
        self.has_any(&[Action::Ignore, Action::Shown, Action::Aside, Action::NoTurn])
    }

    /// Leaves its cycles and its faults. Fails only on what no skipping could mend.
    #[inline]
    pub fn check(&mut self) -> Result<()> {
        if self.has_any(&[Action::Damaged]) {
            self.note_damage();
            return Ok(());
        }
        self.order()?;
        if self.faults.is_empty() {
            self.check_strategy();
            self.make_cycles();
            self.check_cycles();
        }
        Ok(())
    }

    pub fn note_damage(&mut self) {
        for row in &self.rows {
            if let Some(flaw) = self.context.origins.flaws.get(&self.columns.position(row.at)) {
                let problem = self.context.tables.locate(self.place(row), flaw.clone());
                self.faults.push(Fault { kind: FaultKind::Damaged, problem });
            }
        }
        self.faults.sort_by(|a, b| a.problem.cmp(&b.problem));
    }

    pub fn place(&self, row: &Row) -> Place {
        self.context.origins.place(self.columns.position(row.at))
    }

    #[cold]
    pub fn fault(&mut self, row: Row, kind: FaultKind, cause: impl Display) {
        let problem = self.context.tables.locate(self.place(&row), Fault::new(kind, cause).problem);
        self.faults.push(Fault { kind, problem });
    }

    /// `line 3`, with its file if that is not the file of `from`.
    pub fn mention(&self, row: &Row, from: &Row) -> String {
        let place = self.place(row);
        match place.table == self.place(from).table {
            true => format!("line {}", place.line),
            false => format!("line {} of {}", place.line, self.context.tables.each()[place.table as usize].name()),
        }
    }

    #[inline]
    pub fn row_of(&self, cycle: usize) -> Row {
        self.rows[self.cycles[cycle].row as usize]
    }

    /// A cycle's cell: its own, or else that of the latest row that showed its item.
    #[inline]
    pub fn cell(&self, cycle: usize, field: Field) -> u32 {
        match self.columns.get(field, self.row_of(cycle).at) {
            0 if self.rows.len() > self.cycles.len() => self.cell_nearby(cycle, field),
            code => code,
        }
    }

    fn cell_nearby(&self, cycle: usize, field: Field) -> u32 {
        let first = self.cycles[cycle].row as usize;
        let next = self.cycles.get(cycle + 1).map_or(self.rows.len(), |next| next.row as usize);
        let parts = self.rows[first..next].iter().filter(|row| row.action().is_cycle());
        let before = self.rows[..first].iter().rev().take_while(|row| !row.action().is_cycle());
        let showing = before.filter(|row| row.action() != Action::Ignore);
        parts.chain(showing).map(|row| self.columns.get(field, row.at)).find(|&code| code != 0).unwrap_or(0)
    }

    /// The first filled value of its cycles, or else of the rows that are none.
    #[inline]
    pub fn first_filled(&self, field: Field) -> u32 {
        let sound = self.rows.iter().filter(|row| row.action() != Action::Damaged);
        let of_cycles = (0..self.cycles.len()).map(|cycle| self.cell(cycle, field));
        of_cycles.chain(sound.map(|row| self.columns.get(field, row.at))).find(|&code| code != 0).unwrap_or(0)
    }

    /// When its last cycle was answered.
    pub fn answered(&self) -> i64 {
        let Some(last) = self.cycles.len().checked_sub(1) else { return NO_TIME };
        self.context.decisions.scale.resolve(self.columns.stamp(TimeField::Answered, self.row_of(last).at))
    }
}
