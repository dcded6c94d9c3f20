//! Sums over the sessions that gave feedback in each cycle, a block of cycles at a time, for vector instructions.

use critlab_logs::Session;

use super::Context;
use crate::stats::Stratum;

/// The cycles in a block.
pub(super) const LANES: usize = 16;
pub(super) type Lanes = [f64; LANES];

/// What may follow a use of the focus. Within a cycle, length differs from the cycles left by a constant.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Outcome {
    Completion,
    Length,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Sums {
    pub sessions: Lanes,
    accepted: Lanes,
    in_population: Lanes,
    /// Of those in the population.
    cycles: Lanes,
}

impl Sums {
    /// Adds a session in the lanes whose bits are set.
    #[inline(always)]
    fn add_session(&mut self, bits: u64, accepted: f64, in_population: f64, cycles: f64) {
        for lane in 0..LANES {
            let is_set = if bits & (1 << lane) != 0 { 1.0 } else { 0.0 };
            self.sessions[lane] += is_set;
            self.accepted[lane] += is_set * accepted;
            self.in_population[lane] += is_set * in_population;
            self.cycles[lane] += is_set * cycles;
        }
    }

    #[inline(always)]
    pub fn add(&mut self, other: &Self) {
        for lane in 0..LANES {
            self.sessions[lane] += other.sessions[lane];
            self.accepted[lane] += other.accepted[lane];
            self.in_population[lane] += other.in_population[lane];
            self.cycles[lane] += other.cycles[lane];
        }
    }
}

/// One block's sums, over the sessions that gave feedback and over those that used the focus.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Tally {
    pub all: Sums,
    pub used: Sums,
}

impl Tally {
    #[inline(always)]
    pub fn stratum(&self, outcome: Outcome, lane: usize) -> Stratum {
        let Self { all, used } = self;
        match outcome {
            Outcome::Completion => Stratum {
                count: all.sessions[lane],
                treated: used.sessions[lane],
                outcome: all.accepted[lane],
                treated_outcome: used.accepted[lane],
            },
            Outcome::Length => Stratum {
                count: all.in_population[lane],
                treated: used.in_population[lane],
                outcome: all.cycles[lane],
                treated_outcome: used.cycles[lane],
            },
        }
    }
}

/// A bit for each of the block's cycles in which the session used the focus.
#[inline(always)]
fn uses_in_block(context: &Context, session: &Session, block: usize) -> u64 {
    let first = block * LANES;
    if first < 64 {
        return context.trial.uses(session, 0) >> first;
    }
    let mut bits = 0;
    for (lane, step) in context.trial.steps(session)[first..].iter().take(LANES).enumerate() {
        bits |= u64::from(step.is_focus()) << lane;
    }
    bits
}

/// Calls `visit` with the number and the tally of each block of cycles that any of `sessions` reaches.
#[inline(always)]
pub(super) fn each_block(context: &Context, sessions: &[Session], mut visit: impl FnMut(usize, &Tally)) {
    let mut most_feedback = 1;
    let mut block = 0;
    while block * LANES < most_feedback {
        let mut tally = Tally::default();
        for session in sessions {
            let feedback = usize::from(session.feedback());
            most_feedback = most_feedback.max(feedback);
            if block == 0 || feedback > block * LANES {
                let accepted = f64::from(session.is_accepted());
                let in_population = f64::from(context.counts(session.is_accepted()));
                let cycles = in_population * f64::from(session.length);
                let reached = (1 << (feedback - block * LANES).min(LANES)) - 1;
                let used = uses_in_block(context, session, block);
                tally.all.add_session(reached, accepted, in_population, cycles);
                tally.used.add_session(used, accepted, in_population, cycles);
            }
        }
        visit(block, &tally);
        block += 1;
    }
}
