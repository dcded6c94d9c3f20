//! Cuts tables into pieces, in order.

use std::ops::Range;

use arrow_array::RecordBatch;

use crate::chunks::{Chunk, Chunks};
use crate::rows::Rows;
use crate::table::Body;
use crate::{Error, Result, Table, columnar, json};

pub(super) enum Piece<'t> {
    Text(Chunk),
    Documents(Range<usize>),
    RowGroup { group: usize, first_line: u64 },
    Arrow { batch: RecordBatch, first_line: u64 },
    Page(&'t Rows),
}

/// Cuts the next piece of one table; text goes into the buffer.
type Cutter<'t> = Box<dyn FnMut(&mut Vec<u8>) -> Result<Option<Piece<'t>>> + Send + 't>;

fn cutter(table: &Table) -> Result<Cutter<'_>> {
    fn each<'t>(mut pieces: impl Iterator<Item = Piece<'t>> + Send + 't) -> Cutter<'t> {
        Box::new(move |_| Ok(pieces.next()))
    }
    let mut line = 1;
    let mut advance = move |rows: u64| {
        line += rows;
        line - rows
    };
    Ok(match &table.body {
        Body::Json(json::Json { documents: Some(documents), .. }) => {
            let count = documents.each.len();
            each((0..count).step_by(1024).map(move |start| Piece::Documents(start..count.min(start + 1024))))
        }
        Body::Delimited(_) | Body::Json(_) => {
            let mut chunks = Chunks::new(&table.source, table.encoding, table.delimiter())?;
            Box::new(move |buffer| Ok(chunks.next(buffer)?.map(Piece::Text)))
        }
        Body::Parquet(parquet) => {
            let groups = parquet.metadata.metadata().row_groups().iter().enumerate();
            each(
                groups.map(move |(group, rows)| Piece::RowGroup { group, first_line: advance(rows.num_rows() as u64) }),
            )
        }
        Body::Arrow(batches) => each(
            columnar::slices(batches)
                .map(move |batch| Piece::Arrow { first_line: advance(batch.num_rows() as u64), batch }),
        ),
        Body::Memory(pages) => each(pages.0.iter().map(Piece::Page)),
    })
}

pub(super) struct Queue<'t> {
    tables: &'t [Table],
    table: usize,
    cutter: Option<Cutter<'t>>,
    pieces: u64,
    /// Of several failures the earliest in the input is kept, whichever thread met it first.
    pub failure: Option<(u64, Error)>,
}

impl<'t> Queue<'t> {
    pub fn new(tables: &'t [Table]) -> Self {
        Self { tables, table: 0, cutter: None, pieces: 0, failure: None }
    }

    pub fn next(&mut self, buffer: &mut Vec<u8>) -> Option<(usize, u64, Piece<'t>)> {
        while let (Some(table), None) = (self.tables.get(self.table), &self.failure) {
            self.pieces += 1;
            let cut = |queue: &mut Self, buffer| match &mut queue.cutter {
                Some(cutter) => cutter(buffer),
                none => none.insert(cutter(table)?)(buffer),
            };
            match cut(self, buffer) {
                Ok(Some(piece)) => return Some((self.table, self.pieces, piece)),
                Ok(None) => (self.table, self.cutter) = (self.table + 1, None),
                Err(error) => self.fail(self.pieces, error.in_file(table.name())),
            }
        }
        None
    }

    pub fn fail(&mut self, piece: u64, error: Error) {
        if self.failure.as_ref().is_none_or(|(earlier, _)| piece < *earlier) {
            self.failure = Some((piece, error));
        }
    }
}
