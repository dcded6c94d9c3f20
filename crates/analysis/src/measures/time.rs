//! How long sessions took, with their pauses left out.

use critlab_logs::{Group, Session, Trial};

use super::{Context, Measured};
use crate::stats::{Jackknife, Mean, Scale};

/// Where more than this share of the gaps between cycles are long, they are the trial's pace and not pauses.
const MOST_PAUSED: f64 = 0.25;

/// In seconds, over the population's sessions that have a time.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Time {
    pub sessions: u64,
    pub per_session: Mean,
    /// From one cycle to the next.
    pub per_cycle: Mean,
    pub median: f64,
    /// The geometric mean, which comparisons rest on.
    pub typical: Mean,
    /// Those that were left out.
    pub pauses: u64,
}

/// How this trial's sessions are timed.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Clock {
    /// Long gaps are usual in it, and count in full.
    pub keeps_pauses: bool,
    /// The shortest time above zero.
    tick: Option<f64>,
}

impl Clock {
    pub fn new(trial: &Trial) -> Self {
        let mut shortest = f64::INFINITY;
        let mut gaps = 0;
        let mut pauses = 0;
        for session in trial.sessions() {
            if let Some(seconds) = session.seconds() {
                gaps += u64::from(session.timed_cycles());
                pauses += u64::from(session.pauses);
                if seconds > 0.0 && seconds < shortest {
                    shortest = seconds;
                }
            }
        }
        Self { keeps_pauses: pauses as f64 > MOST_PAUSED * gaps as f64, tick: shortest.is_finite().then_some(shortest) }
    }

    fn pauses(&self, session: &Session) -> u16 {
        if self.keeps_pauses { 0 } else { session.pauses }
    }

    /// A cycle with a pause counts as long as the mean of the session's other cycles. `None` if it has no other.
    #[inline]
    pub fn seconds(&self, context: &Context, session: &Session) -> Option<f64> {
        let seconds = session.seconds().filter(|_| context.counts(session.is_accepted()))?;
        if self.pauses(session) == 0 {
            return Some(seconds);
        }
        let unpaused = session.timed_cycles().checked_sub(session.pauses).filter(|&cycles| cycles > 0)?;
        Some((seconds - session.pause_seconds()) / f64::from(unpaused) * f64::from(session.timed_cycles()))
    }

    /// A session that was too quick for the clock counts as half a tick.
    #[inline]
    pub fn logarithm(&self, seconds: f64) -> Option<f64> {
        Some(if seconds > 0.0 { seconds } else { self.tick? / 2.0 }.ln())
    }
}

fn median(values: &mut [f64]) -> f64 {
    let is_even = values.len().is_multiple_of(2);
    let (below, &mut upper, _) = values.select_nth_unstable_by(values.len() / 2, f64::total_cmp);
    if is_even { (below.iter().copied().fold(f64::MIN, f64::max) + upper) / 2.0 } else { upper }
}

impl Time {
    pub(super) fn of(context: &Context, clock: &Clock, group: &Group, typical: &Measured) -> Option<Self> {
        let mut times = Vec::with_capacity(typical.size() as usize);
        let mut over_sessions = vec![[0.0; 2]; group.users.len()];
        let mut over_cycles = vec![[0.0; 2]; group.users.len()];
        let mut pauses = 0;
        for session in group.sessions().filter(|session| context.counts(session.is_accepted())) {
            pauses += u64::from(clock.pauses(session));
            if let Some(seconds) = clock.seconds(context, session) {
                times.push(seconds);
                for (sums, count) in [(&mut over_sessions, 1), (&mut over_cycles, session.timed_cycles())] {
                    let [total_seconds, total_count] = &mut sums[session.member as usize];
                    *total_seconds += seconds;
                    *total_count += f64::from(count);
                }
            }
        }
        let mean =
            |sums: &[[f64; 2]]| Some(Jackknife::ratio_apart(sums)?.estimate.mean(Scale::Positive, context.confidence));
        Some(Self {
            sessions: typical.size(),
            per_session: mean(&over_sessions)?,
            per_cycle: mean(&over_cycles)?,
            median: median(&mut times),
            typical: typical.mean(context.confidence),
            pauses,
        })
    }
}
