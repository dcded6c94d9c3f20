//! Rows kept in memory in the order of the input, each distinct text of a column stored once.

use std::sync::Mutex;

use crate::{Batch, BatchPosition, ColumnRequest, Memo, Problem, Result, Tables, Texts, Watch};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub table: u32,
    pub line: u32,
}

#[derive(Debug, Default)]
pub struct LoadedRows {
    /// For each column requested, its distinct texts. They follow no order.
    pub texts: Vec<Texts>,
    /// For each column, each row's number among its texts. They are left out if every cell is empty.
    codes: Vec<Vec<u32>>,
    pub places: Vec<Place>,
    /// Rows whose shape is wrong, in order.
    pub flaws: Vec<(usize, Problem)>,
    /// The rows that stand for a document with no turns, in order.
    pub placeholders: Vec<usize>,
}

impl LoadedRows {
    pub fn len(&self) -> usize {
        self.places.len()
    }

    pub fn is_empty(&self) -> bool {
        self.places.is_empty()
    }

    #[inline]
    pub fn code(&self, column: usize, row: usize) -> u32 {
        self.codes[column].get(row).copied().unwrap_or(0)
    }

    #[inline]
    pub fn cell(&self, column: usize, row: usize) -> &str {
        self.texts[column].get(self.code(column, row))
    }

    pub fn is_blank(&self, row: usize) -> bool {
        (0..self.codes.len()).all(|column| self.code(column, row) == 0)
    }

    /// The `selected` rows of a batch, or all of them. Their texts go to `texts`, which all threads share.
    fn of_batch(batch: &Batch, selected: Option<&[usize]>, texts: &[Mutex<Texts>], memos: &mut [Memo<u32>]) -> Self {
        let mut part = Self::default();
        for ((column, texts), memo) in batch.columns.iter().zip(texts).zip(memos) {
            let mut texts = texts.lock().unwrap();
            let mut codes = Vec::new();
            match selected {
                _ if column.is_absent() => {}
                Some(rows) => codes.extend(rows.iter().map(|&row| texts.intern(column.cell(row)))),
                None => column.map_recurring(batch.len, memo, &mut codes, |cell| texts.intern(cell)),
            }
            part.codes.push(codes);
        }
        let rows = selected.map_or_else(|| (0..batch.len).collect(), <[usize]>::to_vec);
        for &row in &rows {
            part.places.push(Place { table: batch.table as u32, line: batch.line(row).try_into().unwrap_or(u32::MAX) });
        }
        let kept = |row: &usize| rows.binary_search(row).ok();
        part.flaws.extend(batch.flaws.iter().filter_map(|(row, flaw)| Some((kept(row)?, flaw.clone()))));
        part.placeholders.extend(batch.placeholders().iter().filter_map(kept));
        part
    }

    fn append(&mut self, part: Self) {
        let before = self.len();
        for (codes, more) in self.codes.iter_mut().zip(part.codes).filter(|(_, more)| !more.is_empty()) {
            codes.resize(before, 0);
            codes.extend(more);
        }
        self.flaws.extend(part.flaws.into_iter().map(|(row, flaw)| (before + row, flaw)));
        self.placeholders.extend(part.placeholders.into_iter().map(|row| before + row));
        self.places.extend(part.places);
    }
}

/// What one thread has loaded.
struct Loader {
    parts: Vec<(BatchPosition, LoadedRows)>,
    memos: Vec<Memo<u32>>,
}

impl Tables {
    /// Keeps the rows of each batch that `select` lists in order, or all of them for `None`.
    pub fn load(
        &self,
        requests: &[ColumnRequest],
        watch: &Watch,
        select: impl Fn(&Batch) -> Result<Option<Vec<usize>>> + Sync,
    ) -> Result<LoadedRows> {
        let texts: Vec<Mutex<Texts>> = requests.iter().map(|_| Mutex::default()).collect();
        let start = || Loader { parts: Vec::new(), memos: vec![Memo::default(); requests.len()] };
        let loaders = self.scan(requests, watch, start, |loader, batch| {
            let part = LoadedRows::of_batch(batch, select(batch)?.as_deref(), &texts, &mut loader.memos);
            loader.parts.push((batch.position(), part));
            Ok(())
        })?;
        let mut parts: Vec<_> = loaders.into_iter().flat_map(|loader| loader.parts).collect();
        parts.sort_unstable_by_key(|(position, _)| *position);
        let texts = texts.into_iter().map(|texts| texts.into_inner().unwrap()).collect();
        let mut rows = LoadedRows { texts, codes: vec![Vec::new(); requests.len()], ..LoadedRows::default() };
        for (_, part) in parts {
            rows.append(part);
        }
        Ok(rows)
    }

    /// Loads a table that must have no row of the wrong shape. A row of types and a total may exceed `most_rows`.
    pub fn load_all(&self, requests: &[ColumnRequest], watch: &Watch, most_rows: usize) -> Result<LoadedRows> {
        self.load(requests, watch, |batch| {
            if let Some((row, flaw)) = batch.flaws.first() {
                return Err(flaw.clone().line(batch.line(*row)).into());
            } else if self.each()[batch.table].reading().rows.saturating_sub(2) > most_rows as u64 {
                return Err(Problem::new(format!("it is past the limit of {most_rows} rows")).into());
            }
            Ok(None)
        })
    }

    /// Sets a problem's file and line.
    pub fn locate(&self, place: Place, problem: Problem) -> Problem {
        problem.file(self.each()[place.table as usize].name()).line(place.line.into())
    }
}
