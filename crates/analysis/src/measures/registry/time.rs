//! The seconds that a session took, over the population's sessions that have a time on every row.

use critlab_logs::{Group, Session};
use critlab_tables::Result;

use super::Definition;
use crate::AnalysisOptions;
use crate::measures::{Context, Kind, Measure, Measured};
use crate::stats::{Jackknife, Mean, Scale};

/// In seconds.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Time {
    pub sessions: u64,
    pub per_session: Mean,
    /// From one row to the next.
    pub per_cycle: Mean,
}

fn seconds(context: &Context, session: &Session) -> Option<f64> {
    session.seconds().filter(|_| context.counts(session.is_accepted()))
}

pub(super) fn define<'a>(context: Context<'a>, _: &AnalysisOptions) -> Result<Vec<Definition<'a>>> {
    let measure = Measure::new(Measure::TIME, Kind::Time, "time per session");
    Ok(vec![Definition::new(measure, Scale::Positive, move |session| seconds(&context, session))])
}

impl Time {
    pub(crate) fn of(context: &Context, group: &Group, per_session: &Measured) -> Option<Self> {
        let sums = group.sums(|session| {
            seconds(context, session).map_or([0.0; 2], |seconds| [seconds, f64::from(session.timed_cycles())])
        });
        let per_cycle = Jackknife::ratio(&group.users, &sums)?.estimate.mean(Scale::Positive, context.confidence);
        Some(Self { sessions: per_session.size(), per_session: per_session.mean(context.confidence), per_cycle })
    }
}
