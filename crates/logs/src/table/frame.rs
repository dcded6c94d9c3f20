//! The columns of the session table, and plain ways to read and set them.

use std::sync::OnceLock;

use critlab_tables::{Problem, Result};
use polars_core::prelude::*;

/// The names of the columns. All but the last four hold `u32`.
pub(crate) mod column {
    /// Where the session's id and cycles are, and which of that part's lists of steps is its own.
    pub const PART: &str = "part";
    pub const ENTRY: &str = "entry";
    pub const STEPS: &str = "steps";
    /// Its place among all sessions read, and its user's among all users. Pseudonyms are made of these.
    pub const NUMBER: &str = "number";
    pub const USER: &str = "user";
    pub const SOUNDNESS: &str = "soundness";
    pub const FATE: &str = "fate";
    pub const GROUP: &str = "group";
    pub const LENGTH: &str = "length";
    pub const CLOSING: &str = "closing";
    pub const LAST_ITEM: &str = "last item";
    /// Only in a table that was read with a row for each session.
    pub const USED: &str = "used";
    pub const GAPS: &str = "gaps";
    pub const PAUSES: &str = "pauses";
    pub const PAUSE_SECONDS: &str = "pause seconds";
    pub const START: &str = "start";
    pub const DURATION: &str = "duration";

    /// The first filled value of an attribute, as its number among that attribute's texts.
    pub fn attribute(slot: usize) -> String {
        format!("attribute {slot}")
    }
}

pub(super) fn new_column<T: PolarsNumericType>(name: &str, values: Vec<T::Native>) -> Column
where
    ChunkedArray<T>: IntoColumn,
{
    ChunkedArray::<T>::from_vec(name.into(), values).into_column()
}

pub(crate) trait Columns {
    /// A copy of a column, with zero for null. One that the frame lacks is all zero.
    fn values<T: PolarsNumericType>(&self, name: &str) -> Vec<T::Native>;

    fn codes(&self, name: &str) -> Vec<u32> {
        self.values::<UInt32Type>(name)
    }

    fn times(&self, name: &str) -> Vec<i64> {
        self.values::<Int64Type>(name)
    }

    /// Adds a column, or replaces the one of its name.
    fn set(&mut self, column: Column);

    fn set_codes(&mut self, name: &str, codes: Vec<u32>) {
        self.set(new_column::<UInt32Type>(name, codes));
    }
}

impl Columns for DataFrame {
    fn values<T: PolarsNumericType>(&self, name: &str) -> Vec<T::Native> {
        let Ok(column) = self.column(name) else { return vec![T::Native::default(); self.height()] };
        let typed: &ChunkedArray<T> = column.as_materialized_series().unpack().expect("each column has one type");
        match typed.has_nulls() {
            true => typed.iter().map(Option::unwrap_or_default).collect(),
            false => typed.data_views().collect::<Vec<_>>().concat(),
        }
    }

    fn set(&mut self, column: Column) {
        self.with_column(column).expect("a new column has a value for each session");
    }
}

/// Runs an operation that Polars may spread over its own threads.
///
/// Those are missing in a process that Python's `multiprocessing` has forked. There it gets one fresh thread.
pub(super) fn with_polars<T: Send>(operation: impl FnOnce() -> PolarsResult<T> + Send) -> Result<T> {
    static FIRST_PROCESS: OnceLock<u32> = OnceLock::new();
    let result = if *FIRST_PROCESS.get_or_init(std::process::id) == std::process::id() {
        operation()
    } else {
        let alone = || {
            polars_async::executor::ALLOW_RAYON_THREADS.set(false);
            operation()
        };
        std::thread::scope(|scope| scope.spawn(alone).join()).unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    };
    result.map_err(|error| Problem::new(format!("the table of sessions cannot be made: {error}")).into())
}
