//! Differences and ratios of estimates, whether their users are the same, separate or partly shared.

use std::borrow::Cow;

use super::influence::{Influence, Influences};
use super::jackknife::Satterthwaite;
use super::{Confidence, Estimate, Interval, Jackknife};

/// A difference as a share of the value that it is measured from.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Relative {
    pub estimate: f64,
    pub ci: Interval,
}

impl Jackknife {
    /// `factor` times this estimate, plus `other_factor` times the other.
    fn combine(&self, factor: f64, other: &Self, other_factor: f64) -> Self {
        let is_sparse = self.influences.users.is_some() || other.influences.users.is_some();
        let mut users = Vec::new();
        let mut parts = Vec::with_capacity(self.influences.parts.len().max(other.influences.parts.len()));
        let sum = self.sum(factor, other, other_factor, |user, part| {
            if is_sparse {
                users.push(user);
            }
            parts.push(part);
        });
        Self { influences: Influences { users: is_sparse.then_some(users), parts }, ..sum }
    }

    /// The same without the users' parts, which go to `keep`.
    #[inline]
    fn sum(&self, factor: f64, other: &Self, other_factor: f64, mut keep: impl FnMut(u32, Influence)) -> Self {
        let [mut variance, mut squared_weights, mut weight] = [0.0; 3];
        self.influences.each_pair(&other.influences, |user, first, second| {
            let part = Influence {
                deviation: factor * first.deviation + other_factor * second.deviation,
                weight: factor.abs() * first.weight + other_factor.abs() * second.weight,
            };
            variance += part.deviation * part.deviation;
            squared_weights += part.weight * part.weight;
            weight += part.weight;
            keep(user, part);
        });
        let weighted = |power: i32, part: fn(&Self) -> f64| {
            factor.powi(power) * part(self) + other_factor.powi(power) * part(other)
        };
        let variances = weighted(2, |side| side.satterthwaite.variances);
        let squared_variances_over_df = weighted(4, |side| side.satterthwaite.squared_variances_over_df);
        let users = self.estimate.users.min(other.estimate.users);
        let allowance = weighted(2, |side| side.allowance);
        // Welch-Satterthwaite binds for separate users, and their effective number for shared ones.
        let df = (weight * weight / squared_weights - 1.0).min(variances * variances / squared_variances_over_df);
        let estimate = Estimate {
            value: weighted(1, |side| side.estimate.value),
            variance: if users > 1 && variance > 1e-20 * variances { variance + allowance } else { 0.0 },
            df: df.max(1.0),
            users,
            weight,
        };
        let satterthwaite = Satterthwaite { variances, squared_variances_over_df };
        Self { estimate, influences: Influences::default(), observed_variance: variance, satterthwaite, allowance }
    }

    pub fn minus(&self, other: &Self) -> Self {
        self.combine(1.0, other, -1.0)
    }

    /// The estimate of [`Self::minus`], where nothing more is to be built on it.
    pub fn difference(&self, other: &Self) -> Estimate {
        self.sum(1.0, other, -1.0, |_, _| ()).estimate
    }

    /// The unweighted mean of several estimates.
    pub fn average<'a>(estimates: &[&'a Self]) -> Option<Cow<'a, Self>> {
        let (&first, rest) = estimates.split_first()?;
        let mut mean = Cow::Borrowed(first);
        for (next, count) in rest.iter().zip(2..) {
            let share = 1.0 / f64::from(count);
            mean = Cow::Owned(mean.combine(1.0 - share, next, share));
        }
        Some(mean)
    }

    /// The log of this estimate over `base`, by the delta method.
    pub fn log_ratio(&self, base: &Self) -> Option<Self> {
        let [top, bottom] = [self, base].map(|side| side.estimate.value);
        if top <= 0.0 || bottom <= 0.0 {
            return None;
        }
        let mut ratio = self.combine(1.0 / top, base, -1.0 / bottom);
        ratio.estimate.value = (top / bottom).ln();
        Some(ratio)
    }

    fn full_variance(&self) -> f64 {
        self.observed_variance + self.allowance
    }
}

impl Estimate {
    /// This difference, `other - base`, over `base`. Fieller's interval excludes zero exactly when the
    /// difference's own does.
    pub fn relative(&self, base: &Jackknife, other: &Jackknife, confidence: Confidence) -> Option<Relative> {
        let change = self.value;
        let from = base.estimate.value;
        let covariance = (other.full_variance() - self.variance - base.full_variance()) / 2.0;
        let critical = confidence.critical(self.df).powi(2);
        // The bounds are the roots of a x² - 2 b x + c.
        let a = from * from - critical * base.full_variance();
        let b = change * from - critical * covariance;
        let c = change * change - critical * self.variance;
        let root = (b * b - a * c).sqrt();
        let floor = if other.estimate.value >= 0.0 { -1.0 } else { f64::NEG_INFINITY };
        let is_bounded = self.variance > 0.0 && a > 0.0 && root.is_finite();
        let ci = is_bounded.then(|| [((b - root) / a).max(floor), (b + root) / a]);
        (from > 0.0).then_some(Relative { estimate: change / from, ci })
    }
}
