//! Gives dictionary codes to columns that have none, so that a value that recurs is spelt and read once.

use arrow_array::{Array, StringViewArray};

use crate::column::new_dictionary_id;
use crate::same_bytes;
use crate::span::Span;

/// How many recent values are remembered.
const RECENT_VIEWS: usize = 1 << 9;
const RECENT_NUMBERS: usize = 1 << 14;
/// A dictionary of numbers grows from batch to batch until it has this many entries.
const MOST_NUMBERS: usize = 1 << 16;

/// A text may stand in it more than once, but equal neighbours in the column share a code.
#[derive(Default)]
pub(super) struct Dictionary {
    pub bytes: Vec<u8>,
    pub spans: Vec<Span>,
    pub id: u64,
    /// Numbers with their codes. Code 0 marks a free slot.
    recent_numbers: Vec<(u64, u32)>,
}

fn slot_of(value: u64, slots: usize) -> usize {
    (value.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - slots.ilog2())) as usize
}

impl Dictionary {
    /// Leaves only the empty text, whose code is 0.
    fn reset(&mut self) {
        self.id = new_dictionary_id();
        self.bytes.clear();
        self.spans.clear();
        self.spans.push(Span::default());
    }

    #[inline]
    fn add(&mut self, text: &[u8]) -> u32 {
        self.spans.push(Span::of_appended(&mut self.bytes, text));
        self.spans.len() as u32 - 1
    }

    /// Codes string views, in which Polars holds text. Equal views are equal texts, so most repeated cells are
    /// known without a look at their bytes.
    pub fn encode_views(&mut self, array: &StringViewArray, codes: &mut Vec<u32>) {
        self.reset();
        // The view of an empty text is zero.
        let mut recent = [(0u128, 0u32); RECENT_VIEWS];
        let mut code_above = 0;
        codes.extend(array.views().iter().enumerate().map(|(row, &view)| {
            let mixed = (view as u64).wrapping_mul(0xbf58_476d_1ce4_e5b9) ^ (view >> 64) as u64;
            let (known_view, code) = &mut recent[slot_of(mixed, RECENT_VIEWS)];
            if *known_view != view && array.is_valid(row) {
                let text = array.value(row).as_bytes();
                if !same_bytes(text, self.spans[code_above as usize].of(&self.bytes)) {
                    code_above = self.add(text);
                }
                (*known_view, *code) = (view, code_above);
            }
            code_above = *code;
            code_above
        }));
        super::set_nulls(array, codes, 0);
    }

    /// Codes numbers, given as their 64 bits. `write` appends the text of one, with no spaces.
    pub fn encode_numbers(&mut self, bits: &[u64], codes: &mut Vec<u32>, write: impl Fn(u64, &mut Vec<u8>)) {
        if self.recent_numbers.is_empty() || self.spans.len() > MOST_NUMBERS {
            self.reset();
            self.recent_numbers = vec![(0, 0); RECENT_NUMBERS];
        }
        let recent = &mut self.recent_numbers[..RECENT_NUMBERS];
        codes.extend(bits.iter().map(|&number| {
            let (known_number, code) = &mut recent[slot_of(number ^ number >> 32, RECENT_NUMBERS)];
            if *known_number != number || *code == 0 {
                let start = self.bytes.len() as u32;
                write(number, &mut self.bytes);
                (*known_number, *code) = (number, self.spans.len() as u32);
                self.spans.push(Span { start, end: self.bytes.len() as u32 });
            }
            *code
        }));
    }
}
