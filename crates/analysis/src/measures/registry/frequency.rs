//! The share of a session's feedback cycles that used the focus. Undefined for a session without feedback.

use critlab_logs::Session;
use critlab_tables::Result;

use super::Definition;
use crate::measures::{Context, Kind, Measure};
use crate::stats::Scale;
use crate::{AnalysisOptions, focus_words};

pub(super) fn define<'a>(context: Context<'a>, _: &AnalysisOptions) -> Result<Vec<Definition<'a>>> {
    let label = format!("use of {}", focus_words(&context.trial.intake.focus));
    let frequency =
        |session: &Session| (session.feedback() > 0).then(|| f64::from(session.used) / f64::from(session.feedback()));
    let measure = Measure::new(Measure::FREQUENCY, Kind::Frequency, label);
    Ok(vec![Definition::new(measure, Scale::Within(0.0, 1.0), frequency)])
}
