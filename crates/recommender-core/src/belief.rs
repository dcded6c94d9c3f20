//! For each remaining case, the probability that it is the one that the user wants.

use crate::Case;
use crate::cases::{Cases, mask};
use crate::state::State;

/// How likely a unit critique is from a user whose wanted case breaks it, against one whose case fits.
const UNIT_SLIP: f32 = 0.05;
/// The same for an offer, which is read before it is picked.
const COMPOUND_SLIP: f32 = 0.01;
/// The chance in each cycle that the user has come to want another case.
const CHANGE_OF_MIND: f32 = 0.02;
/// Before any evidence, as if the user had taken and passed over this many fitting offers.
const PRIOR_TAKEN: f32 = 1.6;
const PRIOR_PASSED: f32 = 0.4;

#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
struct Weights([f32; 64]);

#[derive(Clone, Debug, Default)]
pub(crate) struct Belief {
    weights: Vec<Weights>,
    /// The sum of each 64 weights.
    subtotals: Vec<f32>,
    total: f32,
    taken: f32,
    passed: f32,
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
        (self.total, self.taken, self.passed) = (cases as f32, PRIOR_TAKEN, PRIOR_PASSED);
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

    /// Takes in the latest critique. `passed_over` holds the cases that fit an offer which the user skipped.
    pub fn update(&mut self, state: &State, compound: bool, passed_over: &Cases) {
        let reluctance = self.passed / (self.taken + self.passed);
        let slip = if compound { COMPOUND_SLIP } else { UNIT_SLIP };
        let step = Step {
            keep: (1.0 - CHANGE_OF_MIND) / self.total.max(f32::MIN_POSITIVE),
            spread: CHANGE_OF_MIND / state.left.max(1) as f32,
            breaks: slip,
            fits_but_passed: reluctance + slip,
            fits: 1.0 + slip,
        };
        let passed_weight = reweigh(&mut self.weights, &mut self.subtotals, step, state, passed_over);
        self.total = sum(&self.subtotals);
        match compound {
            true => self.taken += 1.0,
            false => self.passed += passed_weight / self.total.max(f32::MIN_POSITIVE),
        }
    }

    /// Fills `out` with cases at evenly spaced points of the cumulative probability, so that a case
    /// appears in proportion to its own. Returns how many were filled.
    pub fn sample(&self, out: &mut [Case]) -> usize {
        let spacing = f64::from(self.total) / out.len() as f64;
        let (mut next, mut reached, mut filled) = (spacing / 2.0, 0.0, 0);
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

    /// How many cases of `among` are likelier than this one, or as likely and earlier.
    pub fn count_before(&self, among: &Cases, case: Case) -> u32 {
        count_before(&self.weights, among, case, self.weight(case))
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
    keep: f32,
    spread: f32,
    breaks: f32,
    fits_but_passed: f32,
    fits: f32,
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
                    let likelihood = if has(remaining) { step.breaks } else { 0.0 };
                    let likelihood = if has(fits) { step.fits } else { likelihood };
                    let likelihood = if has(fits & passed) { step.fits_but_passed } else { likelihood };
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
    fn count_before(weights: &[Weights], among: &Cases, case: Case, own: f32) -> u32 {
        let mut count = 0;
        for (word, weights) in weights.iter().enumerate() {
            let earlier = u64::MAX.checked_shr((word * 64 + 64).saturating_sub(case) as u32).unwrap_or(0);
            let before = mask(&weights.0, |weight| weight > own) | (mask(&weights.0, |weight| weight == own) & earlier);
            count += (among.word(word) & before).count_ones();
        }
        count
    }
}
