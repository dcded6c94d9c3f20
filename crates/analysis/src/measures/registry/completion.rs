//! Whether a session ended with an accepted item. Undefined in a log that has no `accept`.

use critlab_logs::Session;
use critlab_tables::Result;

use super::Definition;
use crate::AnalysisOptions;
use crate::measures::{Context, Measure};
use crate::stats::Scale;

pub(super) fn define<'a>(context: Context<'a>, _: &AnalysisOptions) -> Result<Vec<Definition<'a>>> {
    let is_complete = move |session: &Session| context.has_accepts.then_some(f64::from(session.is_accepted()));
    Ok(vec![Definition::new(Measure::completion(), Scale::Share, is_complete)])
}
