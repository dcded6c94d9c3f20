//! The papers' tests. They take sessions as independent, which sessions by one person are not.

use std::collections::BTreeMap;

use super::distribution::{normal_tail, t_tail};

/// Whole numbers, as how often each occurs.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Counts(BTreeMap<u32, u64>);

impl FromIterator<(u32, u64)> for Counts {
    fn from_iter<I: IntoIterator<Item = (u32, u64)>>(values: I) -> Self {
        let mut counts = BTreeMap::new();
        for (value, times) in values {
            *counts.entry(value).or_default() += times;
        }
        Self(counts)
    }
}

impl Counts {
    pub fn size(&self) -> u64 {
        self.0.values().sum()
    }

    fn power_sum(&self, power: u32) -> u128 {
        self.0.iter().map(|(&value, &times)| u128::from(value).pow(power) * u128::from(times)).sum()
    }

    pub fn mean(&self) -> Option<f64> {
        (self.size() > 0).then(|| self.power_sum(1) as f64 / self.size() as f64)
    }

    /// Divides by n - 1.
    pub fn variance(&self) -> Option<f64> {
        let size = u128::from(self.size());
        (size > 1).then(|| (size * self.power_sum(2) - self.power_sum(1).pow(2)) as f64 / (size * (size - 1)) as f64)
    }

    pub fn median(&self) -> Option<f64> {
        let [lower, upper] = middle_values(self.0.iter().map(|(&value, &times)| (f64::from(value), times)))?;
        Some((lower + upper) / 2.0)
    }
}

/// The two values that the median lies between, from rising values with how often each occurs.
pub(crate) fn middle_values<T>(rising: impl Iterator<Item = (T, u64)> + Clone) -> Option<[T; 2]> {
    let value_at = |position: u64| {
        let mut passed = 0;
        for (value, times) in rising.clone() {
            passed += times;
            if passed > position {
                return Some(value);
            }
        }
        None
    };
    let size: u64 = rising.clone().map(|(_, times)| times).sum();
    Some([value_at(size.checked_sub(1)? / 2)?, value_at(size / 2)?])
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Welch {
    pub t: f64,
    pub df: f64,
    pub p: f64,
}

/// `None` unless each sample has two values and one of them varies.
pub fn welch(a: &Counts, b: &Counts) -> Option<Welch> {
    let size_a = a.size() as f64;
    let size_b = b.size() as f64;
    let error_a = a.variance()? / size_a;
    let error_b = b.variance()? / size_b;
    let t = (a.mean()? - b.mean()?) / (error_a + error_b).sqrt();
    let df = (error_a + error_b).powi(2) / (error_a.powi(2) / (size_a - 1.0) + error_b.powi(2) / (size_b - 1.0));
    (error_a + error_b > 0.0).then(|| Welch { t, df, p: 2.0 * t_tail(t.abs(), df) })
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct MannWhitney {
    /// Of the first sample.
    pub u: f64,
    /// `None` if all values are equal.
    pub p: Option<f64>,
}

/// Exact if there are no ties and a sample has at most 8 values; else normal, corrected for ties and continuity.
pub fn mann_whitney(a: &Counts, b: &Counts) -> MannWhitney {
    let pooled: Counts = a.0.iter().chain(&b.0).map(|(&value, &times)| (value, times)).collect();
    let [mut u, mut b_below, mut ties] = [0.0; 3];
    for (value, &times) in &pooled.0 {
        let in_b = b.0.get(value).copied().unwrap_or(0) as f64;
        u += (times as f64 - in_b) * (b_below + in_b / 2.0);
        b_below += in_b;
        ties += (times as f64).powi(3) - times as f64;
    }
    let pairs = a.size() as f64 * b.size() as f64;
    let size = pooled.size() as f64;
    let nearer_end = f64::min(u, pairs - u);
    let smaller = a.size().min(b.size()) as usize;
    let tail = if ties == 0.0 && smaller <= 8 {
        exact_tail(nearer_end as usize, smaller, size as usize - smaller)
    } else {
        let spread = (pairs / 12.0 * (size + 1.0 - ties / (size * (size - 1.0)))).sqrt();
        normal_tail((pairs / 2.0 - nearer_end - 0.5) / spread)
    };
    MannWhitney { u, p: (pooled.0.len() > 1).then(|| (2.0 * tail).min(1.0)) }
}

/// The chance of a U of at most `u`, from the coefficients of the Gaussian binomial.
fn exact_tail(u: usize, smaller: usize, larger: usize) -> f64 {
    let mut all = 1.0;
    let mut ways = vec![0i128; u + 1];
    ways[0] = 1;
    for step in 1..=smaller {
        for at in (larger + step..=u).rev() {
            ways[at] -= ways[at - larger - step];
        }
        for at in step..=u {
            ways[at] += ways[at - step];
        }
        all *= (larger + step) as f64 / step as f64;
    }
    ways.iter().sum::<i128>() as f64 / all
}
