//! The leave-one-user-out jackknife.

use super::Estimate;
use super::influence::{Influence, Influences};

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

/// What leaving out one user does to an estimate.
#[derive(Clone, Copy, Debug)]
pub struct LeftOut {
    pub user: u32,
    pub shift: f64,
    pub weight: f64,
}

/// Sums over the separate estimates that one combines, for Welch and Satterthwaite's degrees of freedom.
#[derive(Clone, Copy, Debug)]
pub(super) struct Satterthwaite {
    pub variances: f64,
    pub squared_variances_over_df: f64,
}

/// An estimate that remembers its users, so that it can be set against others that share them.
#[derive(Clone, Debug)]
pub struct Jackknife {
    pub estimate: Estimate,
    pub(super) influences: Influences,
    /// The sum of the squared deviations.
    pub(super) observed_variance: f64,
    pub(super) satterthwaite: Satterthwaite,
    /// Variance that a difference of rare shares has beyond what the sample shows.
    pub(super) allowance: f64,
}

impl Jackknife {
    /// The users come in rising order.
    pub fn new(value: f64, users: impl Iterator<Item = LeftOut> + Clone) -> Self {
        let mut spread = Spread::default();
        let mut numbers_used = 0;
        for left_out in users.clone() {
            spread.add(left_out.shift, left_out.weight);
            numbers_used = left_out.user as usize + 1;
        }
        let estimate = spread.estimate(value);
        let count = spread.users as f64;
        let mean_shift = spread.shifts / count;
        let shrinkage = ((count - 1.0) / count).sqrt();
        let unit_weight = 1.0 / spread.weight;
        let influence = |left_out: LeftOut| Influence {
            deviation: if estimate.variance > 0.0 { (left_out.shift - mean_shift) * shrinkage } else { 0.0 },
            weight: left_out.weight * unit_weight,
        };
        let influences = if numbers_used <= 2 * spread.users {
            let mut parts = vec![Influence::default(); numbers_used];
            for left_out in users {
                parts[left_out.user as usize] = influence(left_out);
            }
            Influences { users: None, parts }
        } else {
            let mut numbers = Vec::with_capacity(spread.users);
            let mut parts = Vec::with_capacity(spread.users);
            for left_out in users {
                numbers.push(left_out.user);
                parts.push(influence(left_out));
            }
            Influences { users: Some(numbers), parts }
        };
        let satterthwaite = Satterthwaite {
            variances: estimate.variance,
            squared_variances_over_df: estimate.variance.powi(2) / estimate.df,
        };
        Self { estimate, influences, observed_variance: estimate.variance, satterthwaite, allowance: 0.0 }
    }

    /// The sum of the users' numerators over the sum of their denominators, which are their weights.
    pub fn ratio(users: &[u32], sums: &[[f64; 2]]) -> Option<Self> {
        let mut all_numerators = 0.0;
        let mut all_denominators = 0.0;
        for [numerator, denominator] in sums {
            all_numerators += numerator;
            all_denominators += denominator;
        }
        let value = all_numerators / all_denominators;
        let present = users.iter().zip(sums).filter(|(_, [_, denominator])| *denominator > 0.0);
        let left_out = present.map(|(&user, &[numerator, denominator])| LeftOut {
            user,
            shift: (value * denominator - numerator) / (all_denominators - denominator),
            weight: denominator,
        });
        (all_denominators > 0.0).then(|| Self::new(value, left_out))
    }

    /// Readies a share for comparison, with Agresti and Caffo's one added success and failure.
    pub fn of_share(mut self) -> Self {
        let Estimate { value, weight, .. } = self.estimate;
        let padded = (value * weight + 1.0) / (weight + 2.0);
        self.allowance = (padded * (1.0 - padded) / (weight + 2.0) - value * (1.0 - value) / weight).max(0.0);
        self
    }
}
