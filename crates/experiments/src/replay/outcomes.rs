//! Each strategy's simulated length and completion, with intervals that allow for the model being wrong.
//!
//! An interval's variance is the sum of three: which users took part (a jackknife); the fitted weights (refits to
//! halves of the users); and the model's form (a floor, and whatever the checks missed by beyond chance).

use critlab_analysis::measures::Measure;
use critlab_analysis::stats::{Confidence, Effect, Estimate, Interval, Jackknife, Mean, Scale};
use critlab_analysis::{Comparison, conclude};
use serde::Serialize;

use super::checks::{Calibration, CheckKind};
use super::courses::Lengths;
use super::fitting::HALVES;
use super::tally::{OutcomeTally, Tried};
use super::wording;

/// The standard deviation of the model's error in a length or a ratio of lengths, where no check has shown more.
pub const MODEL_ERROR: f64 = 0.03;
/// The same in completion.
const MODEL_ERROR_IN_COMPLETION: f64 = 0.015;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Outcome {
    pub logged: String,
    pub strategy: String,
    /// The logged sessions that were played again.
    pub sessions: u64,
    pub logged_length: Option<f64>,
    /// Over the accepted plays.
    pub length: Option<Mean>,
    pub completion: Option<f64>,
    pub completion_ci: Interval,
    pub simulated: bool,
    /// Whether the checks passed, and the log has a bearing on this strategy.
    pub calibrated: bool,
    /// In length, from the logged strategy's own plays.
    pub difference: Option<Comparison>,
    /// Items that an outside recommender showed again, and that broke the critique.
    pub repeated_items: u64,
    pub broken_critiques: u64,
}

/// The variance that the fitted weights bring to some figure. Each half's figure strays from their common mean by
/// as much as the whole fit's strays from the truth.
fn refit_variance(figure_of_half: impl Fn(usize) -> f64) -> f64 {
    let strays = (0..HALVES).step_by(2).map(|first| (figure_of_half(first) - figure_of_half(first + 1)) / 2.0);
    let squares: Vec<f64> = strays.filter(|stray| stray.is_finite()).map(|stray| stray * stray).collect();
    squares.iter().sum::<f64>() / squares.len().max(1) as f64
}

/// Adds the variance of the weights and of the model's form, with Satterthwaite's degrees of freedom.
fn widened(sampling: Estimate, of_weights: f64, of_form: f64) -> Estimate {
    let variance = sampling.variance + of_weights + of_form;
    let doubt = sampling.variance.powi(2) / sampling.df + of_weights.powi(2) / (HALVES / 2) as f64;
    let df = if doubt > 0.0 { variance * variance / doubt } else { sampling.df };
    Estimate { variance, df, ..sampling }
}

/// The logarithm of a length or of a ratio of lengths.
struct LogEstimate {
    estimate: Estimate,
    /// The same, had everyone given up just after the longest logged session. The log cannot rule that out.
    if_cut_short: f64,
}

impl LogEstimate {
    /// On the plain scale. It covers both values.
    fn interval(&self, confidence: Confidence) -> Interval {
        let shift = self.if_cut_short - self.estimate.value;
        let [low, high] = self.estimate.interval(Scale::Linear, confidence)?;
        Some([(low + shift.min(0.0)).exp(), (high + shift.max(0.0)).exp()])
    }

    /// Against a ratio of 1, from whichever value is nearer to it.
    fn test(&self, confidence: Confidence) -> Effect {
        let value = self.estimate.value;
        let nearest = 0.0f64.clamp(value.min(self.if_cut_short), value.max(self.if_cut_short));
        Estimate { value: nearest, ..self.estimate }.effect(f64::MAX, confidence)
    }
}

struct Estimates<'a> {
    tried: &'a Tried,
    length: Option<Jackknife>,
    completion: Option<Jackknife>,
}

impl<'a> Estimates<'a> {
    fn new(tried: &'a Tried, users: &[u64]) -> Self {
        Self { tried, length: tried.plays.courses.length(users), completion: tried.plays.courses.completion(users) }
    }

    fn refit(&self, half: usize) -> &Lengths {
        &self.tried.plays.refits[half]
    }
}

pub(super) struct Judge<'a> {
    pub calibration: &'a Calibration,
    pub tally: &'a OutcomeTally,
    /// Every user of the log, rising.
    pub users: &'a [u64],
    pub confidence: Confidence,
}

impl Judge<'_> {
    /// The floor, and the mean excess of the checks of these kinds.
    fn form_variance(&self, floor: f64, kinds: &[CheckKind]) -> f64 {
        let checks = self.calibration.checks.iter().filter(|check| kinds.contains(&check.check));
        floor * floor + checks.clone().map(|check| check.excess).sum::<f64>() / checks.count().max(1) as f64
    }

    fn log_estimate(
        &self,
        sampling: Estimate,
        of_half: impl Fn(usize) -> f64,
        if_cut_short: Option<f64>,
    ) -> LogEstimate {
        let of_form = self.form_variance(MODEL_ERROR, &[CheckKind::Length, CheckKind::OtherStrategy]);
        LogEstimate {
            estimate: widened(sampling, refit_variance(|half| of_half(half).ln()), of_form),
            if_cut_short: if_cut_short.map_or(sampling.value, f64::ln),
        }
    }

    fn length_if_cut_short(&self, estimates: &Estimates) -> Option<f64> {
        estimates.tried.plays.courses.mean_length_within(self.tally.horizon?)
    }

    fn log_length(&self, estimates: &Estimates) -> Option<LogEstimate> {
        let plain = estimates.length.as_ref()?.estimate;
        let sampling = Estimate { value: plain.value.ln(), variance: plain.variance / plain.value.powi(2), ..plain };
        Some(self.log_estimate(
            sampling,
            |half| estimates.refit(half).mean_length(),
            self.length_if_cut_short(estimates),
        ))
    }

    fn completion_interval(&self, estimates: &Estimates) -> Interval {
        let sampling = estimates.completion.as_ref()?.estimate;
        let of_weights = refit_variance(|half| estimates.refit(half).completion());
        let of_form = self.form_variance(MODEL_ERROR_IN_COMPLETION, &[CheckKind::Completion]);
        // Wilson's interval needs a share that is not quite 0 or 1.
        let value = sampling.value.clamp(0.005, 0.995);
        let [low, high] =
            widened(Estimate { value, ..sampling }, of_weights, of_form).interval(Scale::Share, self.confidence)?;
        Some([low.min(sampling.value), high.max(sampling.value)])
    }

    fn compare_lengths(&self, base: &Estimates, other: &Estimates) -> Option<Comparison> {
        let (a, b) = (base.length.as_ref()?, other.length.as_ref()?);
        let sides = [(base.tried.name.as_str(), a), (other.tried.name.as_str(), b)];
        let mut comparison = Comparison::new(&Measure::length(), sides, None, self.confidence);
        let ratio_of_half = |half| other.refit(half).mean_length() / base.refit(half).mean_length();
        let cut_short = self.length_if_cut_short(other).zip(self.length_if_cut_short(base));
        let ratio = self.log_estimate(b.log_ratio(a)?.estimate, ratio_of_half, cut_short.map(|(b, a)| b / a));
        let change = ratio.interval(self.confidence)?.map(|ratio| ratio - 1.0);
        comparison.relative.as_mut()?.ci = Some(change);
        // In cycles, the doubt about the length that the change is measured from adds to the doubt about the change.
        let base_margin = self.confidence.critical(ratio.estimate.df) * self.log_length(base)?.estimate.variance.sqrt();
        let difference = comparison.effect.difference;
        let ci = Some(change.map(|change| {
            let bound = change * comparison.mean_a;
            difference + (bound - difference).hypot(base_margin * bound).copysign(bound - difference)
        }));
        comparison.effect = Effect { difference, ci, ..ratio.test(self.confidence) };
        Some(comparison)
    }

    fn comparisons(&self, all: &[Estimates]) -> Vec<Comparison> {
        let Some((base, others)) = all.split_first().filter(|_| self.tally.is_known) else { return Vec::new() };
        let mut comparisons = Vec::new();
        for other in others {
            comparisons.extend(self.compare_lengths(base, other));
            if let (Some(a), Some(b)) = (&base.completion, &other.completion) {
                let sides = [(base.tried.name.as_str(), a), (other.tried.name.as_str(), b)];
                let mut completion = Comparison::new(&Measure::completion(), sides, None, self.confidence);
                let of_weights = refit_variance(|half| other.refit(half).completion() - base.refit(half).completion());
                let of_form = self.form_variance(MODEL_ERROR_IN_COMPLETION, &[CheckKind::Completion]);
                completion.effect = widened(b.difference(a), of_weights, of_form).effect(1.0, self.confidence);
                comparisons.push(completion);
            }
        }
        conclude(&mut comparisons, &[Measure::length(), Measure::completion()], self.confidence);
        comparisons.retain(|comparison| comparison.metric == Measure::length().name);
        comparisons
    }

    pub fn outcomes(&self) -> Vec<Outcome> {
        let all: Vec<Estimates> = self.tally.tried.iter().map(|tried| Estimates::new(tried, self.users)).collect();
        let comparisons = self.comparisons(&all);
        let outcome = |estimates: &Estimates| {
            let Tried { name, plays, is_unfounded } = estimates.tried;
            let mut difference = comparisons.iter().find(|comparison| comparison.b == *name).cloned();
            if let Some(difference) = &mut difference {
                wording::qualify(difference, self.calibration.calibrated, *is_unfounded);
            }
            let length = estimates.length.as_ref().zip(self.log_length(estimates));
            Outcome {
                logged: self.calibration.logged.clone(),
                strategy: name.clone(),
                sessions: self.calibration.sessions,
                logged_length: self.calibration.logged_length.map(|length| length.mean),
                length: length
                    .map(|(plain, log)| Mean { mean: plain.estimate.value, ci: log.interval(self.confidence) }),
                completion: estimates.completion.as_ref().map(|share| share.estimate.value),
                completion_ci: self.completion_interval(estimates),
                simulated: true,
                calibrated: self.calibration.calibrated && !is_unfounded,
                difference,
                repeated_items: plays.repeated_items,
                broken_critiques: plays.broken_critiques,
            }
        };
        all.iter().map(outcome).collect()
    }
}
