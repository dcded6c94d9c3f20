//! For each remaining case, the probability that it is the one that the user wants.

use crate::cases::{Cases, mask};
use crate::{Case, State};

/// How likely the latest critique is, if the wanted case breaks it, fits it, or fits it and also an offer that
/// the user passed over.
#[derive(Clone, Copy)]
pub(crate) struct Likelihoods {
    pub breaks: f32,
    pub fits: f32,
    pub fits_but_passed: f32,
}

#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
struct Weights([f32; 64]);

#[derive(Clone, Debug, Default)]
pub(crate) struct Belief {
    weights: Vec<Weights>,
    /// The sum of each 64 weights.
    subtotals: Vec<f32>,
    total: f32,
}

impl Belief {
    pub fn restart(&mut self, cases: usize) {
        self.weights.clear();
        self.weights.resize(cases.div_ceil(64), Weights([1.0; 64]));
        self.subtotals.clear();
        self.subtotals.resize(cases.div_ceil(64), 64.0);
        let last = self.weights.len() - 1;
        self.weights[last].0[cases - last * 64..].fill(0.0);
        self.subtotals[last] = (cases - last * 64) as f32;
        self.total = cases as f32;
    }

    fn weight(&self, case: Case) -> f32 {
        self.weights[case / 64].0[case % 64]
    }

    pub fn probability(&self, case: Case) -> f64 {
        f64::from(self.weight(case) / self.total.max(f32::MIN_POSITIVE))
    }

    pub fn rule_out(&mut self, case: Case) {
        self.weights[case / 64].0[case % 64] = 0.0;
        self.subtotals[case / 64] = sum(&self.weights[case / 64].0);
        self.total = sum(&self.subtotals);
    }

    /// Replaces the weights, which are given for 16 cases at a time.
    pub fn set_weights(&mut self, sixteens: impl Iterator<Item = [f32; 16]>) {
        let held = self.weights.iter_mut().flat_map(|weights| weights.0.as_chunks_mut().0);
        for (held, given) in held.zip(sixteens) {
            *held = given;
        }
        for (subtotal, weights) in self.subtotals.iter_mut().zip(&self.weights) {
            *subtotal = sum(&weights.0);
        }
        self.total = sum(&self.subtotals);
    }

    /// Takes in the latest critique, from a user who has come to want another case with the chance
    /// `change_of_mind`. Returns the probability that the wanted case fits the critique and is in `passed_over`.
    pub fn update(&mut self, state: &State, likelihoods: Likelihoods, change_of_mind: f32, passed_over: &Cases) -> f32 {
        let step = Step {
            keep: (1.0 - change_of_mind) / self.total.max(f32::MIN_POSITIVE),
            spread: change_of_mind / state.left.max(1) as f32,
            likelihoods,
        };
        let passed_weight = reweigh(&mut self.weights, &mut self.subtotals, step, state, passed_over);
        self.total = sum(&self.subtotals);
        passed_weight / self.total.max(f32::MIN_POSITIVE)
    }

    /// Fills `out` with cases at evenly spaced points of the cumulative probability, so that a case
    /// appears in proportion to its own. Returns how many were filled.
    pub fn sample(&self, out: &mut [Case]) -> usize {
        let spacing = f64::from(self.total) / out.len() as f64;
        let mut next = spacing / 2.0;
        let mut reached = 0.0;
        let mut filled = 0;
        for (word, &subtotal) in self.subtotals.iter().enumerate() {
            let end = reached + f64::from(subtotal);
            for (eighth, weights) in self.weights[word].0.as_chunks::<8>().0.iter().enumerate() {
                if next >= end {
                    break;
                }
                let mut at = reached;
                reached += f64::from(sum(weights));
                for (lane, &weight) in weights.iter().enumerate() {
                    if next >= reached {
                        break;
                    }
                    at += f64::from(weight);
                    while next < at && weight > 0.0 && filled < out.len() {
                        out[filled] = word * 64 + eighth * 8 + lane;
                        filled += 1;
                        next += spacing;
                    }
                }
            }
            reached = end;
        }
        filled
    }

    pub fn likeliest(&self, among: &Cases) -> Option<Case> {
        among.iter().reduce(|best, case| if self.weight(case) > self.weight(best) { case } else { best })
    }

    /// A case's place, from 1, when `first` leads and the rest of `among` follow by probability.
    pub fn rank_after(&self, first: Option<Case>, among: &Cases, case: Case) -> u32 {
        let likelier_than = |case| count_before(&self.weights, among, case, self.weight(case));
        match first {
            Some(first) if first != case => {
                let before = likelier_than(case);
                1 + before + u32::from(likelier_than(first) > before)
            }
            _ => 1,
        }
    }
}

/// Sums in eight lanes, in one order on every processor.
#[inline(always)]
fn sum(values: &[f32]) -> f32 {
    let (chunks, rest) = values.as_chunks::<8>();
    let lanes = chunks.iter().fold([0.0; 8], |lanes: [f32; 8], chunk| std::array::from_fn(|i| lanes[i] + chunk[i]));
    let halves: [f32; 4] = std::array::from_fn(|i| lanes[i] + lanes[i + 4]);
    rest.iter().fold((halves[0] + halves[2]) + (halves[1] + halves[3]), |sum, value| sum + value)
}

#[derive(Clone, Copy)]
struct Step {
    /// A weight becomes `weight × keep + spread` before the critique is weighed.
    keep: f32,
    spread: f32,
    likelihoods: Likelihoods,
}

vectorised! {
    /// Returns the new weight of the cases that fit the critique and an offer passed over.
    fn reweigh(weights: &mut [Weights], subtotals: &mut [f32], step: Step, state: &State, passed_over: &Cases) -> f32 {
        let mut passed_lanes = [0.0f32; 32];
        for (word, (weights, subtotal)) in weights.iter_mut().zip(subtotals).enumerate() {
            let sets = [state.remaining.word(word), state.satisfying.word(word), passed_over.word(word)];
            for (half, weights) in weights.0.as_chunks_mut::<32>().0.iter_mut().enumerate() {
                let [remaining, fits, passed] = sets.map(|set| (set >> (32 * half)) as u32);
                for lane in 0..32 {
                    let has = |set: u32| set & (1 << lane) != 0;
                    let likelihood = if has(remaining) { step.likelihoods.breaks } else { 0.0 };
                    let likelihood = if has(fits) { step.likelihoods.fits } else { likelihood };
                    let likelihood = if has(fits & passed) { step.likelihoods.fits_but_passed } else { likelihood };
                    weights[lane] = (weights[lane] * step.keep + step.spread) * likelihood;
                    passed_lanes[lane] += if has(fits & passed) { weights[lane] } else { 0.0 };
                }
            }
            *subtotal = sum(&weights.0);
        }
        sum(&passed_lanes)
    }
}

vectorised! {
    /// How many cases of `among` weigh more than `bar`, or as much and come before `case`.
    fn count_before(weights: &[Weights], among: &Cases, case: Case, bar: f32) -> u32 {
        let mut count = 0;
        for (word, weights) in weights.iter().enumerate() {
            let earlier = u64::MAX.checked_shr((word * 64 + 64).saturating_sub(case) as u32).unwrap_or(0);
            let before = mask(&weights.0, |weight| weight > bar) | (mask(&weights.0, |weight| weight == bar) & earlier);
            count += (among.word(word) & before).count_ones();
        }
        count
    }
}
