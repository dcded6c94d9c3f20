//! Turns the cells of one column into numbers.

use std::sync::Mutex;

use critlab_tables::time::{Stamp, StampKind, TimeReader};
use critlab_tables::{Column, Memo, Missing, Texts, TimeKind, plain_id};

use super::CycleNumber;

/// A column of a batch as values, with what is remembered of its texts.
#[derive(Default)]
pub(super) struct Mapped<T> {
    memo: Memo<T>,
    pub values: Vec<T>,
}

impl<T: Copy + Default> Mapped<T> {
    /// For a column in which few texts recur.
    #[inline]
    pub fn read(&mut self, column: &Column, rows: usize, convert: impl FnMut(&[u8]) -> T) -> &[T] {
        column.map_recurring(rows, &mut self.memo, &mut self.values, convert);
        &self.values
    }
}

/// What a column of texts holds, which decides what is missing in it and which spellings are one.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum TextKind {
    Names,
    Ids,
    Critiques,
}

impl TextKind {
    #[inline]
    pub fn intern(self, cell: &[u8], texts: &mut Texts) -> u32 {
        match self {
            Self::Critiques if Missing::is_in_values(cell) => 0,
            _ if Missing::is_in_text(cell) => 0,
            Self::Ids => texts.intern(&plain_id(cell)),
            _ => texts.intern(cell),
        }
    }
}

impl Mapped<u32> {
    /// The dictionary is locked only once a text is new to this thread.
    #[inline]
    pub fn intern(&mut self, column: &Column, rows: usize, kind: TextKind, texts: &Mutex<Texts>) -> &[u32] {
        let mut locked = None;
        self.read(column, rows, |cell| kind.intern(cell, locked.get_or_insert_with(|| texts.lock().unwrap())))
    }
}

impl Mapped<Stamp> {
    /// The value of an unreadable stamp is the position of its text among the `unreadable`.
    #[inline]
    pub fn read_times(
        &mut self,
        column: &Column,
        rows: usize,
        reader: &mut TimeReader,
        unreadable: &Mutex<Texts>,
    ) -> &[Stamp] {
        if let Some((kind, nanoseconds)) = column.time_kind().zip(column.nanoseconds()) {
            let kind = match kind {
                TimeKind::Instant => StampKind::Instant,
                TimeKind::Date => StampKind::Date,
                TimeKind::TimeOfDay => StampKind::TimeOfDay,
                TimeKind::Duration => StampKind::Duration,
            };
            self.values.clear();
            self.values.extend(nanoseconds.iter().map(|&time| Stamp::typed(kind, time)));
            return &self.values;
        }
        let unread = Stamp::new(StampKind::Unreadable, 0);
        column.map(rows, &mut self.memo, &mut self.values, |cell| match reader.read(cell) {
            stamp if stamp.form == unread.form => {
                Stamp { value: unreadable.lock().unwrap().intern(cell).into(), ..stamp }
            }
            stamp => stamp,
        });
        &self.values
    }
}

/// `2`, or `2.0` as a data frame or a spreadsheet writes it.
pub(super) fn read_cycle(cell: &[u8], unreadable: &Mutex<Texts>) -> CycleNumber {
    let text = str::from_utf8(cell).unwrap_or_default();
    let is_grouped = text.split_once(',').is_some_and(|(_, rest)| rest.len() == 3);
    let as_float = || text.replace(',', if is_grouped { "" } else { "." }).parse::<f64>().ok();
    let whole = |number: f64| (number >= 0.0 && number.fract() == 0.0).then_some(number as u64);
    match text.parse().ok().or_else(|| as_float().and_then(whole)) {
        Some(number) => CycleNumber::new(number),
        None if Missing::is_in_values(cell) => CycleNumber::default(),
        None => CycleNumber::unreadable(unreadable.lock().unwrap().intern(cell)),
    }
}
