//! A column of ranks stored one binary digit at a time, so that a few bitwise operations compare 512
//! cases with a value. It takes log2(distinct values) bits a case.

use crate::cases::{BLOCK_WORDS, Block, Cases, keep_blocks_whole, mask};
use crate::feature::MISSING;
use crate::{Feature, Operator};

#[derive(Clone, Debug)]
pub(crate) struct Planes {
    digits: usize,
    /// For each block of cases: those that have a value, then each digit from the highest.
    blocks: Vec<Block>,
}

impl Planes {
    pub fn new(feature: &Feature) -> Self {
        // One past the highest rank must fit too: it stands for a value above them all.
        let digits = (usize::BITS - feature.values.len().leading_zeros()) as usize;
        let mut blocks = vec![Block::default(); Cases::none(feature.ranks.len()).0.len() * (digits + 1)];
        for (word, ranks) in feature.ranks.chunks(64).enumerate() {
            let mut lanes = [MISSING; 64];
            lanes[..ranks.len()].copy_from_slice(ranks);
            let planes = &mut blocks[word / BLOCK_WORDS * (digits + 1)..];
            planes[0].0[word % BLOCK_WORDS] = mask(&lanes, |rank| rank != MISSING);
            for digit in 0..digits {
                planes[digits - digit].0[word % BLOCK_WORDS] = mask(&lanes, |rank| rank >> digit & 1 == 1);
            }
        }
        Self { digits, blocks }
    }

    /// The cases of one block that are below, at and above a rank.
    #[inline(always)]
    fn compare(&self, block: usize, rank: u32) -> [Block; 3] {
        let planes = &self.blocks[block * (self.digits + 1)..][..self.digits + 1];
        let (mut below, mut equal) = (Block::default(), planes[0]);
        for place in 0..self.digits {
            let (plane, digit) = (planes[place + 1], Block::filled(rank >> (self.digits - 1 - place) & 1 == 1));
            below = below | (equal & digit & !plane);
            equal = equal & !(digit ^ plane);
            keep_blocks_whole();
        }
        [below, equal, planes[0] & !below & !equal]
    }
}

vectorised! {
    /// The cases of `among` that satisfy each of a feature's two unit critiques.
    pub(crate) fn both_sides(planes: &Planes, rank: u32, is_nominal: bool, among: &Cases, sides: &mut [Cases; 2]) {
        let [first, second] = sides;
        if rank == MISSING {
            first.clear();
            second.clear();
            return;
        }
        for index in 0..among.0.len() {
            let [below, equal, above] = planes.compare(index, rank);
            first.0[index] = among.0[index] & if is_nominal { equal } else { below };
            second.0[index] = among.0[index] & if is_nominal { below | above } else { above };
        }
    }
}

vectorised! {
    /// The cases whose value stands in a relation to `value`, which no case need have.
    pub(crate) fn matching(planes: &Planes, values: &[f64], operator: Operator, value: f64, out: &mut Cases) {
        let rank = values.partition_point(|&known| known < value);
        let at_rank = values.get(rank).copied().unwrap_or(f64::NAN);
        let [keep_below, keep_equal, keep_above] =
            [f64::NEG_INFINITY, at_rank, f64::INFINITY].map(|side| Block::filled(operator.holds(side, value)));
        for (index, block) in out.0.iter_mut().enumerate() {
            let [below, equal, above] = planes.compare(index, rank as u32);
            *block = (below & keep_below) | (equal & keep_equal) | (above & keep_above);
        }
    }
}
