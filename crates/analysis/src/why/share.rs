//! A share of yes-or-no cases that cluster by user, from sums that one pass can gather.

use crate::stats::{Confidence, Estimate, Interval, Scale};

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Share {
    pub n: u64,
    pub count: u64,
    pub share: f64,
    pub ci: Interval,
}

/// Over users, each with some cases and some hits among them. Whole numbers, so that they add up exactly.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct ShareSums {
    pub users: u64,
    pub cases: u64,
    pub hits: u64,
    squared_cases: u64,
    squared_hits: u64,
    products: u64,
}

impl ShareSums {
    #[inline]
    pub fn add_user(&mut self, cases: u32, hits: u32) {
        let [cases, hits] = [cases, hits].map(u64::from);
        self.users += u64::from(cases > 0);
        self.cases += cases;
        self.hits += hits;
        self.squared_cases += cases * cases;
        self.squared_hits += hits * hits;
        self.products += cases * hits;
    }

    fn combined(self, other: Self, combine: fn(u64, u64) -> u64) -> Self {
        Self {
            users: combine(self.users, other.users),
            cases: combine(self.cases, other.cases),
            hits: combine(self.hits, other.hits),
            squared_cases: combine(self.squared_cases, other.squared_cases),
            squared_hits: combine(self.squared_hits, other.squared_hits),
            products: combine(self.products, other.products),
        }
    }

    pub fn plus(self, other: Self) -> Self {
        self.combined(other, u64::wrapping_add)
    }

    pub fn without(self, part: Self) -> Self {
        self.combined(part, u64::wrapping_sub)
    }

    pub fn value(&self) -> f64 {
        self.hits as f64 / self.cases as f64
    }

    /// One less than the number of equally active users that would tell as much.
    pub fn df(&self) -> f64 {
        ((self.cases as f64).powi(2) / self.squared_cases as f64 - 1.0).max(1.0)
    }

    /// The variance of the share by its users' residuals, but no less than independent cases would give if their
    /// chance were `chance`. With few hits, residuals alone come out too small.
    pub fn variance(&self, chance: f64) -> f64 {
        let share = self.value();
        let cases = self.cases as f64;
        let squared_residuals =
            self.squared_hits as f64 - 2.0 * share * self.products as f64 + share * share * self.squared_cases as f64;
        let by_user = squared_residuals / (cases * cases) * (self.df() + 1.0) / self.df();
        by_user.max(chance * (1.0 - chance) / cases)
    }

    /// Wilson's, at the effective number of cases. One user gives none.
    fn interval(&self, confidence: Confidence) -> Interval {
        let value = self.value();
        let weight = self.cases as f64;
        let squared_critical = confidence.critical(self.df()).powi(2);
        let edge = squared_critical / (weight + squared_critical);
        if self.users < 2 {
            None
        } else if self.hits == 0 {
            Some([0.0, edge])
        } else if self.hits == self.cases {
            Some([1.0 - edge, 1.0])
        } else {
            let users = self.users as usize;
            Estimate { value, variance: self.variance(value), df: self.df(), users, weight }
                .interval(Scale::Share, confidence)
        }
    }

    pub fn share(&self, confidence: Confidence) -> Option<Share> {
        (self.cases > 0).then(|| Share {
            n: self.cases,
            count: self.hits,
            share: self.value(),
            ci: self.interval(confidence),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn with_equally_active_users_the_variance_is_that_of_the_mean_of_their_shares() {
        let mut sums = ShareSums::default();
        for hits in [0, 1, 9, 10] {
            sums.add_user(10, hits);
        }
        // The shares 0, 0.1, 0.9 and 1 have a sample variance of 0.82 / 3.
        assert!((sums.variance(0.5) - 0.82 / 3.0 / 4.0).abs() < 1e-12);
        assert_eq!(sums.df(), 3.0);
    }
}
