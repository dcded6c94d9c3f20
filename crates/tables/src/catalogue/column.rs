//! The cells of one column of a catalogue.

use crate::number::Numbers;
use crate::{DeclaredType, LoadedRows, Missing, usual_spellings};

/// A column's distinct texts are numbered by *codes*, and the empty text has code 0.
pub(super) struct Column<'a> {
    pub name: &'a str,
    pub declared_type: Option<DeclaredType>,
    loaded: &'a LoadedRows,
    position: usize,
    /// The loaded rows that are cases.
    rows: &'a [usize],
    /// For each code, the number of cases that have it.
    counts: Vec<usize>,
    pub numbers: Numbers<'a>,
}

/// One case's cell.
#[derive(Clone, Copy)]
pub(super) struct Cell<'a> {
    pub text: &'a str,
    pub code: usize,
    pub line: u32,
}

/// Whether a cell of a column of names has no value.
pub(super) fn is_missing_text(text: &str) -> bool {
    Missing::is_in_text(text.as_bytes())
}

/// The same among numbers, where `None` and `-` have no meaning either.
pub(super) fn is_missing(text: &str) -> bool {
    Missing::is_in_values(text.as_bytes())
}

impl<'a> Column<'a> {
    pub fn new(name: &'a str, loaded: &'a LoadedRows, position: usize, rows: &'a [usize]) -> Self {
        let mut counts = vec![0; loaded.texts[position].count()];
        for &row in rows {
            counts[loaded.code(position, row) as usize] += 1;
        }
        let texts = loaded.texts[position].iter().zip(&counts);
        let numbers = Numbers::new(texts.map(|(text, &count)| (if count > 0 { text } else { "" }, count)));
        Self { name, declared_type: None, loaded, position, rows, counts, numbers }
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell<'a>> + use<'a> {
        let (loaded, position) = (self.loaded, self.position);
        self.rows.iter().map(move |&row| Cell {
            text: loaded.cell(position, row),
            code: loaded.code(position, row) as usize,
            line: loaded.places[row].line,
        })
    }

    /// Each code's text, and the number of cases that have it.
    pub fn texts(&self) -> impl Iterator<Item = (&'a str, usize)> {
        self.loaded.texts[self.position].iter().zip(self.counts.iter().copied())
    }

    /// The same for the texts that some case has, and that are values.
    pub fn filled_texts(&self) -> impl Iterator<Item = (&'a str, usize)> {
        self.texts().filter(|&(text, count)| count > 0 && !is_missing_text(text))
    }

    /// Whether every case has a text of its own.
    pub fn is_distinct(&self) -> bool {
        self.counts[0] == 0 && self.counts.iter().all(|&count| count <= 1)
    }

    /// How many cells are numbers, and how many hold something else.
    pub fn numbers_and_others(&self) -> (usize, usize) {
        let mut numbers = 0;
        let mut others = 0;
        for (code, (text, count)) in self.texts().enumerate() {
            if self.numbers.is_number(code) {
                numbers += count;
            } else if !is_missing(text) {
                others += count;
            }
        }
        (numbers, others)
    }

    /// Whether at least 90% of its filled cells are numbers or, in a short column, all but one.
    pub fn is_numeric(&self) -> bool {
        let (numbers, others) = self.numbers_and_others();
        numbers > 0 && (numbers >= 9 * others || (others == 1 && numbers >= 4))
    }

    /// For each code, the spelling that stands for its text: one of `levels`, or else the commonest.
    pub fn spellings<'s>(&'s self, levels: &'s [String]) -> Vec<&'s str> {
        let texts = self.texts().map(|(text, count)| (text, count as u64));
        let usual = usual_spellings(texts.chain(levels.iter().map(|level| (level.as_str(), u64::MAX))));
        let spelling = |((text, _), usual)| if levels.iter().any(|level| level == text) { text } else { usual };
        self.texts().zip(usual).map(spelling).collect()
    }
}
