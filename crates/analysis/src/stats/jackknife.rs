//! The leave-one-user-out jackknife, and intervals on the scale that suits each kind of mean.

use super::Confidence;
use super::distribution::t_tail;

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

/// Running sums of how far an estimate moves when each user is left out.
#[derive(Clone, Copy, Debug, Default)]
pub struct Spread {
    pub users: usize,
    pub shifts: f64,
    pub squared_shifts: f64,
    pub weight: f64,
    pub squared_weights: f64,
}

impl Spread {
    /// A user with no weight has no shift either, and is not counted.
    #[inline]
    pub fn add(&mut self, shift: f64, weight: f64) {
        self.users += usize::from(weight > 0.0);
        self.shifts += shift;
        self.squared_shifts += shift * shift;
        self.weight += weight;
        self.squared_weights += weight * weight;
    }

    pub fn estimate(&self, value: f64) -> Estimate {
        let users = self.users as f64;
        let variance = (users - 1.0) / users * (self.squared_shifts - self.shifts * self.shifts / users);
        let is_real = self.users > 1 && variance.is_finite() && variance > (1e-13 * value).powi(2);
        Estimate {
            value,
            variance: if is_real { variance } else { 0.0 },
            df: (self.weight * self.weight / self.squared_weights - 1.0).max(1.0),
            users: self.users,
            weight: self.weight,
        }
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
        let wilson = |low: f64, high: f64, most: f64| {
            let share = (self.value - low) / (high - low);
            let size = (share * (1.0 - share) * (high - low).powi(2) / self.variance).min(most);
            let pull = critical * critical / size;
            let half = (pull * share * (1.0 - share) + pull * pull / 4.0).sqrt();
            [-half, half].map(|side| low + (high - low) * ((share + pull / 2.0 + side) / (1.0 + pull)).clamp(0.0, 1.0))
        };
        let bounds = match scale {
            Scale::Linear => [self.value - margin, self.value + margin],
            Scale::Positive => [-margin, margin].map(|side| self.value * (side / self.value).exp()),
            Scale::Within(low, high) => wilson(low, high, f64::INFINITY),
            Scale::Share => wilson(0.0, 1.0, self.weight),
        };
        bounds.iter().all(|bound| bound.is_finite()).then_some(bounds)
    }

    pub fn mean(&self, scale: Scale, confidence: Confidence) -> Mean {
        Mean { mean: self.value, ci: self.interval(scale, confidence) }
    }

    /// Two-sided, against zero.
    pub fn p(&self) -> Option<f64> {
        (self.variance > 0.0).then(|| 2.0 * t_tail(self.value.abs() / self.variance.sqrt(), self.df))
    }
}

/// Each user's part in an estimate: a deviation, whose squares sum to its variance, and a share of the weight.
#[derive(Clone, Debug, Default)]
pub(super) struct Influences {
    /// The users' numbers, rising. Where most users are present this is `None`, and the parts go by number.
    pub users: Option<Vec<u32>>,
    pub parts: Vec<[f64; 2]>,
}

/// An estimate that remembers its users, so that it can be set against others that share them.
#[derive(Clone, Debug)]
pub struct Jackknife {
    pub estimate: Estimate,
    pub(super) influences: Influences,
    /// The sum of the squared deviations.
    pub(super) observed_variance: f64,
    /// The variances of the separate estimates that this one combines: their sum, and the sum of
    /// their squares over their degrees of freedom.
    pub(super) parts: [f64; 2],
    /// Variance that a difference of rare shares has beyond what the sample shows.
    pub(super) allowance: f64,
}

impl Jackknife {
    /// From each user's number, in rising order, shift when left out, and weight.
    pub fn new(value: f64, users: impl Iterator<Item = (u32, f64, f64)> + Clone) -> Self {
        let (mut spread, mut end) = (Spread::default(), 0);
        for (user, shift, weight) in users.clone() {
            spread.add(shift, weight);
            end = user as usize + 1;
        }
        let (estimate, count) = (spread.estimate(value), spread.users as f64);
        let (centre, shrink, share) = (spread.shifts / count, ((count - 1.0) / count).sqrt(), 1.0 / spread.weight);
        let part = |shift: f64, weight: f64| {
            [if estimate.variance > 0.0 { (shift - centre) * shrink } else { 0.0 }, weight * share]
        };
        let mut influences = Influences::default();
        if end <= 2 * spread.users {
            influences.parts = vec![[0.0; 2]; end];
            users.for_each(|(user, shift, weight)| influences.parts[user as usize] = part(shift, weight));
        } else {
            let mut both = (Vec::with_capacity(spread.users), Vec::with_capacity(spread.users));
            both.extend(users.map(|(user, shift, weight)| (user, part(shift, weight))));
            let (users, parts) = both;
            influences = Influences { users: Some(users), parts };
        }
        let parts = [estimate.variance, estimate.variance.powi(2) / estimate.df];
        Self { estimate, influences, observed_variance: estimate.variance, parts, allowance: 0.0 }
    }

    /// The sum of the users' numerators over the sum of their denominators, which are their weights.
    pub fn ratio(users: &[u32], sums: &[[f64; 2]]) -> Option<Self> {
        let [top, bottom] = sums.iter().fold([0.0; 2], |total, own| [total[0] + own[0], total[1] + own[1]]);
        let value = top / bottom;
        let present = users.iter().zip(sums).filter(|(_, own)| own[1] > 0.0);
        let shifts = present.map(|(&user, own)| (user, (value * own[1] - own[0]) / (bottom - own[1]), own[1]));
        (bottom > 0.0).then(|| Self::new(value, shifts))
    }

    /// Readies a share for comparison, with Agresti and Caffo's one added success and failure.
    pub fn of_share(mut self) -> Self {
        let Estimate { value, weight, .. } = self.estimate;
        let padded = (value * weight + 1.0) / (weight + 2.0);
        self.allowance = (padded * (1.0 - padded) / (weight + 2.0) - value * (1.0 - value) / weight).max(0.0);
        self
    }
}
