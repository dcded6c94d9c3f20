//! Cells of up to 32 bytes as plain numbers, which compare and hash with no branch on their length.

use crate::span::Span;

const SIZE: usize = 32;
const SLOTS: usize = 1 << 10;

/// The cell's bytes, padded with a byte that UTF-8 never has.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ShortCell([u64; 4]);

impl ShortCell {
    /// `None` if the cell is longer, or too near the end of `bytes` to be loaded whole.
    #[inline(always)]
    pub fn of(bytes: &[u8], span: Span) -> Option<Self> {
        static PADDING: [[u8; SIZE]; 2] = [[0; SIZE], [0xff; SIZE]];
        let padding = &PADDING.as_flattened()[SIZE.checked_sub((span.end - span.start) as usize)?..][..SIZE];
        let (text, _) = bytes.get(span.start as usize..)?.get(..SIZE)?.as_chunks();
        let (padding, _) = padding.as_chunks();
        Some(Self(std::array::from_fn(|word| u64::from_le_bytes(text[word]) | u64::from_le_bytes(padding[word]))))
    }

    #[inline(always)]
    pub fn differs(self, other: Self) -> bool {
        (0..4).fold(0, |bits, word| bits | (self.0[word] ^ other.0[word])) != 0
    }

    #[inline(always)]
    fn slot(self) -> usize {
        let [a, b, c, d] = self.0;
        let mixed = (a ^ c.rotate_left(23)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
            ^ (b ^ d.rotate_left(41)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        (mixed >> (64 - SLOTS.ilog2())) as usize
    }
}

/// The values of the cells met lately.
#[derive(Clone, Debug, Default)]
pub(crate) struct RecentCells<T>(Vec<Entry<T>>);

#[derive(Clone, Debug)]
struct Entry<T> {
    cell: ShortCell,
    value: T,
}

impl<T: Copy + Default> RecentCells<T> {
    #[inline(always)]
    pub fn map(&mut self, bytes: &[u8], spans: &[Span], out: &mut Vec<T>, mut convert: impl FnMut(&[u8]) -> T) {
        // No cell is this, since none has text after its padding.
        self.0.resize(SLOTS, Entry { cell: ShortCell([u64::MAX, 0, 0, 0]), value: T::default() });
        let slots = &mut self.0[..SLOTS];
        out.resize(spans.len(), T::default());
        for (value, &span) in out.iter_mut().zip(spans) {
            *value = match ShortCell::of(bytes, span).map(|short| (short, &mut slots[short.slot()])) {
                Some((short, slot)) if !short.differs(slot.cell) => slot.value,
                missed => remember(missed, span.of(bytes), &mut convert),
            };
        }
    }
}

#[cold]
#[inline(never)]
fn remember<T: Copy>(
    missed: Option<(ShortCell, &mut Entry<T>)>,
    cell: &[u8],
    convert: &mut impl FnMut(&[u8]) -> T,
) -> T {
    let value = convert(cell);
    if let Some((short, slot)) = missed {
        *slot = Entry { cell: short, value };
    }
    value
}
