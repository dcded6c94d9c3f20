//! Sets of cases as bits, in blocks the width of the widest vector register.

use std::array::from_fn;
use std::ops::{BitAnd, BitOr, BitXor, Not};

use crate::Case;

pub(crate) const BLOCK_WORDS: usize = 8;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(align(64))]
pub(crate) struct Block(pub [u64; BLOCK_WORDS]);

impl Block {
    #[inline(always)]
    pub fn filled(on: bool) -> Self {
        Self([u64::from(on).wrapping_neg(); BLOCK_WORDS])
    }
}

macro_rules! lanewise {
    ($($trait:ident $method:ident),*) => {$(
        impl $trait for Block {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(from_fn(|lane| self.0[lane].$method(other.0[lane])))
            }
        }
    )*};
}
lanewise!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl Not for Block {
    type Output = Self;
    #[inline(always)]
    fn not(self) -> Self {
        Self(self.0.map(|word| !word))
    }
}

/// Left alone, the compiler vectorises a loop across blocks, with gathers that are ten times slower than
/// taking each block as one vector.
#[inline(always)]
pub(crate) fn keep_blocks_whole() {
    std::hint::black_box(());
}

/// The number of bits set in a run of blocks.
#[inline(always)]
pub(crate) fn ones(blocks: impl Iterator<Item = Block>) -> u32 {
    let mut lanes = [0u64; BLOCK_WORDS];
    for block in blocks {
        lanes = from_fn(|lane| lanes[lane] + u64::from(block.0[lane].count_ones()));
        keep_blocks_whole();
    }
    lanes.iter().sum::<u64>() as u32
}

/// The positions of a word's set bits, lowest first.
#[inline(always)]
pub(crate) fn bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        if word == 0 {
            return None;
        }
        let bit = word.trailing_zeros() as usize;
        word &= word - 1;
        Some(bit)
    })
}

/// One bit for each of 64 lanes that passes a test.
#[inline(always)]
pub(crate) fn mask<T: Copy>(lanes: &[T; 64], test: impl Fn(T) -> bool) -> u64 {
    let mut flags = [0u8; 64];
    for (flag, &lane) in flags.iter_mut().zip(lanes) {
        *flag = u8::from(test(lane)).wrapping_neg();
    }
    let gather = |sixteen: &[u8; 16]| u64::from(wide::u8x16::from_array(*sixteen).to_bitmask());
    flags.as_chunks().0.iter().rev().fold(0, |all, sixteen| all << 16 | gather(sixteen))
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Cases(pub Vec<Block>);

impl Cases {
    pub fn none(of: usize) -> Self {
        Self(vec![Block::default(); of.div_ceil(64 * BLOCK_WORDS)])
    }

    pub fn all(of: usize) -> Self {
        let mut all = Self::none(of);
        for case in 0..of {
            all.insert(case);
        }
        all
    }

    pub fn words(&self) -> usize {
        self.0.len() * BLOCK_WORDS
    }

    #[inline(always)]
    pub fn word(&self, index: usize) -> u64 {
        self.0[index / BLOCK_WORDS].0[index % BLOCK_WORDS]
    }

    fn word_of(&mut self, case: Case) -> &mut u64 {
        &mut self.0[case / 64 / BLOCK_WORDS].0[case / 64 % BLOCK_WORDS]
    }

    pub fn contains(&self, case: Case) -> bool {
        self.word(case / 64) >> (case % 64) & 1 == 1
    }

    pub fn insert(&mut self, case: Case) {
        *self.word_of(case) |= 1 << (case % 64);
    }

    pub fn remove(&mut self, case: Case) {
        *self.word_of(case) &= !(1 << (case % 64));
    }

    pub fn clear(&mut self) {
        self.0.fill(Block::default());
    }

    pub fn copy_from(&mut self, other: &Self) {
        self.0.copy_from_slice(&other.0);
    }

    pub fn iter(&self) -> impl Iterator<Item = Case> {
        let words = self.0.iter().flat_map(|block| block.0).enumerate();
        words.flat_map(|(index, word)| bits(word).map(move |bit| index * 64 + bit))
    }
}

vectorised! {
    pub(crate) fn count(set: &Cases) -> u32 {
        ones(set.0.iter().copied())
    }
}

vectorised! {
    pub(crate) fn count_shared(a: &Cases, b: &Cases) -> u32 {
        ones(a.0.iter().zip(&b.0).map(|(&a, &b)| a & b))
    }
}

vectorised! {
    /// The number of cases of `set` that are in all the others.
    pub(crate) fn count_common(set: &Cases, others: &[&Cases]) -> u32 {
        let common = |(index, &block): (usize, &Block)| others.iter().fold(block, |block, other| block & other.0[index]);
        ones(set.0.iter().enumerate().map(common))
    }
}

vectorised! {
    pub(crate) fn intersect(set: &mut Cases, other: &Cases) {
        for (block, &other) in set.0.iter_mut().zip(&other.0) {
            *block = *block & other;
            keep_blocks_whole();
        }
    }
}

vectorised! {
    pub(crate) fn unite(set: &mut Cases, other: &Cases) {
        for (block, &other) in set.0.iter_mut().zip(&other.0) {
            *block = *block | other;
            keep_blocks_whole();
        }
    }
}
