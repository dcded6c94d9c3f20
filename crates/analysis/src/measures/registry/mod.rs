//! The measures that groups are compared on. Each says what one session's value is; means, intervals, comparisons,
//! verdicts, sentences, tables and charts follow from that.

mod completion;
mod frequency;
mod length;
mod metrics;
mod scales;
mod time;
mod within;

use super::{Clock, Context, Definition};
use crate::columns::Columns;

/// What a measure may be made from.
#[derive(Clone, Copy)]
pub(crate) struct Inputs<'a> {
    pub context: Context<'a>,
    pub columns: &'a Columns<'a>,
    pub clock: Clock,
    /// The limits on cycles that `--within` gave.
    pub within: &'a [u16],
}

/// Each gives the measures of one file that apply to this trial. Results list them in this order.
const MEASURES: &[fn(Inputs) -> Vec<Definition>] = &[
    length::define,
    frequency::define,
    completion::define,
    time::define,
    within::define,
    metrics::define,
    scales::define,
];

pub(crate) fn definitions(inputs: Inputs) -> Vec<Definition> {
    MEASURES.iter().flat_map(|define| define(inputs)).collect()
}
