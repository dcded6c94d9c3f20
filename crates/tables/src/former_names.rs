//! The former names of things, for callers that have not yet moved to the present ones.

use crate::number::Decimal;
use crate::{Batch, ColumnRequest, LoadedRows, Result, Tables, Watch};

pub type Want = ColumnRequest;
pub type Held = LoadedRows;

impl Tables {
    pub fn hold(
        &self,
        requests: &[Want],
        watch: &Watch,
        select: impl Fn(&Batch) -> Result<Option<Vec<usize>>> + Sync,
    ) -> Result<Held> {
        self.load(requests, watch, select)
    }

    pub fn hold_whole(&self, requests: &[Want], watch: &Watch, most_rows: usize) -> Result<Held> {
        self.load_all(requests, watch, most_rows)
    }

    pub fn implied_decimal(&self) -> Option<Decimal> {
        self.each().iter().all(|table| matches!(table.delimiter(), None | Some(b','))).then_some(Decimal::Point)
    }
}
