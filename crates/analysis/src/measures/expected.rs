//! The split and the buckets as they would be if the focus had no effect.
//!
//! Each session keeps its length and ending, and its choice at cycle c becomes a coin with that cycle's
//! observed share. Its count of focus cycles is then Poisson-binomial, so no random draws are needed.

use critlab_logs::Action;

use super::shapes::{Fraction, Shapes};
use super::split::{ByFrequency, Divide};
use super::{Context, CycleUse, Ties};

/// Chances below this change no result, and dropping them keeps long sessions cheap.
const NEGLIGIBLE: f64 = 1e-40;

/// The distribution of the number of uses in the first cycles of a session.
struct Uses {
    cycles: usize,
    fewest: u64,
    /// Of `fewest` uses, of one more, and so on.
    chances: Vec<f64>,
}

impl Uses {
    fn add_cycle(&mut self, share: f64) {
        let chances = &mut self.chances;
        chances.push(0.0);
        for uses in (1..chances.len()).rev() {
            chances[uses] = chances[uses] * (1.0 - share) + chances[uses - 1] * share;
        }
        chances[0] *= 1.0 - share;
        let last = chances.iter().rposition(|&chance| chance > NEGLIGIBLE).unwrap_or(0);
        chances.truncate(last + 1);
        let first = chances.iter().position(|&chance| chance > NEGLIGIBLE).unwrap_or(0);
        chances.drain(..first);
        self.fewest += first as u64;
        self.cycles += 1;
    }
}

/// The expected sessions at one frequency: all, those in the population, and the latter's cycles.
struct Mass {
    frequency: Fraction,
    all: f64,
    population: f64,
    cycles: f64,
}

pub(super) struct Expected {
    masses: Vec<Mass>,
    divide: Option<Divide>,
}

/// At the lowest frequency where the mass of all sessions reaches half. Selection finds it without sorting.
fn divide(masses: &mut [Mass]) -> Option<Divide> {
    let total = |masses: &[Mass]| masses.iter().map(|mass| mass.all).sum::<f64>();
    let lowest = masses.iter().map(|mass| mass.frequency).min_by(|a, b| a.order(*b))?;
    let mut to_reach = total(masses) / 2.0 * (1.0 - 1e-12);
    let mut candidates = masses;
    while candidates.len() > 1 {
        let middle = candidates.len() / 2;
        candidates.select_nth_unstable_by(middle, |a, b| a.frequency.order(b.frequency));
        let (lower, upper) = candidates.split_at_mut(middle);
        let in_lower = total(lower);
        if in_lower >= to_reach {
            candidates = lower;
        } else {
            to_reach -= in_lower;
            candidates = upper;
        }
    }
    let median = candidates[0].frequency;
    Some(Divide { median, ties: if lowest.order(median).is_eq() { Ties::Low } else { Ties::High } })
}

impl Expected {
    pub fn new(context: &Context, shapes: &Shapes, per_cycle: &[CycleUse]) -> Self {
        let mut uses = Uses { cycles: 0, fewest: 0, chances: vec![1.0] };
        let mut masses = Vec::new();
        for alike in shapes.all().chunk_by(|a, b| a.feedback == b.feedback).filter(|alike| alike[0].feedback > 0) {
            let feedback = usize::from(alike[0].feedback);
            for cycle in &per_cycle[uses.cycles..feedback] {
                uses.add_cycle(cycle.share);
            }
            let [mut all, mut population, mut cycles] = [0.0; 3];
            for shape in alike {
                let counted = shape.sessions as f64 * f64::from(context.counts(shape.closing == Action::Accept));
                all += shape.sessions as f64;
                population += counted;
                cycles += counted * f64::from(shape.length);
            }
            masses.extend(uses.chances.iter().zip(uses.fewest..).map(|(chance, used)| Mass {
                frequency: Fraction { used, of: feedback as u64 },
                all: all * chance,
                population: population * chance,
                cycles: cycles * chance,
            }));
        }
        Self { divide: divide(&mut masses), masses }
    }

    fn length(&self, holds: impl Fn(Fraction) -> bool) -> Option<f64> {
        let [mut cycles, mut sessions] = [0.0; 2];
        for mass in self.masses.iter().filter(|mass| holds(mass.frequency)) {
            cycles += mass.cycles;
            sessions += mass.population;
        }
        (sessions > 0.0).then(|| cycles / sessions)
    }

    pub fn fill_in(&self, observed: &mut ByFrequency) {
        for (number, bucket) in observed.buckets.iter_mut().enumerate() {
            bucket.band.expected_length = self.length(|frequency| frequency.bucket() == number);
        }
        if let (Some(split), Some(divide)) = (&mut observed.split, self.divide) {
            let low = self.length(|frequency| !divide.is_high(frequency));
            let high = self.length(|frequency| divide.is_high(frequency));
            split.low.expected_length = low;
            split.high.expected_length = high;
            split.expected_reduction = low.zip(high).map(|(low, high)| 1.0 - high / low);
        }
    }
}
