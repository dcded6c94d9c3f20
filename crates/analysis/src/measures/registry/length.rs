//! The cycles in a session, the last included, over the population.

use critlab_tables::Result;

use super::Definition;
use crate::AnalysisOptions;
use crate::measures::{Context, Measure};
use crate::stats::Scale;

pub(super) fn define<'a>(context: Context<'a>, _: &AnalysisOptions) -> Result<Vec<Definition<'a>>> {
    Ok(vec![Definition::new(Measure::length(), Scale::Positive, move |session| context.length(session))])
}
