//! Differences and ratios of estimates, whether their users are the same, separate or partly shared.

use std::borrow::Cow;

use super::influence::Influences;
use super::jackknife::Sums;
use super::shared::SharedError;
use super::{Confidence, Estimate, Interval, Jackknife};

/// An adjusted difference that rests on fewer effective users than this cannot be told from what it is adjusted for.
const FEWEST_EFFECTIVE_USERS: f64 = 3.0;

/// A difference as a share of the value that it is measured from.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Relative {
    pub estimate: f64,
    pub ci: Interval,
}

impl Jackknife {
    /// `factor` times this estimate, plus `other_factor` times the other.
    pub fn combine(&self, factor: f64, other: &Self, other_factor: f64) -> Self {
        let influences = self.influences.combine(factor, &other.influences, other_factor);
        Self { influences, ..self.sum(factor, other, other_factor) }
    }

    /// The same without the users' parts, so that nothing more can be built on it.
    fn sum(&self, factor: f64, other: &Self, other_factor: f64) -> Self {
        let overlap = self.influences.overlap(&other.influences);
        let weighted = |power: i32, part: fn(&Sums) -> f64| {
            factor.abs().powi(power) * part(&self.sums) + other_factor.abs().powi(power) * part(&other.sums)
        };
        let crossed = 2.0 * factor * other_factor;
        let sums = Sums {
            squared_deviations: weighted(2, |sums| sums.squared_deviations) + crossed * overlap.deviation,
            weights: weighted(1, |sums| sums.weights),
            squared_weights: weighted(2, |sums| sums.squared_weights) + crossed.abs() * overlap.weight,
            variances: weighted(2, |sums| sums.variances),
            squared_variances_over_df: weighted(4, |sums| sums.squared_variances_over_df),
            allowance: weighted(2, |sums| sums.allowance),
        };
        let both_shared = self.shared.as_ref().zip(other.shared.as_ref());
        let shared = both_shared.map(|(first, second)| first.combine(factor, second, other_factor));
        let value = factor * self.estimate.value + other_factor * other.estimate.value;
        let users = self.estimate.users.min(other.estimate.users);
        let estimate = Estimate { value, variance: 0.0, df: 1.0, users, weight: sums.weights };
        let mut sum = Self { estimate, influences: Influences::default(), sums, shared };

        // What is left where the users' parts cancel is rounding.
        let varies = sum.observed_variance() > 1e-11 * sums.variances;
        if users > 1 && varies && !sum.is_confounded() {
            sum.estimate.variance = sum.observed_variance() + sums.allowance;
        }
        // Welch-Satterthwaite binds for separate users, and their effective number for shared ones.
        let satterthwaite = sums.variances.powi(2) / sums.squared_variances_over_df;
        sum.estimate.df = (sum.effective_users() - 1.0).min(satterthwaite).max(1.0);
        sum
    }

    fn observed_variance(&self) -> f64 {
        self.sums.squared_deviations + self.shared.as_ref().map_or(0.0, SharedError::added_variance)
    }

    fn thinning(&self) -> f64 {
        self.shared.as_ref().map_or(1.0, SharedError::thinning)
    }

    fn effective_users(&self) -> f64 {
        self.sums.weights.powi(2) / self.sums.squared_weights / self.thinning()
    }

    /// Whether this contrast cannot be told apart from the terms that it is adjusted for.
    pub fn is_confounded(&self) -> bool {
        self.thinning() > 2.0 && self.effective_users() < FEWEST_EFFECTIVE_USERS
    }

    pub fn minus(&self, other: &Self) -> Self {
        self.combine(1.0, other, -1.0)
    }

    /// The same more cheaply, where nothing more is to be built on it.
    pub fn last_minus(&self, other: &Self) -> Self {
        self.sum(1.0, other, -1.0)
    }

    pub fn difference(&self, other: &Self) -> Estimate {
        self.last_minus(other).estimate
    }

    /// The unweighted mean of several estimates.
    pub fn average<'a>(estimates: &[&'a Self]) -> Option<Cow<'a, Self>> {
        if estimates.len() < 2 {
            return estimates.first().map(|&only| Cow::Borrowed(only));
        }
        // By halves, so that no user's part is copied more than a few times.
        let (left, right) = estimates.split_at(estimates.len() / 2);
        let left_share = left.len() as f64 / estimates.len() as f64;
        let right_mean = Self::average(right)?;
        Some(Cow::Owned(Self::average(left)?.combine(left_share, &right_mean, 1.0 - left_share)))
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
        self.observed_variance() + self.sums.allowance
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
