//! The papers' tests. They take sessions as independent, which sessions by one person are not.

use std::collections::BTreeMap;

use super::distribution::{normal_tail, t_tail};

/// Whole numbers, as how often each occurs.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Counts(BTreeMap<u32, u64>);

impl FromIterator<(u32, u64)> for Counts {
    fn from_iter<I: IntoIterator<Item = (u32, u64)>>(values: I) -> Self {
        let mut counts = BTreeMap::new();
        values.into_iter().for_each(|(value, times)| *counts.entry(value).or_default() += times);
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
        let at = |position: u64| {
            let mut passed = 0;
            self.0.iter().find_map(|(&value, times)| {
                passed += times;
                (passed > position).then_some(f64::from(value))
            })
        };
        Some((at(self.size().checked_sub(1)? / 2)? + at(self.size() / 2)?) / 2.0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Welch {
    pub t: f64,
    pub df: f64,
    pub p: f64,
}

/// `None` unless each sample has two values and one of them varies.
pub fn welch(a: &Counts, b: &Counts) -> Option<Welch> {
    let (size_a, size_b) = (a.size() as f64, b.size() as f64);
    let (error_a, error_b) = (a.variance()? / size_a, b.variance()? / size_b);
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
    let (mut u, mut b_below, mut ties) = (0.0, 0.0, 0.0);
    for (value, &times) in &pooled.0 {
        let in_b = b.0.get(value).copied().unwrap_or(0) as f64;
        u += (times as f64 - in_b) * (b_below + in_b / 2.0);
        b_below += in_b;
        ties += (times as f64).powi(3) - times as f64;
    }
    let (pairs, size) = (a.size() as f64 * b.size() as f64, pooled.size() as f64);
    let (nearer_end, smaller) = (u.min(pairs - u), a.size().min(b.size()) as usize);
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
    let (mut ways, mut all) = (vec![0i128; u + 1], 1.0);
    ways[0] = 1;
    for step in 1..=smaller {
        (larger + step..=u).rev().for_each(|at| ways[at] -= ways[at - larger - step]);
        (step..=u).for_each(|at| ways[at] += ways[at - step]);
        all *= (larger + step) as f64 / step as f64;
    }
    ways.iter().sum::<i128>() as f64 / all
}
