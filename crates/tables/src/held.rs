//! Rows kept in memory in the order of the input, each distinct text of a column stored once.

use std::sync::Mutex;

use crate::{Batch, Memo, Problem, Result, Tables, Texts, Want, Watch};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub table: u32,
    pub line: u32,
}

#[derive(Debug, Default)]
pub struct Held {
    /// For each column wanted, its texts, and each row's number among them. The numbers are left out
    /// if every cell is empty. They follow no order.
    pub texts: Vec<Texts>,
    codes: Vec<Vec<u32>>,
    pub places: Vec<Place>,
    /// Rows whose shape is wrong, in order.
    pub flaws: Vec<(usize, Problem)>,
}

impl Held {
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
}

impl Tables {
    /// Keeps the rows of each batch that `select` lists in order, or all of them for `None`.
    pub fn hold(
        &self,
        wants: &[Want],
        watch: &Watch,
        select: impl Fn(&Batch) -> Result<Option<Vec<usize>>> + Sync,
    ) -> Result<Held> {
        let texts: Vec<Mutex<Texts>> = wants.iter().map(|_| Mutex::default()).collect();
        let start = || (Vec::new(), vec![Memo::default(); wants.len()]);
        let workers = self.scan(wants, watch, start, |(parts, memos), batch| {
            let selected = select(batch)?;
            let rows = selected.clone().unwrap_or_else(|| (0..batch.len).collect());
            let mut part = Held::default();
            for ((column, texts), memo) in batch.columns.iter().zip(&texts).zip(memos) {
                let (mut codes, mut texts) = (Vec::new(), texts.lock().unwrap());
                match &selected {
                    _ if column.spans.is_empty() => {}
                    Some(rows) => codes.extend(rows.iter().map(|&row| texts.intern(column.cell(row)))),
                    None => column.map_recurring(batch.len, memo, &mut codes, |cell| texts.intern(cell)),
                }
                part.codes.push(codes);
            }
            let place = |&row: &usize| Place {
                table: batch.table as u32,
                line: batch.line(row).try_into().unwrap_or(u32::MAX),
            };
            part.places.extend(rows.iter().map(place));
            let kept_flaw = |(row, flaw): &(usize, Problem)| Some((rows.binary_search(row).ok()?, flaw.clone()));
            part.flaws.extend(batch.flaws.iter().filter_map(kept_flaw));
            parts.push((batch.order, part));
            Ok(())
        })?;
        let mut parts: Vec<_> = workers.into_iter().flat_map(|(parts, _)| parts).collect();
        parts.sort_unstable_by_key(|(order, _)| *order);
        let texts = texts.into_iter().map(|texts| texts.into_inner().unwrap()).collect();
        let mut held = Held { texts, codes: vec![Vec::new(); wants.len()], ..Held::default() };
        for (_, part) in parts {
            let before = held.len();
            for (codes, more) in held.codes.iter_mut().zip(part.codes).filter(|(_, more)| !more.is_empty()) {
                codes.resize(before, 0);
                codes.extend(more);
            }
            held.flaws.extend(part.flaws.into_iter().map(|(row, flaw)| (before + row, flaw)));
            held.places.extend(part.places);
        }
        Ok(held)
    }

    /// Sets a problem's file and line.
    pub fn locate(&self, place: Place, problem: Problem) -> Problem {
        problem.file(self.each()[place.table as usize].name()).line(place.line.into())
    }

    /// Holds a table that must have no row of the wrong shape. A row of types and a total may exceed `most_rows`.
    pub fn hold_whole(&self, wants: &[Want], watch: &Watch, most_rows: usize) -> Result<Held> {
        self.hold(wants, watch, |batch| {
            if let Some((row, flaw)) = batch.flaws.first() {
                return Err(flaw.clone().line(batch.line(*row)).into());
            } else if self.each()[batch.table].reading().rows.saturating_sub(2) > most_rows as u64 {
                return Err(Problem::new(format!("it is past the limit of {most_rows} rows")).into());
            }
            Ok(None)
        })
    }
}
