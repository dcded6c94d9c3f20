//! Finds the column that says who speaks in a dialogue, by its values.

use std::collections::HashMap;

use critlab_tables::{Batch, BatchPosition, ColumnRequest, Error, Result, Tables, Watch, same_name};

#[rustfmt::skip]
const USER_WORDS: [&str; 14] = [
    "user", "usr", "human", "customer", "seeker", "participant", "client", "apprentice", "visitor", "guest", "buyer",
    "shopper", "asker", "searcher",
];
#[rustfmt::skip]
const SYSTEM_WORDS: [&str; 19] = [
    "system", "sys", "agent", "assistant", "recommender", "wizard", "bot", "chatbot", "ai", "gpt", "model", "machine",
    "operator", "provider", "expert", "intermediary", "seller", "crs", "tool",
];
/// Under one of these names, the other side may be called anything.
const USUAL_NAMES: [&str; 4] = ["role", "speaker", "sender", "author"];

/// The start of a log is read until a batch has this many rows, or this many pieces have been read.
const ENOUGH_ROWS: usize = 500;
const ENOUGH_PIECES: u32 = 16;

fn is_among(words: &[&str], cell: &[u8]) -> bool {
    words.iter().any(|word| word.as_bytes().eq_ignore_ascii_case(cell))
}

pub(crate) fn is_user(cell: &[u8]) -> bool {
    is_among(&USER_WORDS, cell)
}

/// Where speakers go by their ids, the user's own marks the user's turns.
pub(crate) fn is_id_of(speaker: &[u8], user: &[u8]) -> bool {
    !user.is_empty() && speaker == user
}

pub(crate) fn is_system(cell: &[u8]) -> bool {
    is_among(&SYSTEM_WORDS, cell)
}

/// Whether a batch's column has both sides in one session, and little else. The session's column is the batch's last.
fn has_both_sides(batch: &Batch, column: usize, has_usual_name: bool) -> bool {
    let cell = |row| batch.columns[column].cell(row);
    let is_other_side = |cell: &[u8]| is_system(cell) || (has_usual_name && !cell.is_empty());
    let rows = || (0..batch.len.min(ENOUGH_ROWS)).filter(|&row| !cell(row).is_empty());
    let mut sides = HashMap::<&[u8], [bool; 2]>::new();
    let mut known = 0;
    for row in rows().filter(|&row| is_user(cell(row)) || is_other_side(cell(row))) {
        let session = batch.columns[batch.columns.len() - 1].cell(row);
        sides.entry(session).or_default()[usize::from(is_user(cell(row)))] = true;
        known += 1;
    }
    known * 5 >= rows().count() * 4 && sides.values().any(|&seen| seen == [true; 2])
}

struct Looked {
    position: BatchPosition,
    is_last: bool,
    column: Option<usize>,
}

/// The first of `candidates` that names the user and the system in the first rows of the log.
pub(crate) fn find_column(
    tables: &Tables,
    candidates: &[String],
    session: &str,
    watch: &Watch,
) -> Result<Option<String>> {
    let is_readable = |name: &&String| tables.each().iter().all(|table| table.find(name).is_ok());
    let candidates: Vec<&String> = candidates.iter().filter(is_readable).collect();
    if candidates.is_empty() {
        return Ok(None);
    }
    let names = candidates.iter().map(|name| name.as_str()).chain([session]);
    let requests: Vec<ColumnRequest> = names.map(ColumnRequest::text).collect();
    let has_usual_name = |column: usize| USUAL_NAMES.iter().any(|name| same_name(name, candidates[column]));
    let looked = std::sync::Mutex::new(Vec::new());
    // Whatever else stops this scan will stop the real one too, and is reported there.
    let _stopped = tables.scan(
        &requests,
        watch,
        || (),
        |(), batch| {
            let column = (0..candidates.len()).find(|&column| has_both_sides(batch, column, has_usual_name(column)));
            let is_last = batch.len >= ENOUGH_ROWS || batch.position().piece >= ENOUGH_PIECES;
            looked.lock().unwrap().push(Looked { position: batch.position(), is_last, column });
            if is_last { Err(Error::Cancelled) } else { Ok(()) }
        },
    );
    // Another thread may have read further, which must not change the answer.
    let mut looked = looked.into_inner().unwrap();
    looked.sort_by_key(|batch| batch.position);
    let count = looked.iter().position(|batch| batch.is_last).map_or(looked.len(), |last| last + 1);
    Ok(looked[..count].iter().find_map(|batch| batch.column).map(|column| candidates[column].clone()))
}
