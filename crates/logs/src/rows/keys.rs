//! Numbers the sessions of a block or a shard as they come.

use std::hash::BuildHasher;

use critlab_tables::same_bytes;
use foldhash::fast::RandomState;
use hashbrown::HashTable;

/// A session is a user and an id, so ids may restart for each user.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Key<'a> {
    pub user: &'a [u8],
    pub id: &'a [u8],
}

#[derive(Clone, Copy)]
struct Entry {
    start: usize,
    id_length: u32,
    user_length: u32,
}

#[derive(Default)]
pub(super) struct KeyTable {
    text: Vec<u8>,
    entries: Vec<Entry>,
    index: HashTable<u32>,
    hasher: RandomState,
}

#[inline(always)]
fn key_in(text: &[u8], entry: Entry) -> Key<'_> {
    let both = &text[entry.start..][..(entry.id_length + entry.user_length) as usize];
    let (id, user) = both.split_at(entry.id_length as usize);
    Key { user, id }
}

#[inline(always)]
fn hash(hasher: &RandomState, key: Key) -> u64 {
    hasher.hash_one((key.id, key.user))
}

impl KeyTable {
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    #[inline(always)]
    pub fn get(&self, number: u32) -> Key<'_> {
        key_in(&self.text, self.entries[number as usize])
    }

    #[inline(always)]
    pub fn number_of(&mut self, key: Key) -> u32 {
        let key_hash = hash(&self.hasher, key);
        let is_it = |&number: &u32| {
            let known = self.get(number);
            same_bytes(known.id, key.id) && same_bytes(known.user, key.user)
        };
        match self.index.find(key_hash, is_it) {
            Some(&number) => number,
            None => self.add(key, key_hash),
        }
    }

    #[inline]
    fn add(&mut self, key: Key, key_hash: u64) -> u32 {
        let Self { text, entries, index, hasher } = self;
        let number = entries.len() as u32;
        entries.push(Entry { start: text.len(), id_length: key.id.len() as u32, user_length: key.user.len() as u32 });
        text.extend_from_slice(key.id);
        text.extend_from_slice(key.user);
        index.insert_unique(key_hash, number, |&known| hash(hasher, key_in(text, entries[known as usize])));
        number
    }

    pub fn clear(&mut self) {
        self.text.clear();
        self.entries.clear();
        self.index.clear();
    }
}
