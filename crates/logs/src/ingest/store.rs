//! Sessions by user and id, in shards that threads can fill side by side. All of a user's sessions
//! are in one shard, and which one depends on nothing but the user's name.

use std::hash::BuildHasher;

use critlab_tables::same_bytes;
use foldhash::fast::FixedState;

use super::index::Index;
use super::marks::{Marks, Tails};

pub const SHARDS: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Key<'a> {
    pub user: &'a [u8],
    pub id: &'a [u8],
}

impl<'a> Key<'a> {
    pub fn new(user: &'a str, id: &'a str) -> Self {
        Self { user: user.as_bytes(), id: id.as_bytes() }
    }

    /// Its shard, and its hash there.
    #[inline(always)]
    pub fn place(self) -> (usize, u32) {
        let hash = |text: &[u8]| FixedState::default().hash_one(text);
        let of_id = hash(self.id);
        let of_user = if self.user.is_empty() { of_id } else { hash(self.user) };
        // The halves differ, or a session with its user's name would hash to zero.
        ((of_user.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 58) as usize, of_id as u32 ^ (of_user >> 32) as u32)
    }
}

/// What names and describes a shard's sessions.
#[derive(Clone, Debug, Default)]
pub struct Names {
    text: Vec<u8>,
    /// For each session, where its id starts, where its user's name starts, and where that ends.
    keys: Vec<[u32; 3]>,
    /// For each session and attribute, the number of its text among the store's values.
    codes: Vec<u32>,
    width: usize,
}

impl Names {
    #[inline(always)]
    pub fn key(&self, row: usize) -> Key<'_> {
        let [id, user, end] = self.keys[row].map(|at| at as usize);
        Key { id: &self.text[id..user], user: &self.text[user..end] }
    }

    pub fn id(&self, row: usize) -> &str {
        str::from_utf8(self.key(row).id).unwrap_or_default()
    }

    pub fn user(&self, row: usize) -> &str {
        str::from_utf8(self.key(row).user).unwrap_or_default()
    }

    #[inline(always)]
    pub fn code(&self, row: usize, attribute: usize) -> u32 {
        self.codes[row * self.width + attribute]
    }

    #[inline(always)]
    fn is(&self, row: usize, key: Key) -> bool {
        let own = self.key(row);
        same_bytes(own.id, key.id) && same_bytes(own.user, key.user)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Shard {
    pub(super) index: Index,
    pub names: Names,
    /// For each of the codes, the cycle that gave it.
    given_at: Vec<u16>,
    pub marks: Vec<Marks>,
    pub tails: Tails,
    /// The name of each session's group, as its number among the values.
    pub groups: Vec<u32>,
}

impl Shard {
    /// For sessions with this many attributes.
    pub fn new(attributes: usize) -> Self {
        Self { names: Names { width: attributes, ..Names::default() }, ..Self::default() }
    }

    pub fn all(attributes: usize) -> Vec<Self> {
        vec![Self::new(attributes); SHARDS]
    }

    pub fn clear(&mut self) {
        let Self { index, names: Names { text, keys, codes, .. }, given_at, marks, tails, groups } = self;
        _ = (
            index.clear(),
            text.clear(),
            keys.clear(),
            codes.clear(),
            given_at.clear(),
            marks.clear(),
            tails.clear(),
            groups.clear(),
        );
    }

    pub fn find(&self, key: Key, hash: u32) -> Option<usize> {
        self.index.find(hash, |row| self.names.is(row, key)).ok()
    }

    #[inline(always)]
    pub fn find_or_add(&mut self, key: Key, hash: u32) -> usize {
        match self.index.find(hash, |row| self.names.is(row, key)) {
            Ok(row) => row,
            Err(slot) => {
                self.index.fill(slot, hash, self.marks.len());
                self.add(key)
            }
        }
    }

    /// Adds to a session what another shard has seen of it.
    #[inline(always)]
    pub fn absorb(&mut self, row: usize, other: &Self, others_row: usize, strategy: Option<usize>) {
        self.marks[row].merge(&other.marks[others_row], &mut self.tails, &other.tails);
        for attribute in 0..self.names.width {
            let cell = others_row * self.names.width + attribute;
            self.offer(row, attribute, other.names.codes[cell], other.given_at[cell], strategy);
        }
    }

    /// Adds a session that [`Self::find`] will not find.
    #[inline]
    pub fn add(&mut self, key: Key) -> usize {
        if matches!(self.marks.len(), 512 | 4096) {
            self.reserve_eightfold();
        }
        let names = &mut self.names;
        let start = names.text.len();
        names.text.extend_from_slice(key.id);
        names.text.extend_from_slice(key.user);
        names.keys.push([start, start + key.id.len(), names.text.len()].map(|at| at as u32));
        for _ in 0..names.width {
            names.codes.push(0);
            self.given_at.push(u16::MAX);
        }
        self.marks.push(Marks::default());
        self.marks.len() - 1
    }

    /// Room that is not yet used costs nothing, where each doubling would copy the shard into fresh pages.
    #[cold]
    fn reserve_eightfold(&mut self) {
        fn reserve<T>(items: &mut Vec<T>) {
            items.reserve_exact(7 * items.len());
        }
        let Self { names: Names { text, keys, codes, .. }, given_at, marks, .. } = self;
        _ = (reserve(text), reserve(keys), reserve(codes), reserve(given_at), reserve(marks));
    }

    /// Keeps an attribute's filled value of the earliest cycle. Two for one cycle, or two strategies, are odd.
    #[inline(always)]
    pub fn offer(&mut self, row: usize, attribute: usize, code: u32, cycle: u16, strategy: Option<usize>) {
        let cell = row * self.names.width + attribute;
        let (kept, given_at) = (&mut self.names.codes[cell], &mut self.given_at[cell]);
        if (code != 0) & (*kept != 0) & (code != *kept) && (cycle == *given_at || Some(attribute) == strategy) {
            self.marks[row].is_odd = true;
        }
        let is_first = (code != 0) & ((*kept == 0) | (cycle < *given_at));
        (*kept, *given_at) = std::hint::select_unpredictable(is_first, (code, cycle), (*kept, *given_at));
    }
}
