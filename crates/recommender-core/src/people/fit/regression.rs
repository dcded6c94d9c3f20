//! Fits one decision's weights to examples of it, by Newton's method on the penalised likelihood.

use super::slopes::{Entry, Slopes};
use crate::people::model::logistic;
use crate::people::model::terms::{Layout, Tally, Term};

/// Tried in turn, until a step gains about what it promised. The larger, the shorter the step.
const DAMPINGS: [f64; 7] = [0.0, 0.5, 4.0, 30.0, 250.0, 2000.0, 16_000.0];
/// A gain in log-likelihood that is too small to go on for.
const NEGLIGIBLE: f64 = 0.5;

#[derive(Clone, Copy, Debug)]
enum Outcome {
    /// One option was chosen, with a chance in proportion to the exponential of its score.
    Chose(usize),
    /// The two options are hurdles, each passed with the logistic of its score.
    PassedBoth(bool),
}

#[derive(Clone, Copy, Debug)]
struct Example {
    first_option: usize,
    end_option: usize,
    outcome: Outcome,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Examples {
    entries: Vec<Entry>,
    /// Where each option's entries end.
    option_ends: Vec<usize>,
    examples: Vec<Example>,
}

impl Tally for Examples {
    #[inline(always)]
    fn add(&mut self, term: Term, value: f32) {
        self.entries.push(Entry { term: term.0 as u32, value });
    }
}

impl Examples {
    #[inline(always)]
    pub fn option(&mut self, terms: impl FnOnce(&mut Self)) {
        terms(self);
        self.option_ends.push(self.entries.len());
    }

    /// Ends an example, in which this one of the options since the last example was chosen.
    pub fn chose(&mut self, option: usize) {
        self.end_example(Outcome::Chose(option));
    }

    /// Ends an example of two hurdles.
    pub fn passed_both(&mut self, passed: bool) {
        self.end_example(Outcome::PassedBoth(passed));
    }

    fn end_example(&mut self, outcome: Outcome) {
        let first_option = self.examples.last().map_or(0, |last| last.end_option);
        self.examples.push(Example { first_option, end_option: self.option_ends.len(), outcome });
    }

    fn entries(&self, option: usize) -> &[Entry] {
        &self.entries[option.checked_sub(1).map_or(0, |before| self.option_ends[before])..self.option_ends[option]]
    }

    fn log_likelihood(&self, weights: &[f32], mut slopes: Option<&mut Slopes>) -> f64 {
        let (mut total, mut scores) = (0.0, Vec::<f32>::new());
        let score = |option| self.entries(option).iter().map(|entry| weights[entry.term as usize] * entry.value).sum();
        for example in &self.examples {
            scores.clear();
            scores.extend((example.first_option..example.end_option).map::<f32, _>(score));
            let (first, slopes) = (example.first_option, slopes.as_deref_mut());
            total += match example.outcome {
                Outcome::Chose(chosen) => self.judge_choice(first, &mut scores, chosen, slopes),
                Outcome::PassedBoth(passed) => self.judge_hurdles(first, &scores, passed, slopes),
            };
        }
        total
    }

    fn judge_choice(&self, first: usize, scores: &mut [f32], chosen: usize, slopes: Option<&mut Slopes>) -> f64 {
        let highest = scores.iter().copied().fold(f32::MIN, f32::max);
        let log_odds = f64::from(scores[chosen] - highest);
        for score in scores.iter_mut() {
            *score = (*score - highest).exp();
        }
        let total: f64 = scores.iter().copied().map(f64::from).sum();
        if let Some(slopes) = slopes {
            let is_yes_or_no = scores.len() == 2 && self.entries(first).is_empty();
            for (option, &odds) in scores.iter().enumerate() {
                let (entries, chance) = (self.entries(first + option), f64::from(odds) / total);
                let surprise = f64::from(option == chosen) - chance;
                slopes.add_option(entries, surprise, if is_yes_or_no { 0.0 } else { chance });
                slopes.add_square(entries, if is_yes_or_no { chance * (1.0 - chance) } else { chance });
            }
            if !is_yes_or_no {
                slopes.add_blend_square(-1.0);
            }
        }
        log_odds - total.ln()
    }

    /// The curvature here is the expected one, which unlike the observed one always points uphill.
    fn judge_hurdles(&self, first: usize, scores: &[f32], passed: bool, slopes: Option<&mut Slopes>) -> f64 {
        let each = [scores[0], scores[1]].map(|score| f64::from(logistic(score)));
        let both = (each[0] * each[1]).clamp(1e-30, 1.0 - 1e-7);
        if let Some(slopes) = slopes {
            let surprise = (f64::from(passed) - both) / (1.0 - both);
            for (hurdle, chance) in each.into_iter().enumerate() {
                slopes.add_option(self.entries(first + hurdle), surprise * (1.0 - chance), 1.0 - chance);
            }
            slopes.add_blend_square(both / (1.0 - both));
        }
        if passed { both.ln() } else { (1.0 - both).ln() }
    }

    fn log_posterior(&self, layout: &Layout, weights: &[f32], mut slopes: Option<&mut Slopes>) -> f64 {
        let mut total = self.log_likelihood(weights, slopes.as_deref_mut());
        for restraint in &layout.restraints {
            let parts = || (restraint.first..).zip(restraint.factors);
            let sum: f64 = parts().map(|(term, factor)| factor * f64::from(weights[term])).sum();
            let precision = restraint.deviation.powi(-2);
            total -= precision * sum * sum / 2.0;
            let Some(slopes) = slopes.as_deref_mut() else { continue };
            for (term, factor) in parts() {
                slopes.gradient[term] -= precision * sum * factor;
                for (other_term, other_factor) in parts() {
                    slopes.curvature[term * layout.weights + other_term] += precision * factor * other_factor;
                }
            }
        }
        total
    }

    /// Takes up to this many steps, and stops once one gains next to nothing.
    pub fn improve(&self, layout: &Layout, weights: &mut Vec<f32>, steps: usize) {
        for _ in 0..steps {
            let mut slopes = Slopes::new(layout.weights);
            let before = self.log_posterior(layout, weights, Some(&mut slopes));
            for damping in DAMPINGS {
                let step = slopes.step(damping);
                let promised = step.iter().zip(&slopes.gradient).map(|(step, slope)| step * slope).sum::<f64>() / 2.0;
                if promised < NEGLIGIBLE {
                    return;
                }
                let tried: Vec<f32> = weights.iter().zip(&step).map(|(weight, step)| weight + *step as f32).collect();
                if self.log_posterior(layout, &tried, None) - before > promised / 2.0 {
                    *weights = tried;
                    break;
                }
            }
        }
    }
}
