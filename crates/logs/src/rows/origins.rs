//! The file and line of every row, and what is wrong with the shape of some.

use std::collections::{BTreeMap, HashMap};

use critlab_tables::{Batch, Place, Problem};

use super::Position;

/// From this row of a batch on, each takes the next line, or all share this one.
struct Stretch {
    first_row: u32,
    line: u32,
    shares_line: bool,
}

struct BatchOrigin {
    table: u32,
    stretches: Vec<Stretch>,
}

#[derive(Default)]
pub(crate) struct Origins {
    /// By the position of each batch's first row.
    batches: BTreeMap<Position, BatchOrigin>,
    pub flaws: HashMap<Position, Problem>,
}

pub(super) fn position_in(batch: &Batch, row: usize) -> Position {
    let start = batch.position();
    Position::new(start.piece, start.first_row + row as u32)
}

impl Stretch {
    fn line_of(&self, row: u32) -> u32 {
        if self.shares_line { self.line } else { self.line.saturating_add(row - self.first_row) }
    }
}

impl Origins {
    pub(super) fn note(&mut self, batch: &Batch) {
        let line = |row: usize| batch.line(row).try_into().unwrap_or(u32::MAX);
        let mut stretches: Vec<Stretch> = Vec::new();
        for row in 0..if batch.lines().is_some() { batch.len } else { 1 } {
            if stretches.last().is_none_or(|last| last.line_of(row as u32) != line(row)) {
                let shares_line = row + 1 < batch.len && line(row + 1) == line(row);
                stretches.push(Stretch { first_row: row as u32, line: line(row), shares_line });
            }
        }
        stretches.shrink_to_fit();
        self.batches.insert(position_in(batch, 0), BatchOrigin { table: batch.table as u32, stretches });
        for (row, problem) in batch.flaws {
            self.flaws.entry(position_in(batch, *row)).or_insert_with(|| problem.clone());
        }
    }

    pub(super) fn merge(&mut self, mut other: Self) {
        self.batches.append(&mut other.batches);
        self.flaws.extend(other.flaws);
    }

    pub fn place(&self, position: Position) -> Place {
        let (&start, batch) = self.batches.range(..=position).next_back().expect("every row is in a batch");
        let row = position.rows_after(start) as u32;
        let stretch = &batch.stretches[batch.stretches.partition_point(|stretch| stretch.first_row <= row) - 1];
        Place { table: batch.table, line: stretch.line_of(row) }
    }
}
