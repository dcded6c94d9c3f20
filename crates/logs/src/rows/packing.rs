//! How a block's rows become bytes. A cell keeps only how far it lies above its column's least, in as few bits as that
//! needs, and a row's cells share words of up to eight bytes.

use multiversion::multiversion;

use super::{Field, RowColumns, TimeField};

#[derive(Clone, Copy, Debug)]
enum Column {
    Field(Field),
    /// With the unit that its times are counted in.
    Times(TimeField, i64),
}

/// One column's place in a word.
#[derive(Clone, Copy, Debug)]
struct Slot {
    column: Column,
    least: i64,
    shift: u32,
    bits: u32,
}

#[derive(Debug, Default)]
struct Word {
    slots: Vec<Slot>,
    bits: u32,
}

/// A column that is all zero has no slot.
#[derive(Debug, Default)]
pub(super) struct BlockPacking {
    words: Vec<Word>,
}

/// Each of a packing's words, for every row of a block.
#[derive(Default)]
pub(super) struct WordColumns(Vec<Vec<u64>>);

struct Bounds {
    least: i64,
    most: i64,
}

#[multiversion(targets("x86_64+avx512f+avx512vl", "x86_64+avx2"))]
fn bounds<T: Copy + Ord + Default + Into<i64>>(values: &[T]) -> Bounds {
    let mut least = values.first().copied().unwrap_or_default();
    let mut most = least;
    for &value in values {
        least = least.min(value);
        most = most.max(value);
    }
    Bounds { least: least.into(), most: most.into() }
}

#[multiversion(targets("x86_64+avx512f+avx512vl", "x86_64+avx2"))]
fn add_cells<T: Copy + Into<i64>>(words: &mut [u64], cells: &[T], slot: Slot) {
    for (word, &cell) in words.iter_mut().zip(cells) {
        *word |= (cell.into().wrapping_sub(slot.least) as u64) << slot.shift;
    }
}

/// Divides times by `UNIT`, if all are whole multiples of it.
fn divide<const UNIT: i64>(times: &mut [i64]) -> Option<i64> {
    for position in 0..times.len() {
        let units = times[position] / UNIT;
        if units * UNIT != times[position] {
            for time in &mut times[..position] {
                *time *= UNIT;
            }
            return None;
        }
        times[position] = units;
    }
    Some(UNIT)
}

fn narrow<const BYTES: usize>(words: &[u64], rows: &[u32], out: &mut [u8]) {
    for (bytes, &row) in out.as_chunks_mut::<BYTES>().0.iter_mut().zip(rows) {
        bytes.copy_from_slice(&words[row as usize].to_le_bytes()[..BYTES]);
    }
}

fn widen<const BYTES: usize>(packed: &[u8], words: &mut [u64]) {
    for (word, bytes) in words.iter_mut().zip(packed.as_chunks::<BYTES>().0) {
        let mut whole = [0; 8];
        whole[..BYTES].copy_from_slice(bytes);
        *word = u64::from_le_bytes(whole);
    }
}

impl Slot {
    #[inline(always)]
    fn cell_in(self, word: u64) -> i64 {
        let mask = u64::MAX.checked_shr(64 - self.bits).unwrap_or(0);
        self.least.wrapping_add((word >> self.shift & mask) as i64)
    }
}

impl Word {
    /// At least one, so that a loop for each width covers them all.
    fn bytes(&self) -> usize {
        self.bits.div_ceil(8).max(1) as usize
    }
}

impl BlockPacking {
    /// Leaves each column as long as the block, and times in the coarsest unit that loses nothing.
    pub fn choose(columns: &mut RowColumns) -> Self {
        let mut packing = Self::default();
        for field in (0..columns.fields.len()).map(Field) {
            if !columns.field(field).is_empty() {
                packing.place(Column::Field(field), bounds(columns.field_to_extend(field)));
            }
        }
        for field in TimeField::ALL {
            if !columns.times[field as usize].is_empty() {
                let times = columns.times_to_extend(field);
                let unit = divide::<1_000_000_000>(times).or_else(|| divide::<1_000_000>(times)).unwrap_or(1);
                packing.place(Column::Times(field, unit), bounds(times));
            }
        }
        packing
    }

    /// Gives a column a slot in the first word that has room.
    fn place(&mut self, column: Column, Bounds { least, most }: Bounds) {
        if least == 0 && most == 0 {
            return;
        }
        let bits = 64 - most.abs_diff(least).leading_zeros();
        let position = self.words.iter().position(|word| word.bits + bits <= 64).unwrap_or_else(|| {
            self.words.push(Word::default());
            self.words.len() - 1
        });
        let word = &mut self.words[position];
        word.slots.push(Slot { column, least, shift: word.bits % 64, bits });
        word.bits += bits;
    }

    pub fn bytes_in_row(&self) -> usize {
        self.words.iter().map(Word::bytes).sum()
    }

    pub fn fill(&self, columns: &RowColumns, out: &mut WordColumns) {
        out.0.resize(self.words.len(), Vec::new());
        for (word, words) in self.words.iter().zip(&mut out.0) {
            words.clear();
            words.resize(columns.len, 0);
            for &slot in word.slots.iter().filter(|slot| slot.bits > 0) {
                match slot.column {
                    Column::Field(field) => add_cells(words, columns.field(field), slot),
                    Column::Times(field, _) => add_cells(words, &columns.times[field as usize], slot),
                }
            }
        }
    }

    /// Appends the words of some rows.
    pub fn pack(&self, filled: &WordColumns, rows: &[u32], out: &mut Vec<u8>) {
        let by_width =
            [narrow::<1>, narrow::<2>, narrow::<3>, narrow::<4>, narrow::<5>, narrow::<6>, narrow::<7>, narrow::<8>];
        for (word, words) in self.words.iter().zip(&filled.0) {
            let start = out.len();
            out.resize(start + rows.len() * word.bytes(), 0);
            by_width[word.bytes() - 1](words, rows, &mut out[start..]);
        }
    }

    /// Takes a row for each of the scratch `words` off the front of `bytes`, and appends them to the columns.
    pub fn unpack(&self, bytes: &mut &[u8], words: &mut [u64], columns: &mut RowColumns) {
        let by_width = [widen::<1>, widen::<2>, widen::<3>, widen::<4>, widen::<5>, widen::<6>, widen::<7>, widen::<8>];
        for word in &self.words {
            let packed = bytes.split_off(..words.len() * word.bytes()).unwrap_or_default();
            by_width[word.bytes() - 1](packed, words);
            for &slot in &word.slots {
                let cells = words.iter().map(|&word| slot.cell_in(word));
                match slot.column {
                    Column::Field(field) => columns.field_to_extend(field).extend(cells.map(|code| code as u32)),
                    Column::Times(field, unit) => columns.times_to_extend(field).extend(cells.map(|time| time * unit)),
                }
            }
        }
        columns.len += words.len();
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn rows_come_back_as_they_were(cells: [[u32; 6]; 5], shifts: [u8; 6], times: [i64; 5], unit in 0..4u32) {
            let mut columns = RowColumns::default();
            for (field, shift) in shifts.into_iter().enumerate() {
                let codes = cells.iter().map(|row| row[field].checked_shr(u32::from(shift) % 34).unwrap_or(7));
                columns.field_to_extend(Field(field)).extend(codes);
            }
            columns.times[0] = times.map(|time| time - time % 1000i64.pow(unit)).into();
            columns.len = cells.len();
            let row = |columns: &RowColumns, row: u32| (columns.position(row), columns.cells(row).collect::<Vec<_>>());
            let order = [3, 0, 4];
            let expected = order.map(|at| row(&columns, at));

            let packing = BlockPacking::choose(&mut columns);
            let (mut filled, mut bytes) = (WordColumns::default(), Vec::new());
            packing.fill(&columns, &mut filled);
            packing.pack(&filled, &order, &mut bytes);
            columns.clear();
            packing.unpack(&mut bytes.as_slice(), &mut [0; 3], &mut columns);
            prop_assert_eq!([0, 1, 2].map(|at| row(&columns, at)), expected);
        }
    }
}
