//! Makes sessions of a shard's rows. For each: [`order`] its rows, make [`cycles`] of them, take its [`timing`], and
//! [`summarise`] it. What goes wrong on the way is a [`Fault`].

mod cycles;
mod fault;
mod order;
mod repeats;
mod session;
mod summaries;
mod summarise;
mod timing;

use std::collections::BTreeSet;

use critlab_tables::{Result, Tables, Texts, Watch};

pub(crate) use fault::{Fault, FaultKind, too_long};
pub use summaries::SessionSummaries;
pub(crate) use summaries::{AttributeTexts, HeldCycle, Part, RowCounts, Soundness, Summary};
pub use timing::PAUSE_SECONDS;
pub(crate) use timing::Timing;

use crate::critiques::Critiques;
use crate::rows::{Fingerprints, Origins, PackedShard, ShardRows, Wanted, each_shard, fingerprints};
use crate::survey::Decisions;
use summarise::Summariser;

/// All that is known of a log once its rows are read.
pub(crate) struct Context<'a> {
    pub tables: &'a Tables,
    pub wanted: &'a Wanted<'a>,
    /// Now with the JSON keys that first appeared far down.
    pub layout: &'a crate::layout::Layout,
    pub decisions: Decisions,
    pub critiques: &'a Critiques<'a>,
    pub offered: &'a Texts,
    pub unreadable: &'a Texts,
    pub texts: &'a [Texts],
    pub origins: &'a Origins,
}

/// A shard's sessions. Its rows are kept only if some look repeated, and their other columns are yet to be compared.
struct FirstLook {
    part: Part,
    lookalikes: Vec<crate::rows::Position>,
    rows: Option<PackedShard>,
}

pub(crate) fn summarise_shards(shards: Vec<PackedShard>, context: &Context, watch: &Watch) -> Result<Vec<Part>> {
    let summarise = |rows: &mut ShardRows, packed: &PackedShard, fingerprints: &Fingerprints| {
        watch.advance(1)?;
        rows.unpack(packed);
        Summariser::new(context, rows, fingerprints).run()
    };
    watch.begin("Checking sessions", shards.len() as u64);
    let first_looks = each_shard(shards, |rows, packed| {
        let (part, lookalikes) = summarise(rows, &packed, &Fingerprints::new())?;
        Ok(FirstLook { part, rows: Some(packed).filter(|_| !lookalikes.is_empty()), lookalikes })
    })?;
    let lookalikes: BTreeSet<_> = first_looks.iter().flat_map(|look| &look.lookalikes).copied().collect();
    let fingerprints =
        if lookalikes.is_empty() { Fingerprints::new() } else { fingerprints(context.tables, &lookalikes, watch)? };
    each_shard(first_looks, |rows, look| match look.rows {
        Some(packed) => Ok(summarise(rows, &packed, &fingerprints)?.0),
        None => Ok(look.part),
    })
}
