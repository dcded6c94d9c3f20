//! Rows as columns of numbers.

use critlab_tables::time::{Form, Stamp};

use crate::action::Meaning;

/// A column of numbers. All but the first four and the forms are positions in a dictionary, where 0 is empty.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Field(pub usize);

impl Field {
    pub const PIECE: Self = Self(0);
    pub const ROW_IN_PIECE: Self = Self(1);
    pub const CYCLE: Self = Self(2);
    pub const MEANING: Self = Self(3);
    pub const CRITIQUE: Self = Self(4);
    pub const OFFERED: Self = Self(5);
    pub const ITEM: Self = Self(6);
    const FIRST_FORM: usize = 7;
    const FIRST_TEXT: usize = 9;

    /// The field of one of [`Wanted::texts`](super::Wanted::texts).
    #[inline]
    pub fn text(slot: usize) -> Self {
        Self(Self::FIRST_TEXT + slot)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum TimeField {
    Time,
    Answered,
}

impl TimeField {
    pub const ALL: [Self; 2] = [Self::Time, Self::Answered];

    #[inline]
    pub fn form(self) -> Field {
        Field(Field::FIRST_FORM + self as usize)
    }
}

/// Where a row stands in the input. Positions sort as the rows of the files do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Position(u64);

impl Position {
    #[inline]
    pub fn new(piece: u32, row: u32) -> Self {
        Self(u64::from(piece) << 32 | u64::from(row))
    }

    pub fn rows_after(self, earlier: Self) -> usize {
        (self.0 - earlier.0) as usize
    }
}

/// A cell of the `cycle` column. Numbers are even and small, so that most pack into a byte.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct CycleNumber(pub u32);

impl CycleNumber {
    #[inline]
    pub fn new(number: u64) -> Self {
        Self((number.min(1 << 30) as u32 + 1) << 1)
    }

    /// A cell that is no number, by its position among the unreadable texts.
    pub fn unreadable(text: u32) -> Self {
        Self(text << 1 | 1)
    }

    #[inline]
    pub fn number(self) -> Option<u32> {
        (self.0 & 1 == 0 && self.0 > 0).then(|| (self.0 >> 1) - 1)
    }

    /// The position of its text, which is 0 for an empty cell.
    pub fn text(self) -> u32 {
        self.0 >> 1
    }
}

/// A column that is shorter than the rows is zero from there on, so one that a log lacks costs nothing.
#[derive(Debug, Default)]
pub(crate) struct RowColumns {
    pub len: usize,
    pub fields: Vec<Vec<u32>>,
    pub times: [Vec<i64>; 2],
}

impl RowColumns {
    pub fn clear(&mut self) {
        self.len = 0;
        self.fields.iter_mut().for_each(Vec::clear);
        self.times.iter_mut().for_each(Vec::clear);
    }

    /// A field's column, ready for the rows after those that it has.
    pub fn field_to_extend(&mut self, field: Field) -> &mut Vec<u32> {
        if self.fields.len() <= field.0 {
            self.fields.resize(field.0 + 1, Vec::new());
        }
        self.fields[field.0].resize(self.len, 0);
        &mut self.fields[field.0]
    }

    pub fn times_to_extend(&mut self, field: TimeField) -> &mut Vec<i64> {
        self.times[field as usize].resize(self.len, 0);
        &mut self.times[field as usize]
    }

    #[inline]
    pub fn field(&self, field: Field) -> &[u32] {
        self.fields.get(field.0).map_or(&[], Vec::as_slice)
    }

    #[inline]
    pub fn get(&self, field: Field, row: u32) -> u32 {
        self.field(field).get(row as usize).copied().unwrap_or(0)
    }

    #[inline]
    pub fn stamp(&self, field: TimeField, row: u32) -> Stamp {
        let value = self.times[field as usize].get(row as usize).copied().unwrap_or(0);
        Stamp { value, form: Form(self.get(field.form(), row)) }
    }

    #[inline]
    pub fn position(&self, row: u32) -> Position {
        Position::new(self.get(Field::PIECE, row), self.get(Field::ROW_IN_PIECE, row))
    }

    #[inline]
    pub fn cycle(&self, row: u32) -> CycleNumber {
        CycleNumber(self.get(Field::CYCLE, row))
    }

    #[inline]
    pub fn meaning(&self, row: u32) -> Meaning {
        Meaning::from_bits(self.get(Field::MEANING, row))
    }

    /// All that was read of a row, but for where it stands.
    pub fn cells(&self, row: u32) -> impl Iterator<Item = i64> {
        let fields = (Field::CYCLE.0..self.fields.len()).map(move |field| self.get(Field(field), row).into());
        fields.chain(TimeField::ALL.map(|field| self.stamp(field, row).value))
    }

    /// Adds a row of other columns.
    pub fn copy_row(&mut self, other: &Self, row: u32) {
        for field in (0..other.fields.len()).map(Field).filter(|&field| !other.field(field).is_empty()) {
            self.field_to_extend(field).push(other.get(field, row));
        }
        for field in TimeField::ALL.into_iter().filter(|&field| !other.times[field as usize].is_empty()) {
            self.times_to_extend(field).push(other.stamp(field, row).value);
        }
        self.len += 1;
    }
}
