//! Gives dictionary codes to columns that have none, so that a value that recurs is spelt and read once.

use arrow_array::{Array, StringViewArray};

use crate::batch::Span;
use crate::same_bytes;

/// How many recent values are remembered.
const SLOTS: usize = 1 << 9;

/// A text may stand in it more than once, but equal neighbours in the column share a code.
#[derive(Default)]
pub(super) struct Dictionary {
    pub bytes: Vec<u8>,
    pub spans: Vec<Span>,
}

fn slot_of(value: u64) -> usize {
    (value.wrapping_mul(0xbf58_476d_1ce4_e5b9) >> (64 - SLOTS.ilog2())) as usize
}

impl Dictionary {
    /// Leaves only the empty text, whose code is 0.
    fn reset(&mut self) {
        self.bytes.clear();
        self.spans.clear();
        self.spans.push(Span::default());
    }

    fn add(&mut self, write: impl FnOnce(&mut Vec<u8>)) -> u32 {
        let start = self.bytes.len();
        write(&mut self.bytes);
        self.spans.push(Span::trimmed(&self.bytes, start, self.bytes.len()));
        self.spans.len() as u32 - 1
    }

    /// Codes string views, in which Polars holds text. Equal views are equal texts, so most repeated cells are
    /// known without a look at their bytes.
    pub fn encode_views(&mut self, array: &StringViewArray, codes: &mut Vec<u32>) {
        self.reset();
        // The view of an empty text is zero.
        let mut recent = [(0u128, 0u32); SLOTS];
        let mut code_above = 0;
        codes.extend(array.views().iter().enumerate().map(|(row, &view)| {
            let mixed = (view as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ (view >> 64) as u64;
            let (known_view, code) = &mut recent[slot_of(mixed)];
            if *known_view != view && array.is_valid(row) {
                let text = array.value(row).as_bytes();
                if !same_bytes(text, self.spans[code_above as usize].of(&self.bytes)) {
                    code_above = self.add(|bytes| bytes.extend_from_slice(text));
                }
                (*known_view, *code) = (view, code_above);
            }
            code_above = *code;
            code_above
        }));
        super::set_nulls(array, codes, 0);
    }

    /// Codes numbers, given as their 64 bits. `write` appends the text of one.
    pub fn encode_numbers(&mut self, bits: &[u64], codes: &mut Vec<u32>, write: impl Fn(u64, &mut Vec<u8>)) {
        self.reset();
        let mut recent = [(0u64, 0u32); SLOTS];
        codes.extend(bits.iter().map(|&number| {
            let (known_number, code) = &mut recent[slot_of(number ^ number >> 32)];
            if *known_number != number || *code == 0 {
                (*known_number, *code) = (number, self.add(|bytes| write(number, bytes)));
            }
            *code
        }));
    }
}
