//! Tells whether rows that agree in all that was read also agree in the other columns.

use std::collections::{BTreeSet, HashMap};
use std::hash::{BuildHasher, Hash, Hasher};

use critlab_tables::{ColumnRequest, Missing, Result, Tables, Watch, plain_id};
use foldhash::quality::FixedState;

use super::Position;
use super::origins::position_in;

/// A hash of every cell of some rows.
pub(crate) type Fingerprints = HashMap<Position, u64>;

/// Reads the log again for the rows at `positions`. Only a log with rows that look repeated needs this.
pub(crate) fn fingerprints(tables: &Tables, positions: &BTreeSet<Position>, watch: &Watch) -> Result<Fingerprints> {
    let is_readable = |name: &&str| tables.each().iter().all(|table| table.find(name).is_ok());
    let requests: Vec<ColumnRequest> =
        tables.columns().into_iter().filter(is_readable).map(ColumnRequest::text).collect();
    let found = tables.scan(&requests, watch, Vec::new, |found, batch| {
        let start = position_in(batch, 0);
        for &position in positions.range(start..position_in(batch, batch.len)) {
            let mut hasher = FixedState::default().build_hasher();
            for column in &batch.columns {
                let cell = column.cell(position.rows_after(start));
                plain_id(if Missing::is_in_text(cell) { &[] } else { cell }).hash(&mut hasher);
            }
            found.push((position, hasher.finish()));
        }
        Ok(())
    })?;
    Ok(found.into_iter().flatten().collect())
}
