//! The split and the buckets as they would be if the focus had no effect.
//!
//! Each session keeps its length and ending, and its choice at cycle c becomes a coin with that cycle's
//! observed share. Its count of focus cycles is then Poisson-binomial, so no random draws are needed.

use super::shapes::{Fraction, Shapes};
use super::split::Divide;
use super::{Bucket, Context, CycleUse, Split, Ties};
use critlab_logs::Action;

/// Chances below this change no result, and dropping them keeps long sessions cheap.
const NEGLIGIBLE: f64 = 1e-40;

/// The expected sessions at one frequency: all, those in the population, and the latter's cycles.
struct Mass {
    frequency: Fraction,
    all: f64,
    population: f64,
    cycles: f64,
}

pub(super) struct Expected(Vec<Mass>);

impl Expected {
    pub fn new(context: &Context, shapes: &Shapes, per_cycle: &[CycleUse]) -> Self {
        // The chances of `least`, `least + 1` and so on uses in the first `tossed` cycles.
        let (mut chances, mut least, mut tossed, mut masses) = (vec![1.0], 0, 0, Vec::new());
        for alike in shapes.0.chunk_by(|a, b| a.feedback == b.feedback).filter(|alike| alike[0].feedback > 0) {
            let feedback = usize::from(alike[0].feedback);
            for &CycleUse { share, .. } in &per_cycle[std::mem::replace(&mut tossed, feedback)..feedback] {
                chances.push(0.0);
                (1..chances.len())
                    .rev()
                    .for_each(|uses| chances[uses] = chances[uses] * (1.0 - share) + chances[uses - 1] * share);
                chances[0] *= 1.0 - share;
                chances.truncate(chances.iter().rposition(|&chance| chance > NEGLIGIBLE).map_or(1, |last| last + 1));
                least +=
                    chances.drain(..chances.iter().position(|&chance| chance > NEGLIGIBLE).unwrap_or(0)).count() as u64;
            }
            let [mut all, mut population, mut cycles] = [0.0; 3];
            for shape in alike {
                let counted = shape.sessions as f64 * f64::from(context.counts(shape.closing == Action::Accept));
                (all, population, cycles) =
                    (all + shape.sessions as f64, population + counted, cycles + counted * f64::from(shape.length));
            }
            masses.extend(chances.iter().zip(least..).map(|(chance, uses)| Mass {
                frequency: Fraction(uses, feedback as u64),
                all: all * chance,
                population: population * chance,
                cycles: cycles * chance,
            }));
        }
        masses.sort_by(|a, b| a.frequency.order(b.frequency));
        Self(masses)
    }

    fn length(&self, holds: impl Fn(Fraction) -> bool) -> Option<f64> {
        let chosen = self.0.iter().filter(|mass| holds(mass.frequency));
        let (cycles, sessions) = chosen.fold((0.0, 0.0), |sums, mass| (sums.0 + mass.cycles, sums.1 + mass.population));
        (sessions > 0.0).then(|| cycles / sessions)
    }

    /// At the lowest frequency where the mass of all sessions reaches half.
    fn divide(&self) -> Option<Divide> {
        let (half, mut passed) = (self.0.iter().map(|mass| mass.all).sum::<f64>() / 2.0, 0.0);
        let median = self.0.iter().find(|mass| {
            passed += mass.all;
            passed >= half * (1.0 - 1e-12)
        })?;
        let is_lowest = self.0[0].frequency.order(median.frequency).is_eq();
        Some(Divide(median.frequency, if is_lowest { Ties::Low } else { Ties::High }))
    }

    pub fn fill_in(&self, split: &mut Option<Split>, buckets: &mut [Bucket]) {
        for (at, bucket) in buckets.iter_mut().enumerate() {
            bucket.band.expected_length = self.length(|frequency| frequency.bucket() == at);
        }
        if let Some((split, divide)) = split.as_mut().zip(self.divide()) {
            let [low, high] = [false, true].map(|high| self.length(|frequency| divide.is_high(frequency) == high));
            (split.low.expected_length, split.high.expected_length) = (low, high);
            split.expected_reduction = low.zip(high).map(|(low, high)| 1.0 - high / low);
        }
    }
}
