//! Cuts tables into pieces, in order.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;

use arrow_array::RecordBatch;

use crate::body::Body;
use crate::chunks::{Chunk, Chunks};
use crate::rows::{BATCH_ROWS, RowBuffer};
use crate::workbook::Sheet;
use crate::{Error, Result, Table, arrow};

/// A sample is this many pieces of each table, or batches of a Parquet file.
const SAMPLE_PIECES: usize = 8;

pub(super) enum Piece<'t> {
    Text(Chunk),
    Documents(Range<usize>),
    RowGroup { group: usize, first_line: u64, most_rows: usize },
    Arrow { batch: RecordBatch, first_line: u64 },
    Page(&'t RowBuffer),
}

pub(super) struct Task<'t> {
    pub table: usize,
    /// Counts the pieces of all tables.
    pub number: u32,
    pub piece: Piece<'t>,
}

/// Cuts the next piece of one table; text goes into the buffer.
type Cutter<'t> = Box<dyn FnMut(&mut Vec<u8>) -> Result<Option<Piece<'t>>> + Send + 't>;

fn cutter_of<'t>(mut pieces: impl Iterator<Item = Piece<'t>> + Send + 't) -> Cutter<'t> {
    Box::new(move |_| Ok(pieces.next()))
}

/// Of Parquet it cuts no more than `most_rows`.
fn cutter(table: &Table, most_rows: u64) -> Result<Cutter<'_>> {
    let mut rows_before = 0;
    Ok(match &table.body {
        Body::Json(json) if let Some(runs) = json.runs() => cutter_of(runs.map(Piece::Documents)),
        Body::Delimited(_) | Body::Json(_) => {
            let mut chunks = Chunks::new(&table.source, table.encoding, table.delimiter())?;
            Box::new(move |buffer| Ok(chunks.next(buffer)?.map(Piece::Text)))
        }
        Body::Parquet(parquet) => {
            if parquet.group_sizes().sum::<u64>() > most_rows {
                table.counts.cuts.fetch_add(1, Relaxed);
            }
            cutter_of(parquet.group_sizes().enumerate().map_while(move |(group, rows)| {
                let (first_line, rows_left) = (rows_before + 1, most_rows.saturating_sub(rows_before));
                rows_before += rows;
                (rows_left > 0).then_some(Piece::RowGroup {
                    group,
                    first_line,
                    most_rows: rows_left.min(rows) as usize,
                })
            }))
        }
        Body::Arrow { batches, .. } => cutter_of(arrow::slices(batches).map(move |batch| {
            let first_line = rows_before + 1;
            rows_before += batch.num_rows() as u64;
            Piece::Arrow { batch, first_line }
        })),
        Body::Sheet(Sheet { pages, .. }) | Body::Memory(pages) => cutter_of(pages.0.iter().map(Piece::Page)),
    })
}

fn sample_cutter(table: &Table) -> Result<Cutter<'_>> {
    let mut cut = cutter(table, (SAMPLE_PIECES * BATCH_ROWS) as u64)?;
    let mut pieces = 0;
    Ok(Box::new(move |buffer| {
        let piece = cut(buffer)?;
        pieces += 1;
        if pieces > SAMPLE_PIECES && piece.is_some() {
            table.counts.cuts.fetch_add(1, Relaxed);
            return Ok(None);
        }
        Ok(piece)
    }))
}

pub(super) struct Queue<'t> {
    tables: &'t [Table],
    is_sample: bool,
    /// The position of the table being cut, and its cutter once it has one.
    table: usize,
    cutter: Option<Cutter<'t>>,
    pieces: u32,
    /// Of several failures the earliest in the input is kept, whichever thread met it first.
    failure: Option<(u32, Error)>,
}

impl<'t> Queue<'t> {
    pub fn new(tables: &'t [Table], is_sample: bool) -> Self {
        Self { tables, is_sample, table: 0, cutter: None, pieces: 0, failure: None }
    }

    pub fn next(&mut self, buffer: &mut Vec<u8>) -> Option<Task<'t>> {
        while self.failure.is_none() {
            let table = self.tables.get(self.table)?;
            self.pieces += 1;
            match self.cut(table, buffer) {
                Ok(Some(piece)) => return Some(Task { table: self.table, number: self.pieces, piece }),
                Ok(None) => {
                    self.table += 1;
                    self.cutter = None;
                }
                Err(error) => self.fail(self.pieces, error.in_file(table.name())),
            }
        }
        None
    }

    fn cut(&mut self, table: &'t Table, buffer: &mut Vec<u8>) -> Result<Option<Piece<'t>>> {
        let cut = match &mut self.cutter {
            Some(cut) => cut,
            none if self.is_sample => none.insert(sample_cutter(table)?),
            none => none.insert(cutter(table, u64::MAX)?),
        };
        cut(buffer)
    }

    pub fn fail(&mut self, piece: u32, error: Error) {
        if self.failure.as_ref().is_none_or(|(earlier, _)| piece < *earlier) {
            self.failure = Some((piece, error));
        }
    }

    pub fn finish(self) -> Result<()> {
        self.failure.map_or(Ok(()), |(_, error)| Err(error))
    }
}
