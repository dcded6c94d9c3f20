//! The error that adjusted means have in common, because one set of slopes adjusts them all.
//!
//! Leaving out any user moves the slopes, and so every group's mean. To keep that for each user and group would take
//! their product in memory, so a mean keeps only how it depends on the slopes.

use std::sync::Arc;

use super::cholesky::{Cholesky, dot};

#[derive(Debug)]
pub(super) struct Slopes {
    /// By the jackknife.
    pub covariance: Vec<Vec<f64>>,
    pub normal_equations: Cholesky,
}

#[derive(Clone, Debug)]
pub(super) struct SharedError {
    pub slopes: Arc<Slopes>,
    /// How far the estimate moves with each slope.
    pub loadings: Vec<f64>,
    /// Of each slope with the rest of the estimate's error.
    pub covariances: Vec<f64>,
    /// The variance that the estimate would have unadjusted, if errors were independent with variance 1.
    pub plain_variance: f64,
}

impl SharedError {
    /// For `factor` times this estimate plus `other_factor` times one of other groups, from the same regression.
    pub fn combine(&self, factor: f64, other: &Self, other_factor: f64) -> Self {
        let mix = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| factor * a + other_factor * b).collect();
        Self {
            slopes: self.slopes.clone(),
            loadings: mix(&self.loadings, &other.loadings),
            covariances: mix(&self.covariances, &other.covariances),
            plain_variance: factor.powi(2) * self.plain_variance + other_factor.powi(2) * other.plain_variance,
        }
    }

    /// What the slopes add to the estimate's variance. It may be negative.
    pub fn added_variance(&self) -> f64 {
        let rows = self.slopes.covariance.iter().zip(&self.loadings);
        let of_slopes: f64 = rows.map(|(row, loading)| loading * dot(row, &self.loadings)).sum();
        of_slopes + 2.0 * dot(&self.loadings, &self.covariances)
    }

    /// By what factor the imbalance of the terms cuts the effective number of users.
    ///
    /// In a crossover with shares p and q of the users in the two orders, the variance is inflated by v = 1 / 4pq,
    /// and the users' weights make them count as 1 / (4v - 3) of their number. That form is used for every design.
    pub fn thinning(&self) -> f64 {
        1.0 + 4.0 * self.slopes.normal_equations.unit_variance(&self.loadings) / self.plain_variance
    }
}
