//! Sessions by user and id, in shards that threads can fill side by side. All of a user's sessions
//! are in one shard, and which one depends on nothing but the user's name.

use std::hash::BuildHasher;

use critlab_tables::{Texts, same_bytes};
use foldhash::fast::FixedState;
use hashbrown::HashTable;

use super::marks::{Marks, Tails};

pub(crate) const SHARDS: usize = 64;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Key<'a> {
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
        let of_user = if self.user.is_empty() { of_id.rotate_left(32) } else { hash(self.user) };
        ((of_user.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 58) as usize, (of_id ^ of_user) as u32)
    }
}

/// An attribute's text, as its number among the values, and the cycle that gave it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Cell {
    pub code: u32,
    pub cycle: u16,
}

/// The texts that belong to a shard's sessions.
#[derive(Clone, Debug, Default)]
pub(crate) struct Names {
    ids: Vec<u8>,
    /// For each session, where its id starts and ends, and its user's number.
    keys: Vec<[u32; 3]>,
    pub users: Texts,
    pub values: Texts,
    /// For each session, one for each attribute.
    pub cells: Vec<Cell>,
    width: usize,
}

impl Names {
    #[inline(always)]
    pub fn id_bytes(&self, row: usize) -> &[u8] {
        &self.ids[self.keys[row][0] as usize..self.keys[row][1] as usize]
    }

    pub fn id(&self, row: usize) -> &str {
        str::from_utf8(self.id_bytes(row)).unwrap_or_default()
    }

    #[inline(always)]
    pub fn user_number(&self, row: usize) -> u32 {
        self.keys[row][2]
    }

    #[inline(always)]
    pub fn user(&self, row: usize) -> &str {
        self.users.get(self.user_number(row))
    }

    #[inline(always)]
    pub fn code(&self, row: usize, attribute: usize) -> u32 {
        self.cells[row * self.width + attribute].code
    }

    pub fn value(&self, row: usize, attribute: usize) -> &str {
        self.values.get(self.code(row, attribute))
    }

    /// Keeps the filled value of the earliest cycle. Returns whether the session had a different one.
    #[inline(always)]
    pub fn offer(&mut self, row: usize, attribute: usize, text: &[u8], cycle: u16) -> bool {
        let cell = &mut self.cells[row * self.width + attribute];
        if text.is_empty() {
            return false;
        } else if cell.code == 0 {
            *cell = Cell { code: self.values.intern(text), cycle };
            return false;
        }
        let kept = self.values.bytes(cell.code);
        let differs = !same_bytes(kept, text);
        if differs && (cycle, text) < (cell.cycle, kept) {
            cell.code = self.values.intern(text);
        }
        cell.cycle = cell.cycle.min(cycle);
        differs
    }

    #[inline(always)]
    fn is(&self, row: usize, key: Key) -> bool {
        same_bytes(self.id_bytes(row), key.id) && same_bytes(self.users.bytes(self.user_number(row)), key.user)
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Shard {
    /// Each session's row and hash.
    index: HashTable<(u32, u32)>,
    pub names: Names,
    pub marks: Vec<Marks>,
    pub tails: Tails,
    /// The name of each session's group, as its number among the values.
    pub groups: Vec<u32>,
}

/// The table takes its tags from the top bits, and its positions from the bottom ones.
#[inline(always)]
fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl Shard {
    /// All the shards of a store whose sessions have this many attributes.
    pub fn all(attributes: usize) -> Vec<Self> {
        vec![Self { names: Names { width: attributes, ..Names::default() }, ..Self::default() }; SHARDS]
    }

    #[inline(always)]
    pub fn find(&self, key: Key, hash: u32) -> Option<usize> {
        let found = self.index.find(spread(hash), |&(row, own)| own == hash && self.names.is(row as usize, key));
        found.map(|&(row, _)| row as usize)
    }

    #[inline(always)]
    pub fn find_or_add(&mut self, key: Key, hash: u32) -> usize {
        self.find(key, hash).unwrap_or_else(|| {
            let row = self.add(key);
            self.index.insert_unique(spread(hash), (row as u32, hash), |&(_, hash)| spread(hash));
            row
        })
    }

    /// Adds a session that [`Self::find`] will not find.
    #[inline]
    pub fn add(&mut self, key: Key) -> usize {
        let names = &mut self.names;
        let start = names.ids.len() as u32;
        names.ids.extend_from_slice(key.id);
        names.keys.push([start, names.ids.len() as u32, names.users.intern(key.user)]);
        names.cells.resize(names.keys.len() * names.width, Cell::default());
        self.marks.push(Marks::default());
        self.marks.len() - 1
    }
}
