//! Parses one piece of a table into batches.

use std::sync::atomic::Ordering::Relaxed;

use arrow_array::ArrayRef;

use super::queue::Piece;
use super::{Want, guarded};
use crate::columnar::Decoded;
use crate::json::{self, Target};
use crate::rows::Rows;
use crate::table::Body;
use crate::{Batch, Column, Error, Result, Table};

/// Which of a table's columns a scan reads.
pub(super) struct Selection {
    /// For each column wanted, its position in the table.
    positions: Vec<Option<usize>>,
    needed: Vec<bool>,
}

/// A thread's buffers.
#[derive(Default)]
pub(super) struct Worker {
    pub rows: Rows,
    separators: Vec<u32>,
    parser: (usize, json::Parser),
    decoded: Vec<Decoded>,
}

/// What a thread knows while it reads one piece.
pub(super) struct Job<'a> {
    pub table: &'a Table,
    pub index: usize,
    pub piece: u64,
    pub wants: &'a [Want],
    pub selection: &'a Selection,
    pub emit: &'a mut dyn FnMut(&Batch) -> Result<()>,
}

impl Job<'_> {
    pub fn read(&mut self, piece: Piece, worker: &mut Worker) -> Result<()> {
        let (table, needed) = (self.table, &self.selection.needed);
        if worker.parser.0 != self.index {
            worker.parser = (self.index, json::Parser::default());
        }
        let mut target = Target { keys: &table.keys, needed, rows: &mut worker.rows, parser: &mut worker.parser.1 };
        let mut first_line = 0;
        match (piece, &table.body) {
            (Piece::Text(chunk), body) => {
                chunk.decode(&mut target.rows.bytes)?;
                match body {
                    Body::Delimited(format) => {
                        first_line = format.parse(chunk.first_line, needed, target.rows, &mut worker.separators)
                    }
                    Body::Json(json) => json.parse_lines(chunk.first_line, &mut target),
                    _ => unreachable!("only text is cut into chunks"),
                }
            }
            (Piece::Documents(which), Body::Json(json)) => json.parse_documents(which, &mut target),
            (Piece::RowGroup { group, mut first_line }, Body::Parquet(parquet)) => {
                let mut batches = guarded(|| parquet.read(&table.source, group, needed))?;
                while let Some(batch) = guarded(|| batches.next().transpose().map_err(Error::unreadable))? {
                    let projected = |column: usize| needed[..column].iter().filter(|&&read| read).count();
                    self.emit_arrow(
                        &parquet.complete(&batch, needed),
                        batch.num_rows(),
                        projected,
                        first_line,
                        &mut worker.decoded,
                    )?;
                    first_line += batch.num_rows() as u64;
                }
                return Ok(());
            }
            (Piece::Arrow { batch, first_line }, _) => {
                return self.emit_arrow(
                    batch.columns(),
                    batch.num_rows(),
                    |column| column,
                    first_line,
                    &mut worker.decoded,
                );
            }
            (Piece::Page(rows), _) => return self.emit_rows(rows, 0),
            _ => unreachable!("a piece belongs to its table's format"),
        }
        self.emit_rows(&worker.rows, first_line)
    }

    fn emit_rows(&mut self, rows: &Rows, first_line: u64) -> Result<()> {
        self.table.repeated_headers.fetch_add(rows.repeated_headers, Relaxed);
        let column = |position: &Option<usize>| position.map_or(Column::default(), |position| rows.column(position));
        let columns = self.selection.positions.iter().map(column).collect();
        let (flaws, lines, order) = (&rows.flaws, &rows.lines, (self.piece, 0));
        (self.emit)(&Batch { table: self.index, len: rows.len, columns, flaws, first_line, lines, order })
    }

    fn emit_arrow(
        &mut self,
        arrays: &[ArrayRef],
        len: usize,
        place: impl Fn(usize) -> usize,
        first_line: u64,
        decoded: &mut Vec<Decoded>,
    ) -> Result<()> {
        decoded.resize_with(self.wants.len(), Decoded::default);
        let mut columns = Vec::new();
        for ((want, position), decoded) in self.wants.iter().zip(&self.selection.positions).zip(decoded) {
            let Some(position) = *position else {
                columns.push(Column::default());
                continue;
            };
            let unreadable = |error| Error::unreadable(format!("column `{}`: {error}", self.table.columns()[position]));
            let is_offers = self.table.offered.as_ref() == Some(&self.table.keys[position]);
            decoded.set(&arrays[place(position)], want.as_time, is_offers).map_err(unreadable)?;
            columns.push(decoded.column());
        }
        let order = (self.piece, first_line);
        (self.emit)(&Batch { table: self.index, len, columns, flaws: &[], first_line, lines: &[], order })
    }
}

pub(super) fn select(table: &Table, wants: &[Want]) -> Result<Selection> {
    let position = |want: &Want| want.name.as_ref().map_or(Ok(None), |name| table.find(name));
    let positions = wants.iter().map(position).collect::<Result<Vec<_>>>()?;
    let mut needed = vec![false; table.keys.len()];
    positions.iter().flatten().for_each(|&position| needed[position] = true);
    Ok(Selection { positions, needed })
}
