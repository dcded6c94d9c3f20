//! The sums of squares and products of a regression, within its strata.

use super::cholesky::{Cholesky, dot};
use super::{Observation, Strata};

/// An adjustment is slight if it explains less than this share of the variance, and inflates no mean's by more.
const SLIGHT: f64 = 1e-4;

pub(super) type Matrix<const WIDTH: usize> = [[f64; WIDTH]; WIDTH];

#[inline(always)]
pub(super) fn add_scaled<const WIDTH: usize>(sum: &mut [f64; WIDTH], vector: &[f64; WIDTH], factor: f64) {
    for term in 0..WIDTH {
        sum[term] += factor * vector[term];
    }
}

/// Adds `factor` times the product of `vector` with itself.
#[inline(always)]
pub(super) fn add_square<const WIDTH: usize>(sum: &mut Matrix<WIDTH>, vector: &[f64; WIDTH], factor: f64) {
    for term in 0..WIDTH {
        add_scaled(&mut sum[term], vector, factor * vector[term]);
    }
}

/// A stratum's size and means.
#[derive(Clone, Copy)]
pub(super) struct Centre<const WIDTH: usize> {
    pub size: usize,
    pub terms: [f64; WIDTH],
    pub value: f64,
}

/// Over one stratum.
#[derive(Clone, Copy)]
struct Totals<const WIDTH: usize> {
    products: Matrix<WIDTH>,
    with_value: [f64; WIDTH],
    terms: [f64; WIDTH],
    values: f64,
    squared_values: f64,
}

impl<const WIDTH: usize> Totals<WIDTH> {
    fn plus(mut self, run: &[Observation], rows: &[[f64; WIDTH]], origin: f64) -> Self {
        for observation in run {
            let terms = &rows[observation.row as usize];
            let value = observation.value - origin;
            add_square(&mut self.products, terms, 1.0);
            add_scaled(&mut self.with_value, terms, value);
            add_scaled(&mut self.terms, terms, 1.0);
            self.values += value;
            self.squared_values += value * value;
        }
        self
    }
}

pub(super) struct NormalEquations<const WIDTH: usize> {
    pub centres: Vec<Centre<WIDTH>>,
    /// Of the terms with each other, and with the value.
    pub products: Matrix<WIDTH>,
    pub with_value: [f64; WIDTH],
    /// Each term's sum of squares about zero.
    pub sizes: [f64; WIDTH],
    /// Of the values' distances from their strata's means.
    pub squares: f64,
}

impl<const WIDTH: usize> NormalEquations<WIDTH> {
    pub fn new(strata: &dyn Strata, rows: &[[f64; WIDTH]]) -> Self {
        let mut equations = Self {
            centres: Vec::with_capacity(strata.count()),
            products: [[0.0; WIDTH]; WIDTH],
            with_value: [0.0; WIDTH],
            sizes: [0.0; WIDTH],
            squares: 0.0,
        };
        for stratum in 0..strata.count() {
            equations.add_stratum(strata, stratum, rows);
        }
        equations
    }

    fn add_stratum(&mut self, strata: &dyn Strata, stratum: usize, rows: &[[f64; WIDTH]]) {
        let zeros = [0.0; WIDTH];
        let mut totals =
            Totals { products: [zeros; WIDTH], with_value: zeros, terms: zeros, values: 0.0, squared_values: 0.0 };
        let mut size = 0;
        // Products about a nearby value keep their digits where the mean is huge.
        let mut origin = 0.0;
        strata.each_run(stratum, &mut |run| {
            if let (0, Some(first)) = (size, run.first()) {
                origin = first.value;
            }
            totals = totals.plus(run, rows, origin);
            size += run.len();
        });
        let count = size.max(1) as f64;
        for (term, row) in totals.products.iter().enumerate() {
            self.sizes[term] += row[term];
            add_scaled(&mut self.products[term], row, 1.0);
        }
        add_square(&mut self.products, &totals.terms, -1.0 / count);
        add_scaled(&mut self.with_value, &totals.with_value, 1.0);
        add_scaled(&mut self.with_value, &totals.terms, -totals.values / count);
        self.squares += (totals.squared_values - totals.values * totals.values / count).max(0.0);
        self.centres.push(Centre {
            size,
            terms: totals.terms.map(|sum| sum / count),
            value: origin + totals.values / count,
        });
    }

    pub fn observations(&self) -> usize {
        self.centres.iter().map(|centre| centre.size).sum()
    }

    /// The factor of the equations in the first `width` terms, and the slopes.
    pub fn solve(&self, width: usize) -> (Cholesky, [f64; WIDTH]) {
        let factor = Cholesky::new(&self.sizes[..width], |row, column| self.products[row][column]);
        let mut slopes = self.with_value;
        factor.solve(&mut slopes[..width]);
        (factor, slopes)
    }

    /// For each stratum, how far the overall means of the terms lie from its means.
    pub fn loadings(&self) -> Vec<[f64; WIDTH]> {
        let total = self.observations() as f64;
        let mut overall = [0.0; WIDTH];
        for centre in &self.centres {
            add_scaled(&mut overall, &centre.terms, centre.size as f64 / total);
        }
        self.centres.iter().map(|centre| std::array::from_fn(|term| overall[term] - centre.terms[term])).collect()
    }

    pub fn slight_adjustments(&self, width: usize) -> Option<Vec<f64>> {
        let (factor, slopes) = self.solve(width);
        let loadings = self.loadings();
        let is_balanced = |(centre, loadings): (&Centre<WIDTH>, &[f64; WIDTH])| {
            centre.size == 0 || factor.unit_variance(&loadings[..width]) * (centre.size as f64) < SLIGHT
        };
        let explains_little = dot(&slopes, &self.with_value) <= SLIGHT * self.squares;
        let is_slight = explains_little && self.centres.iter().zip(&loadings).all(is_balanced);
        is_slight.then(|| loadings.iter().map(|loadings| dot(loadings, &slopes)).collect())
    }
}
