//! Makes the frame from the summaries of each shard.

use critlab_tables::Result;
use polars_core::prelude::*;
use polars_core::utils::accumulate_dataframes_vertical_unchecked;
use rayon::prelude::*;

use super::frame::new_column;
use super::order::{Ordered, order};
use super::{SessionTable, column};
use crate::sessions::{Part, Summary};
use crate::text_list::TextList;
use crate::{LogOptions, SessionSummaries};

/// Where a part's sessions and users come among all.
#[derive(Clone, Copy, Default)]
struct Offsets {
    part: u32,
    session: u32,
    user: u32,
}

/// Takes the summaries and the first filled values out of a part. `slots` are the attributes that any part has.
fn frame_of(part: &mut Part, ordered: &Ordered, offsets: Offsets, slots: &[usize]) -> DataFrame {
    let unordered = std::mem::take(&mut part.summaries);
    let summaries: Vec<Summary> = ordered.sessions.iter().map(|&entry| unordered[entry as usize]).collect();
    let codes = |name: &str, values: Vec<u32>| new_column::<UInt32Type>(name, values);
    let each = || summaries.iter();
    let mut columns = vec![
        codes(column::PART, vec![offsets.part; summaries.len()]),
        codes(column::ENTRY, ordered.sessions.clone()),
        codes(column::STEPS, (0..summaries.len() as u32).collect()),
        codes(column::NUMBER, (offsets.session..).take(summaries.len()).collect()),
        codes(column::USER, ordered.user_numbers.iter().map(|user| offsets.user + user).collect()),
        codes(column::SOUNDNESS, each().map(|session| session.soundness as u32).collect()),
        codes(column::LENGTH, each().map(|session| session.length.into()).collect()),
        codes(column::CLOSING, each().map(|session| session.closing as u32).collect()),
        codes(column::LAST_ITEM, each().map(|session| session.last_item).collect()),
        codes(column::GAPS, each().map(|session| session.timing.gaps.into()).collect()),
        codes(column::PAUSES, each().map(|session| session.timing.pauses.into()).collect()),
        new_column::<Float32Type>(column::PAUSE_SECONDS, each().map(|session| session.timing.pause_seconds).collect()),
        new_column::<Int64Type>(column::START, each().map(|session| session.timing.start).collect()),
        new_column::<Int64Type>(column::DURATION, each().map(|session| session.timing.duration).collect()),
    ];
    for &slot in slots {
        let firsts = std::mem::take(&mut part.firsts[slot]);
        let first = |&entry: &u32| firsts.get(entry as usize).copied().unwrap_or(0);
        columns.push(codes(&column::attribute(slot), ordered.sessions.iter().map(first).collect()));
    }
    part.users = Default::default();
    part.put_steps_in_order(&ordered.sessions);
    DataFrame::new(summaries.len(), columns).expect("each column has a name of its own, and a value for each session")
}

impl SessionTable {
    pub(super) fn assemble(summaries: SessionSummaries, options: &LogOptions) -> Result<Self> {
        let SessionSummaries { mut ingest, layout, mut parts, is_sharded, attributes, labels, items } = summaries;
        let order_part = |part: &Part| {
            let user_of: Vec<u32> = part.summaries.iter().map(|session| session.user).collect();
            let start =
                |entry: u32| if ingest.dates_unsettled { 0 } else { part.summaries[entry as usize].timing.start };
            order(&part.users.0, &user_of, start, |entry| part.ids.get(entry))
        };
        let orders: Vec<Ordered> = parts.par_iter().map(order_part).collect();

        let (mut users, mut offsets, mut next) = (TextList::default(), Vec::new(), Offsets::default());
        for (part, ordered) in parts.iter().zip(&orders) {
            offsets.push(next);
            users.append(&ordered.users);
            next = Offsets {
                part: next.part + 1,
                session: next.session + part.ids.len() as u32,
                user: users.len() as u32,
            };
            ingest.rows.merge(&part.counts);
            ingest.has_longer_sessions |= part.has_longer_sessions;
        }
        let slots: Vec<usize> =
            (0..attributes.len()).filter(|&slot| parts.iter().any(|part| !part.firsts[slot].is_empty())).collect();
        let each = parts.par_iter_mut().zip(orders).zip(offsets);
        let frames: Vec<DataFrame> =
            each.map(|((part, ordered), offsets)| frame_of(part, &ordered, offsets, &slots)).collect();

        let mut table = Self {
            frame: accumulate_dataframes_vertical_unchecked(frames),
            has_cycles: ingest.has_longer_sessions || !layout.may_be_session_table,
            has_accepts: false,
            options: options.clone(),
            labels: labels.0,
            items: items.0,
            ingest,
            layout,
            parts,
            attributes,
            users,
        };
        if !is_sharded {
            table.rename_users(|_| None)?;
        }
        Ok(table)
    }
}
