//! The measures that groups are compared on. Each says what one session's value is; means, intervals, comparisons,
//! verdicts, sentences, tables and charts follow from that.

mod completion;
mod frequency;
mod length;
mod metric;
pub(super) mod time;

use critlab_logs::Session;
use critlab_tables::Result;

use super::{Context, Measure};
use crate::AnalysisOptions;
use crate::stats::Scale;

/// Gives the measures of one file that apply to this trial.
type Define = for<'a> fn(Context<'a>, &AnalysisOptions) -> Result<Vec<Definition<'a>>>;

/// In the order in which results list them.
const MEASURES: &[Define] = &[length::define, frequency::define, completion::define, time::define, metric::define];

/// `None` leaves the session out.
type SessionValue<'a> = dyn Fn(&Session) -> Option<f64> + Send + Sync + 'a;

pub(crate) struct Definition<'a> {
    pub measure: Measure,
    pub scale: Scale,
    pub value: Box<SessionValue<'a>>,
}

impl<'a> Definition<'a> {
    pub fn new(measure: Measure, scale: Scale, value: impl Fn(&Session) -> Option<f64> + Send + Sync + 'a) -> Self {
        Self { measure, scale, value: Box::new(value) }
    }
}

pub(crate) fn definitions<'a>(context: Context<'a>, options: &AnalysisOptions) -> Result<Vec<Definition<'a>>> {
    let mut definitions = Vec::new();
    for define in MEASURES {
        definitions.extend(define(context, options)?);
    }
    Ok(definitions)
}
