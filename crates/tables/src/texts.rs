use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

/// Distinct texts, each with a number. Number 0 is the empty text.
#[derive(Clone, Debug)]
pub struct Texts {
    joined: String,
    /// Where each text starts, and then where the last one ends.
    bounds: Vec<usize>,
    index: HashTable<u32>,
    hasher: RandomState,
}

impl Default for Texts {
    fn default() -> Self {
        Self { joined: String::new(), bounds: vec![0, 0], index: HashTable::new(), hasher: RandomState::default() }
    }
}

impl Texts {
    #[inline]
    pub fn bytes(&self, number: u32) -> &[u8] {
        &self.joined.as_bytes()[self.bounds[number as usize]..self.bounds[number as usize + 1]]
    }

    #[inline]
    pub fn get(&self, number: u32) -> &str {
        &self.joined[self.bounds[number as usize]..self.bounds[number as usize + 1]]
    }

    #[inline]
    pub fn find(&self, text: &[u8]) -> Option<u32> {
        if text.is_empty() {
            return Some(0);
        }
        self.index.find(self.hasher.hash_one(text), |&known| same_bytes(self.bytes(known), text)).copied()
    }

    /// The number of a text, which must be UTF-8, as every cell is.
    #[inline]
    pub fn intern(&mut self, text: &[u8]) -> u32 {
        self.find(text).unwrap_or_else(|| self.add(text))
    }

    fn add(&mut self, text: &[u8]) -> u32 {
        let number = self.count() as u32;
        self.joined.push_str(&String::from_utf8_lossy(text));
        self.bounds.push(self.joined.len());
        let Self { joined, bounds, index, hasher } = self;
        let hash =
            |&known: &u32| hasher.hash_one(&joined.as_bytes()[bounds[known as usize]..bounds[known as usize + 1]]);
        index.insert_unique(hash(&number), number, hash);
        number
    }

    /// The number of texts, the empty one included.
    pub fn count(&self) -> usize {
        self.bounds.len() - 1
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.bounds.windows(2).map(|bounds| &self.joined[bounds[0]..bounds[1]])
    }
}

/// Equality that compares short cells in registers, where `==` would call the C library.
#[inline(always)]
pub fn same_bytes(a: &[u8], b: &[u8]) -> bool {
    #[inline(always)]
    fn ends<const N: usize>(a: &[u8], b: &[u8]) -> bool {
        (a.first_chunk::<N>() == b.first_chunk::<N>()) & (a.last_chunk::<N>() == b.last_chunk::<N>())
    }
    a.len() == b.len()
        && match a.len() {
            0 => true,
            1..4 => ends::<1>(a, b) & (a[a.len() / 2] == b[a.len() / 2]),
            4..8 => ends::<4>(a, b),
            8..=16 => ends::<8>(a, b),
            17..=32 => ends::<16>(a, b),
            _ => a == b,
        }
}
