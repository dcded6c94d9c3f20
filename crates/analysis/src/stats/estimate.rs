//! An estimate with its variance, and its interval on the scale that suits it.

use super::distribution::t_tail;
use super::{Confidence, ENOUGH_USERS};

pub type Interval = Option<[f64; 2]>;

/// What range a mean lies in, which decides the form of its interval.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scale {
    Linear,
    /// Symmetric on the log scale.
    Positive,
    /// Wilson's interval at the effective sample size, stretched over this range.
    Within(f64, f64),
    /// A share of yes-or-no cases, whose effective sample size is at most their number.
    Share,
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Mean {
    pub mean: f64,
    pub ci: Interval,
}

/// A difference, with its interval and test.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Effect {
    pub difference: f64,
    pub ci: Interval,
    /// These two are `None` where there is no test: with too few users, or no variance.
    pub t: Option<f64>,
    pub p: Option<f64>,
    pub df: f64,
    /// The fewest users behind any of the estimates compared.
    pub users: usize,
}

impl Effect {
    /// The same with no test.
    pub fn untested(self) -> Self {
        Self { t: None, p: None, ..self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    pub value: f64,
    /// 0 if there is none, or it cannot be estimated.
    pub variance: f64,
    pub df: f64,
    pub users: usize,
    /// The sum of the users' weights: for a mean, the number of values.
    pub weight: f64,
}

impl Estimate {
    pub fn interval(&self, scale: Scale, confidence: Confidence) -> Interval {
        if self.variance == 0.0 {
            return None;
        }
        let critical = confidence.critical(self.df);
        let margin = critical * self.variance.sqrt();
        let bounds = match scale {
            Scale::Linear => [self.value - margin, self.value + margin],
            Scale::Positive => [-margin, margin].map(|side| self.value * (side / self.value).exp()),
            Scale::Within(low, high) => self.wilson([low, high], f64::INFINITY, critical),
            Scale::Share => self.wilson([0.0, 1.0], self.weight, critical),
        };
        bounds.iter().all(|bound| bound.is_finite()).then_some(bounds)
    }

    fn wilson(&self, [low, high]: [f64; 2], largest_size: f64, critical: f64) -> [f64; 2] {
        let width = high - low;
        let share = (self.value - low) / width;
        let effective_size = (share * (1.0 - share) * width.powi(2) / self.variance).min(largest_size);
        let pull = critical * critical / effective_size;
        let half = (pull * share * (1.0 - share) + pull * pull / 4.0).sqrt();
        [-half, half].map(|side| low + width * ((share + pull / 2.0 + side) / (1.0 + pull)).clamp(0.0, 1.0))
    }

    pub fn mean(&self, scale: Scale, confidence: Confidence) -> Mean {
        Mean { mean: self.value, ci: self.interval(scale, confidence) }
    }

    /// Two-sided, against zero.
    pub fn p(&self) -> Option<f64> {
        (self.variance > 0.0).then(|| 2.0 * t_tail(self.value.abs() / self.variance.sqrt(), self.df))
    }

    /// This difference, with its interval kept within `reach` of zero.
    pub fn effect(&self, reach: f64, confidence: Confidence) -> Effect {
        let ci = self.interval(Scale::Linear, confidence).map(|ci| ci.map(|bound| bound.clamp(-reach, reach)));
        let p = self.p().filter(|_| self.users >= ENOUGH_USERS);
        let t = p.map(|_| self.value / self.variance.sqrt());
        Effect { difference: self.value, ci, t, p, df: self.df, users: self.users }
    }

    /// From a mean of logarithms to the geometric mean, by the delta method.
    pub fn exp(self) -> Self {
        let value = self.value.exp();
        Self { value, variance: self.variance * value * value, ..self }
    }
}
