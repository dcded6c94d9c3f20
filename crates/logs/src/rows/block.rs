//! Gathers the rows that one thread reads, and sorts them by session into shards.

use std::collections::{BTreeSet, HashMap};
use std::hash::BuildHasher;
use std::sync::{Arc, Mutex};

use critlab_tables::{Missing, Problem, Result, Rounding, plain_id};
use foldhash::fast::FixedState;

use super::keys::KeyTable;
use super::packed::PacketHead;
use super::packing::{BlockPacking, WordColumns};
use super::{Key, PackedShard, RowColumns};
use crate::sessions::too_long;

pub(crate) const SHARDS: usize = 64;
/// Enough for most sessions that run side by side to have several rows in a block, and few enough to stay in cache.
const BLOCK_ROWS: usize = 1 << 16;
/// Repeated and ignored rows may take a session past the limit on cycles, but not this far.
const MOST_ROWS: usize = 10 * crate::MAX_CYCLES;

/// All of a user's sessions are in one shard, and which one depends on nothing but the user's name.
#[inline]
pub(crate) fn shard_of(key: Key) -> usize {
    let name = if key.user.is_empty() { key.id } else { key.user };
    (FixedState::default().hash_one(name).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - SHARDS.ilog2())) as usize
}

/// What the keys of a log say of its ids.
#[derive(Default)]
pub(super) struct KeyEvidence {
    pub has_named_rows: bool,
    pub has_unnamed_rows: bool,
    /// Users such as `NA`, who may be nobody.
    pub doubtful_users: BTreeSet<String>,
    users: Rounding,
    sessions: Rounding,
}

impl KeyEvidence {
    #[inline]
    fn note(&mut self, key: Key) {
        self.has_named_rows |= !key.user.is_empty();
        self.has_unnamed_rows |= key.user.is_empty();
        if !key.user.is_empty() && Missing::is_in_values(key.user) {
            self.doubtful_users.insert(String::from_utf8_lossy(key.user).into());
        }
        self.users.note(key.user);
        self.sessions.note(key.id);
    }

    pub fn merge(&mut self, other: Self) {
        self.has_named_rows |= other.has_named_rows;
        self.has_unnamed_rows |= other.has_unnamed_rows;
        self.doubtful_users.extend(other.doubtful_users);
        self.users.merge(other.users);
        self.sessions.merge(other.sessions);
    }

    pub fn refuse_rounded_ids(&self) -> Result<()> {
        for (kind, rounding) in [("user", &self.users), ("session", &self.sessions)] {
            if let Some(id) = rounding.example() {
                let cause = format!(
                    "{kind} ids such as `{id}` have been rounded, by a spreadsheet or as floats, so different ones may now be the same"
                );
                return Err(Problem::new(cause).remedy("Export the log again, with that column as text.").into());
            }
        }
        Ok(())
    }
}

/// Counts the rows of very long sessions as they come, so that an endless one is refused in time.
#[derive(Default)]
pub(super) struct LongSessions(Mutex<HashMap<[Vec<u8>; 2], usize>>);

impl LongSessions {
    const WATCHED_FROM: usize = 1 << 10;

    fn count(&self, key: Key, rows: usize) -> Result<()> {
        let mut counts = self.0.lock().unwrap();
        let total = counts.entry([key.user.into(), key.id.into()]).or_default();
        *total += rows;
        match *total > MOST_ROWS && !key.id.is_empty() {
            true => Err(too_long(&String::from_utf8_lossy(key.id)).into()),
            false => Ok(()),
        }
    }
}

/// Neighbouring rows of one session.
#[derive(Clone, Copy)]
struct Run {
    session: u32,
    rows: u32,
}

#[derive(Clone, Copy, Default)]
struct Placement {
    rows: u32,
    shard: u32,
    /// Where its next row goes among its shard's.
    next: u32,
}

pub(super) struct Block {
    /// Whoever adds a run adds its rows here.
    pub columns: RowColumns,
    /// Sessions that share an id meet in one shard, whoever their users are.
    shards_by_id: bool,
    keys: KeyTable,
    runs: Vec<Run>,
    placements: Vec<Placement>,
    heads: Vec<PacketHead>,
    sorted_rows: Vec<u32>,
    words: WordColumns,
    shards: Vec<PackedShard>,
    evidence: KeyEvidence,
}

impl Block {
    pub fn new(shards_by_id: bool) -> Self {
        Self {
            columns: RowColumns::default(),
            shards_by_id,
            keys: KeyTable::default(),
            runs: Vec::new(),
            placements: Vec::new(),
            heads: vec![PacketHead::default(); SHARDS],
            sorted_rows: Vec::new(),
            words: WordColumns::default(),
            shards: vec![PackedShard::default(); SHARDS],
            evidence: KeyEvidence::default(),
        }
    }

    #[inline(always)]
    pub fn add_run(&mut self, key: Key, rows: u32) {
        let session = self.keys.number_of(key);
        if session as usize == self.placements.len() {
            self.placements.push(Placement::default());
        }
        self.placements[session as usize].rows += rows;
        self.runs.push(Run { session, rows });
    }

    pub fn is_full(&self) -> bool {
        self.columns.len >= BLOCK_ROWS
    }

    pub fn refuse_endless_sessions(&self, long_sessions: &LongSessions) -> Result<()> {
        for (placement, session) in self.placements.iter().zip(0..) {
            if placement.rows as usize >= LongSessions::WATCHED_FROM {
                long_sessions.count(self.keys.get(session), placement.rows as usize)?;
            }
        }
        Ok(())
    }

    /// Gives each session its plain key, its shard, and its place there.
    #[inline(never)]
    fn place_sessions(&mut self) {
        for (placement, session) in self.placements.iter_mut().zip(0..) {
            let written = self.keys.get(session);
            let user = plain_id(if Missing::of(written.user) == Some(Missing::Mark) { &[] } else { written.user });
            let id = plain_id(if Missing::is_in_text(written.id) { &[] } else { written.id });
            let key = Key { user: &user, id: &id };
            self.evidence.note(key);
            let shard = shard_of(if self.shards_by_id { Key { user: &[], ..key } } else { key });
            placement.shard = shard as u32;
            placement.next = self.heads[shard].rows as u32;
            self.heads[shard].add(key, placement.rows as usize);
        }
    }

    /// Packs its rows into the shards, and starts afresh.
    pub fn flush(&mut self) {
        self.place_sessions();
        let mut starts = [0; SHARDS + 1];
        for shard in 0..SHARDS {
            starts[shard + 1] = starts[shard] + self.heads[shard].rows;
        }
        self.sorted_rows.resize(self.columns.len, 0);
        let mut rows = 0..;
        for run in self.runs.drain(..) {
            let placement = &mut self.placements[run.session as usize];
            let start = starts[placement.shard as usize] + placement.next as usize;
            for (place, row) in self.sorted_rows[start..][..run.rows as usize].iter_mut().zip(&mut rows) {
                *place = row;
            }
            placement.next += run.rows;
        }
        let packing = Arc::new(BlockPacking::choose(&mut self.columns));
        packing.fill(&self.columns, &mut self.words);
        for shard in (0..SHARDS).filter(|&shard| starts[shard] < starts[shard + 1]) {
            let rows = &self.sorted_rows[starts[shard]..starts[shard + 1]];
            self.shards[shard].add(&mut self.heads[shard], &self.words, rows, &packing);
        }
        self.columns.clear();
        self.keys.clear();
        self.placements.clear();
    }

    /// Adds all that it has gathered to the log's shards.
    pub fn finish(mut self, shards: &mut [PackedShard]) -> KeyEvidence {
        self.flush();
        for (shard, more) in shards.iter_mut().zip(self.shards) {
            shard.append(more);
        }
        self.evidence
    }
}
