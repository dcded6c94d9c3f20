//! The leave-one-user-out jackknife.

use super::Estimate;
use super::influence::{Influence, Influences};
use super::shared::SharedError;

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

/// Of sums over users, each of whom gives a numerator and a denominator.
#[derive(Clone, Copy)]
struct Ratio {
    value: f64,
    denominator: f64,
}

impl Ratio {
    fn of(sums: &[[f64; 2]]) -> Option<Self> {
        let [mut numerators, mut denominators] = [0.0; 2];
        for [numerator, denominator] in sums {
            numerators += numerator;
            denominators += denominator;
        }
        (denominators > 0.0).then_some(Self { value: numerators / denominators, denominator: denominators })
    }

    /// How far it moves without one user.
    #[inline]
    fn shift(self, [numerator, denominator]: [f64; 2]) -> f64 {
        (self.value * denominator - numerator) / (self.denominator - denominator)
    }
}

/// What a combination of estimates needs of each, besides the users that they share.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sums {
    /// These three are over the users' influences.
    pub squared_deviations: f64,
    pub weights: f64,
    pub squared_weights: f64,
    /// These two are over the estimates that this one combines, for Welch and Satterthwaite's degrees of freedom.
    pub variances: f64,
    pub squared_variances_over_df: f64,
    /// Variance that a difference of rare shares has beyond what the sample shows.
    pub allowance: f64,
}

/// An estimate that remembers its users, so that it can be set against others that share them.
#[derive(Clone, Debug)]
pub struct Jackknife {
    /// Of one adjusted mean, this leaves out the shared error. Of a contrast, it is whole.
    pub estimate: Estimate,
    pub(super) influences: Influences,
    pub(super) sums: Sums,
    pub(super) shared: Option<SharedError>,
}

impl Jackknife {
    /// An estimate that forgets its users, and may be combined only with those of other users.
    pub fn apart(value: f64, spread: &Spread) -> Self {
        let estimate = spread.estimate(value);
        let sums = Sums {
            squared_deviations: estimate.variance,
            weights: 1.0,
            squared_weights: spread.squared_weights / spread.weight.powi(2),
            variances: estimate.variance,
            squared_variances_over_df: estimate.variance.powi(2) / estimate.df,
            allowance: 0.0,
        };
        Self { estimate, influences: Influences::default(), sums, shared: None }
    }

    /// The users come in rising order.
    pub fn new(value: f64, users: impl Iterator<Item = LeftOut> + Clone) -> Self {
        let mut spread = Spread::default();
        let mut numbers_used = 0;
        for left_out in users.clone() {
            spread.add(left_out.shift, left_out.weight);
            numbers_used = left_out.user as usize + 1;
        }
        let apart = Self::apart(value, &spread);
        let count = spread.users as f64;
        let mean_shift = spread.shifts / count;
        let shrinkage = ((count - 1.0) / count).sqrt();
        let unit_weight = 1.0 / spread.weight;
        let influence = |left_out: LeftOut| Influence {
            deviation: if apart.estimate.variance > 0.0 { (left_out.shift - mean_shift) * shrinkage } else { 0.0 },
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
        Self { influences, ..apart }
    }

    /// The sum of the users' numerators over the sum of their denominators, which are their weights.
    pub fn ratio(users: &[u32], sums: &[[f64; 2]]) -> Option<Self> {
        let ratio = Ratio::of(sums)?;
        let present = users.iter().zip(sums).filter(|(_, [_, denominator])| *denominator > 0.0);
        let left_out = present.map(|(&user, &part)| LeftOut { user, shift: ratio.shift(part), weight: part[1] });
        Some(Self::new(ratio.value, left_out))
    }

    /// The same as one that is [`Self::apart`].
    pub fn ratio_apart(sums: &[[f64; 2]]) -> Option<Self> {
        let ratio = Ratio::of(sums)?;
        let mut spread = Spread::default();
        for &[numerator, denominator] in sums {
            spread
                .add(if denominator > 0.0 { ratio.shift([numerator, denominator]) } else { 0.0 }, denominator.max(0.0));
        }
        Some(Self::apart(ratio.value, &spread))
    }

    /// Readies it to be set against many others, each of which then costs only its own users.
    pub fn for_many(&self) -> Self {
        Self { influences: self.influences.by_number(), shared: self.shared.clone(), ..*self }
    }

    /// From a mean of logarithms to the geometric mean, by the delta method.
    pub fn exp(mut self) -> Self {
        let value = self.estimate.value.exp();
        self.estimate = self.estimate.exp();
        for part in &mut self.influences.parts {
            part.deviation *= value;
        }
        self.sums.squared_deviations *= value.powi(2);
        self.sums.variances *= value.powi(2);
        self.sums.squared_variances_over_df *= value.powi(4);
        self.shared = self.shared.map(|shared| shared.combine(value, &shared, 0.0));
        self
    }

    /// Readies a share for comparison, with Agresti and Caffo's one added success and failure.
    pub fn of_share(mut self) -> Self {
        let weight = self.estimate.weight;
        // Adjustment can carry a share out of its range.
        let value = self.estimate.value.clamp(0.0, 1.0);
        let padded = (value * weight + 1.0) / (weight + 2.0);
        self.sums.allowance = (padded * (1.0 - padded) / (weight + 2.0) - value * (1.0 - value) / weight).max(0.0);
        self
    }
}
