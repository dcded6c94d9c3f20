//! Reads a log once, and keeps each row as a few bytes in the shard of its user.
//!
//! A [`reader`] turns a batch's cells into numbers and adds them to a [`block`]. A full block is sorted by shard and
//! [`packed`]. A [`shard`] is small enough to be unpacked in a core's cache, where its sessions are whole at last.

mod block;
mod cells;
mod columns;
mod fingerprints;
mod keys;
mod origins;
mod packed;
mod packing;
mod reader;
mod shard;
mod users;
mod wanted;

use std::collections::BTreeMap;
use std::sync::Mutex;

use critlab_tables::{Place, Problem, Result, Tables, Texts, Watch, quoted_list};

pub(crate) use block::{SHARDS, shard_of};
pub(crate) use columns::{CycleNumber, Field, Position, RowColumns, TimeField};
pub(crate) use fingerprints::{Fingerprints, fingerprints};
pub(crate) use keys::Key;
pub(crate) use origins::Origins;
pub(crate) use packed::PackedShard;
pub(crate) use shard::{ShardRows, each_shard};
pub(crate) use users::UserEvidence;
pub(crate) use wanted::{Detail, Wanted};

use crate::{LogEvidence, hints};
use block::KeyEvidence;
use reader::BatchReader;

/// The texts that rows refer to by number.
#[derive(Default)]
pub(crate) struct Dictionaries<T> {
    pub critiques: T,
    pub offered: T,
    pub items: T,
    /// Cycle numbers and times that could not be read.
    pub unreadable: T,
    /// One for each of [`Wanted::texts`].
    pub texts: Vec<T>,
}

/// What the threads that read a log share.
struct Shared {
    dictionaries: Dictionaries<Mutex<Texts>>,
    long_sessions: block::LongSessions,
}

pub(crate) struct Rows {
    pub shards: Vec<PackedShard>,
    pub dictionaries: Dictionaries<Texts>,
    pub origins: Origins,
    pub survey: LogEvidence,
    keys: KeyEvidence,
}

impl Rows {
    pub fn read(tables: &Tables, wanted: &Wanted, watch: &Watch) -> Result<Self> {
        let texts = wanted.texts.iter().map(|_| Mutex::default()).collect();
        let shared =
            Shared { dictionaries: Dictionaries { texts, ..Default::default() }, long_sessions: Default::default() };
        let start = || BatchReader::new(wanted, &shared);
        let readers = tables.scan(&wanted.requests(), watch, start, BatchReader::read)?;

        let mut shards = vec![PackedShard::default(); SHARDS];
        let (mut origins, mut survey, mut keys) = (Origins::default(), LogEvidence::default(), KeyEvidence::default());
        let mut unknown_words = BTreeMap::<String, Place>::new();
        for reader in readers {
            keys.merge(reader.block.finish(&mut shards));
            origins.merge(reader.origins);
            survey.merge(reader.survey);
            for (word, place) in reader.unknown_words {
                unknown_words.entry(word).and_modify(|first| *first = place.min(*first)).or_insert(place);
            }
        }
        refuse_unknown_words(tables, &unknown_words)?;
        keys.refuse_rounded_ids()?;

        let take = |texts: Mutex<Texts>| texts.into_inner().unwrap();
        let Dictionaries { critiques, offered, items, unreadable, texts } = shared.dictionaries;
        let dictionaries = Dictionaries {
            critiques: take(critiques),
            offered: take(offered),
            items: take(items),
            unreadable: take(unreadable),
            texts: texts.into_iter().map(take).collect(),
        };
        Ok(Self { shards, dictionaries, origins, survey, keys })
    }
}

/// A misspelt ending would change every result, so this is never skipped.
fn refuse_unknown_words(tables: &Tables, words: &BTreeMap<String, Place>) -> Result<()> {
    let Some(&first) = words.values().min() else { return Ok(()) };
    let cause = match words.len() {
        1 => format!("the action {} is not one that critlab knows", quoted_list(words.keys())),
        _ => format!("the actions {} are not ones that critlab knows", quoted_list(words.keys())),
    };
    let remedy = format!(
        "Correct the log, or say what each word means with --action WORD=MEANING.\n  \
         A word can mean unit, compound, accept, abandon, other (feedback that is no critique), ignore (drop \
         its rows) or shown (its rows give the item for the next action). --action '*=other' covers all the rest.\n  {}",
        hints::TRY_INIT
    );
    Err(tables.locate(first, Problem::new(cause).remedy(remedy)).into())
}
