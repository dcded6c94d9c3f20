//! Folds the rows of several tables on all threads. Threads take turns to cut off the next piece, and
//! parse their pieces apart.

use std::collections::HashSet;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;

use arrow_array::RecordBatch;
use rayon::prelude::*;

use crate::chunks::{Chunk, Chunks};
use crate::columnar::{self, Decoded};
use crate::json::{self, Target};
use crate::rows::Rows;
use crate::table::{Body, stem};
use crate::{Batch, Column, Error, ReadOptions, Result, Source, Table, Watch, name_key};

/// A column to read, by name.
#[derive(Clone, Debug, PartialEq)]
pub struct Want {
    name: Option<String>,
    as_time: bool,
}

impl Want {
    /// Stands for a column that is not read, so that the others keep their positions.
    pub const NOTHING: Self = Self { name: None, as_time: false };

    pub fn text(name: &str) -> Self {
        Self { name: Some(name.into()), as_time: false }
    }

    /// Gives [`Column::instants`] where the file stores timestamps.
    pub fn time(name: &str) -> Self {
        Self { name: Some(name.into()), as_time: true }
    }
}

pub struct Tables(Vec<Table>);

enum Piece<'t> {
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

struct Queue<'t> {
    tables: &'t [Table],
    table: usize,
    cutter: Option<Cutter<'t>>,
    pieces: u64,
    /// Of several failures the earliest in the input is kept, whichever thread met it first.
    failure: Option<(u64, Error)>,
}

impl<'t> Queue<'t> {
    fn next(&mut self, buffer: &mut Vec<u8>) -> Option<(usize, u64, Piece<'t>)> {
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

    fn fail(&mut self, piece: u64, error: Error) {
        if self.failure.as_ref().is_none_or(|(earlier, _)| piece < *earlier) {
            self.failure = Some((piece, error));
        }
    }
}

/// Which of a table's columns a scan reads.
struct Selection {
    /// For each column wanted, its position in the table.
    positions: Vec<Option<usize>>,
    needed: Vec<bool>,
}

/// A thread's buffers.
#[derive(Default)]
struct Worker {
    rows: Rows,
    separators: Vec<u32>,
    parser: (usize, json::Parser),
    decoded: Vec<Decoded>,
}

/// What a thread knows while it reads one piece.
struct Job<'a> {
    table: &'a Table,
    index: usize,
    piece: u64,
    wants: &'a [Want],
    selection: &'a Selection,
    emit: &'a mut dyn FnMut(&Batch) -> Result<()>,
}

impl Job<'_> {
    fn read(&mut self, piece: Piece, worker: &mut Worker) -> Result<()> {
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
                    self.emit_arrow(&batch, projected, first_line, &mut worker.decoded)?;
                    first_line += batch.num_rows() as u64;
                }
                return Ok(());
            }
            (Piece::Arrow { batch, first_line }, _) => {
                return self.emit_arrow(&batch, |column| column, first_line, &mut worker.decoded);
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
        batch: &RecordBatch,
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
            decoded.set(batch.column(place(position)), want.as_time).map_err(unreadable)?;
            columns.push(decoded.column());
        }
        let order = (self.piece, first_line);
        (self.emit)(&Batch {
            table: self.index,
            len: batch.num_rows(),
            columns,
            flaws: &[],
            first_line,
            lines: &[],
            order,
        })
    }
}

/// The binary formats' libraries can panic on a damaged file.
fn guarded<T>(read: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(read)).unwrap_or_else(|_| Err(Error::unreadable("the file is damaged")))
}

impl Tables {
    pub fn open(sources: &[Source], options: &ReadOptions) -> Result<Self> {
        let stems: HashSet<&str> = sources.iter().map(|source| stem(&source.name)).collect();
        let open = |source: &Source| {
            let name = if stems.len() == sources.len() { stem(&source.name) } else { &source.name };
            let opened = guarded(|| Table::open(source, options, (sources.len() > 1).then_some(name)));
            opened.map_err(|error| error.in_file(&source.name))
        };
        let opened: Vec<Result<Table>> = sources.par_iter().map(open).collect();
        opened.into_iter().collect::<Result<_>>().map(Self)
    }

    pub fn each(&self) -> &[Table] {
        &self.0
    }

    /// The names of all columns, each once, without those that a data frame's index leaves.
    pub fn columns(&self) -> Vec<&str> {
        let is_index = |key: &str| key.is_empty() || key.starts_with("unnamed: ") || key.starts_with("__index_level_");
        let mut seen = HashSet::new();
        let all = self.0.iter().flat_map(|table| table.columns()).map(String::as_str);
        all.filter(|name| !is_index(&name_key(name)) && seen.insert(name_key(name))).collect()
    }

    /// Makes columns of the JSON keys that the latest scan met for the first time.
    pub fn adopt_late_columns(&mut self) -> Result<()> {
        self.0.iter_mut().try_for_each(Table::adopt_late_columns)
    }

    /// Reads JSON files through, so that every key is a column.
    pub fn find_all_columns(&mut self, watch: &Watch) -> Result<()> {
        if self.0.iter().any(|table| matches!(table.body, Body::Json(_))) {
            self.scan(&[], watch, || (), |(), _| Ok(()))?;
        }
        self.adopt_late_columns()
    }

    /// Passes every row to `fold`, in batches and in no set order, and returns each thread's state.
    pub fn scan<S: Send>(
        &self,
        wants: &[Want],
        watch: &Watch,
        start: impl Fn() -> S + Sync,
        fold: impl Fn(&mut S, &Batch) -> Result<()> + Sync,
    ) -> Result<Vec<S>> {
        let selections = self.0.iter().map(|table| select(table, wants)).collect::<Result<Vec<_>>>()?;
        let queue = Mutex::new(Queue { tables: &self.0, table: 0, cutter: None, pieces: 0, failure: None });
        watch.begin("Reading rows", self.0.iter().map(|table| table.rows.swap(0, Relaxed)).sum());
        self.0.iter().for_each(|table| table.repeated_headers.store(0, Relaxed));
        let work = |_| {
            let (mut state, mut worker) = (start(), Worker::default());
            loop {
                let Some((index, number, piece)) = queue.lock().unwrap().next(&mut worker.rows.bytes) else {
                    return state;
                };
                let table = &self.0[index];
                let mut emit = |batch: &Batch| {
                    table.rows.fetch_add(batch.len as u64, Relaxed);
                    watch.advance(batch.len as u64)?;
                    if batch.len > 0 { fold(&mut state, batch) } else { Ok(()) }
                };
                let mut job =
                    Job { table, index, piece: number, wants, selection: &selections[index], emit: &mut emit };
                if let Err(error) = job.read(piece, &mut worker) {
                    queue.lock().unwrap().fail(number, error.in_file(table.name()));
                }
            }
        };
        let states = (0..rayon::current_num_threads()).into_par_iter().with_max_len(1).map(work).collect();
        queue.into_inner().unwrap().failure.map_or(Ok(states), |(_, error)| Err(error))
    }
}

fn select(table: &Table, wants: &[Want]) -> Result<Selection> {
    let position = |want: &Want| want.name.as_ref().map_or(Ok(None), |name| table.find(name));
    let positions = wants.iter().map(position).collect::<Result<Vec<_>>>()?;
    let mut needed = vec![false; table.keys.len()];
    positions.iter().flatten().for_each(|&position| needed[position] = true);
    Ok(Selection { positions, needed })
}
