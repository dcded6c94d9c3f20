//! Rows that were logged twice.

use std::collections::HashMap;
use std::hash::{BuildHasher, Hasher};

use critlab_tables::time::is_time;
use foldhash::quality::FixedState;

use super::session::{Row, SessionInHand};
use crate::Action;

impl SessionInHand<'_> {
    /// A hash of all that is known of a row's cells. Until the fingerprints are taken, that is only what was read.
    fn identity(&self, row: &Row) -> u64 {
        let mut hasher = FixedState::default().build_hasher();
        for cell in self.columns.cells(row.at) {
            hasher.write_i64(cell);
        }
        hasher.write_u64(self.fingerprints.get(&self.columns.position(row.at)).copied().unwrap_or(0));
        hasher.finish()
    }

    fn note_lookalikes(&mut self, rows: [Row; 2]) {
        self.lookalikes.extend(rows.map(|row| self.columns.position(row.at)));
    }

    /// Drops each row that is the same as an earlier one, among neighbours that `share_a_place`.
    pub fn drop_repeats(&mut self, share_a_place: impl Fn(&Row, &Row) -> bool) {
        if !self.rows.windows(2).any(|pair| share_a_place(&pair[0], &pair[1])) {
            return;
        }
        let rows = std::mem::take(&mut self.rows);
        let mut seen = HashMap::new();
        for row in rows {
            let first = *seen.entry(self.identity(&row)).or_insert(row);
            if first.at == row.at || row.action() == Action::Ignore {
                self.rows.push(row);
            } else {
                self.counts.repeated += 1;
                self.note_lookalikes([first, row]);
            }
        }
    }

    /// With no cycle number to tell, a row that is the same as the one before is kept, and counted.
    pub fn count_twins(&mut self) {
        for position in 1..self.rows.len() {
            let (before, row) = (self.rows[position - 1], self.rows[position]);
            let are_alike = row.time == before.time && row.meaning == before.meaning && is_time(row.time);
            if are_alike && row.action() != Action::Ignore && self.identity(&row) == self.identity(&before) {
                self.counts.twins += 1;
                self.note_lookalikes([before, row]);
            }
        }
    }
}
