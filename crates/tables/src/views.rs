//! Arrow's string views, as Polars holds text, turned into dictionary codes. Equal views are equal texts, so
//! most repeated cells are known without a look at their bytes.

use arrow_array::{Array, StringViewArray};

use crate::batch::Span;
use crate::same_bytes;

const SLOTS: usize = 1 << 9;

/// Fills an empty dictionary, in which a text may stand more than once, and gives each row's entry.
pub(crate) fn encode(array: &StringViewArray, bytes: &mut Vec<u8>, spans: &mut Vec<Span>, codes: &mut Vec<u32>) {
    // The view of an empty text is zero.
    let (mut recent, mut above) = ([(0u128, 0u32); SLOTS], 0);
    spans.push(Span::default());
    codes.extend(array.views().iter().enumerate().map(|(row, &view)| {
        let mixed = (view as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ (view >> 64) as u64;
        let slot = &mut recent[(mixed.wrapping_mul(0xbf58_476d_1ce4_e5b9) >> (64 - SLOTS.ilog2())) as usize];
        if slot.0 != view && array.is_valid(row) {
            let (text, start) = (array.value(row).as_bytes(), bytes.len());
            if !same_bytes(text, spans[above as usize].of(bytes)) {
                bytes.extend_from_slice(text);
                above = spans.len() as u32;
                spans.push(Span::trimmed(bytes, start, bytes.len()));
            }
            *slot = (view, above);
        }
        above = slot.1;
        above
    }));
    array.nulls().inspect(|nulls| (!nulls.inner()).set_indices().for_each(|row| codes[row] = 0));
}
