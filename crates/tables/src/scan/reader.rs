//! Parses the pieces of one table into batches.

use std::sync::atomic::Ordering::Relaxed;

use arrow_array::RecordBatch;

use super::assemble::Assembler;
use super::queue::Piece;
use super::selection::Selection;
use crate::arrow::{ColumnDecoder, FlatRows, Layout};
use crate::body::Body;
use crate::error::guarded;
use crate::json::{Flattener, Json};
use crate::rows::RowBuffer;
use crate::typed::list_separators;
use crate::{Batch, BatchPosition, Error, Result};

/// What a thread keeps from table to table.
#[derive(Default)]
pub(super) struct Buffers {
    /// A piece of text arrives in its `bytes`.
    pub rows: RowBuffer,
    json_text: Vec<u8>,
    separators: Vec<u32>,
}

type Emit<'a> = &'a mut dyn FnMut(&Batch) -> Result<()>;

/// One thread's reader of one table.
pub(super) struct TableReader<'t> {
    /// The table's position among those opened.
    pub index: usize,
    selection: &'t Selection<'t>,
    assembler: Assembler<'t>,
    /// For a JSON body.
    flattener: Option<Flattener<'t>>,
    /// For an Arrow body, one for each stored column.
    decoders: Vec<ColumnDecoder>,
}

impl<'t> TableReader<'t> {
    pub fn new(index: usize, selection: &'t Selection<'t>) -> Self {
        let table = selection.table;
        let flattener = match &table.body {
            Body::Json(json) => Some(Flattener::new(&json.shape, &selection.plan, &table.keys, &table.discoveries)),
            _ => None,
        };
        let decoders = selection.stored.iter().map(|_| ColumnDecoder::default()).collect();
        Self { index, selection, assembler: Assembler::new(selection), flattener, decoders }
    }

    pub fn read(&mut self, piece: Piece, number: u32, buffers: &mut Buffers, emit: Emit) -> Result<()> {
        let Selection { table, needed, .. } = self.selection;
        let mut position = BatchPosition { piece: number, first_row: 0 };
        match (piece, &table.body, &mut self.flattener) {
            (Piece::Text(chunk), Body::Delimited(delimited), _) => {
                chunk.decode(&mut buffers.rows.bytes)?;
                let first_line =
                    delimited.parse(chunk.first_line, needed, &mut buffers.rows, &mut buffers.separators)?;
                self.emit_rows(&buffers.rows, position, first_line, emit)
            }
            (Piece::Text(chunk), _, Some(flattener)) => {
                std::mem::swap(&mut buffers.json_text, &mut buffers.rows.bytes);
                chunk.decode(&mut buffers.json_text)?;
                Json::read_lines(&mut buffers.json_text, chunk.first_line, flattener, &mut buffers.rows);
                self.emit_rows(&buffers.rows, position, 0, emit)?;
                // The next chunk is read into the buffer that has its size already.
                std::mem::swap(&mut buffers.json_text, &mut buffers.rows.bytes);
                Ok(())
            }
            (Piece::Documents(run), Body::Json(json), Some(flattener)) => {
                json.read_run(run, flattener, &mut buffers.rows);
                self.emit_rows(&buffers.rows, position, 0, emit)
            }
            (Piece::RowGroup { group, mut first_line, most_rows }, Body::Parquet(parquet), _) => {
                let mut batches = guarded(|| parquet.read(&table.source, group, most_rows, needed))?;
                while let Some(batch) = guarded(|| batches.next().transpose().map_err(Error::unreadable))? {
                    let lines = batch.num_rows() as u64;
                    position.first_row += self.emit_arrow(&parquet.layout, batch, position, first_line, emit)? as u32;
                    first_line += lines;
                }
                Ok(())
            }
            (Piece::Arrow { batch, first_line }, Body::Arrow { layout, .. }, _) => {
                self.emit_arrow(layout, batch, position, first_line, emit).map(drop)
            }
            (Piece::Page(rows), ..) => self.emit_rows(rows, position, 0, emit),
            _ => unreachable!("a piece belongs to its table's format"),
        }
    }

    fn emit_rows(&mut self, rows: &RowBuffer, position: BatchPosition, first_line: u64, emit: Emit) -> Result<()> {
        let counts = &self.selection.table.counts;
        counts.repeated_headers.fetch_add(rows.repeated_headers, Relaxed);
        counts.comment_lines.fetch_add(rows.comment_lines, Relaxed);
        let batch = Batch {
            table: self.index,
            len: rows.len,
            columns: self.selection.stored.iter().map(|stored| rows.column(stored.position)).collect(),
            flaws: &rows.flaws,
            placeholders: &rows.placeholders,
            first_line,
            lines: &rows.lines,
            position,
        };
        self.assembler.emit(batch, emit)
    }

    /// Returns the number of rows that the batch gave.
    fn emit_arrow(
        &mut self,
        layout: &Layout,
        batch: RecordBatch,
        position: BatchPosition,
        first_line: u64,
        emit: Emit,
    ) -> Result<usize> {
        let table = self.selection.table;
        let rows = FlatRows::new(layout, batch, first_line).map_err(Error::unreadable)?;
        for (stored, decoder) in self.selection.stored.iter().zip(&mut self.decoders) {
            let name = &table.columns()[stored.position];
            let is_offers = table.offered.as_ref().is_some_and(|key| table.key_of(key) == table.keys[stored.position]);
            rows.column(stored.position)
                .and_then(|array| decoder.decode(&array, stored.as_time, list_separators(is_offers)))
                .map_err(|error| Error::unreadable(format!("column `{name}`: {error}")))?;
        }
        let batch = Batch {
            table: self.index,
            len: rows.len(),
            columns: self.decoders.iter().map(ColumnDecoder::column).collect(),
            flaws: &[],
            placeholders: &rows.placeholders,
            first_line,
            lines: &rows.lines,
            position,
        };
        self.assembler.emit(batch, emit)?;
        Ok(rows.len())
    }
}
