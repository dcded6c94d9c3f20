//! The sums of squares and products of a regression, within its strata.

use super::Observation;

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

/// A stratum's means.
#[derive(Clone, Copy)]
pub(super) struct Centre<const WIDTH: usize> {
    pub terms: [f64; WIDTH],
    pub value: f64,
}

pub(super) struct NormalEquations<const WIDTH: usize> {
    pub centres: Vec<Centre<WIDTH>>,
    /// Of the terms with each other, and with the value.
    pub products: Matrix<WIDTH>,
    pub with_value: [f64; WIDTH],
    /// Each term's sum of squares about zero.
    pub sizes: [f64; WIDTH],
    /// The greatest distance of a value from its stratum's first.
    pub reach: f64,
}

impl<const WIDTH: usize> NormalEquations<WIDTH> {
    pub fn new(strata: &[Vec<Observation>], rows: &[[f64; WIDTH]]) -> Self {
        let mut equations = Self {
            centres: Vec::with_capacity(strata.len()),
            products: [[0.0; WIDTH]; WIDTH],
            with_value: [0.0; WIDTH],
            sizes: [0.0; WIDTH],
            reach: 0.0,
        };
        for stratum in strata {
            equations.add_stratum(stratum, rows);
        }
        equations
    }

    fn add_stratum(&mut self, stratum: &[Observation], rows: &[[f64; WIDTH]]) {
        // Products about a nearby value keep their digits where the mean is huge.
        let origin = stratum.first().map_or(0.0, |first| first.value);
        let mut products = [[0.0; WIDTH]; WIDTH];
        let mut with_value = [0.0; WIDTH];
        let mut term_sums = [0.0; WIDTH];
        let mut value_sum = 0.0;
        for observation in stratum {
            let terms = &rows[observation.row as usize];
            let value = observation.value - origin;
            add_square(&mut products, terms, 1.0);
            add_scaled(&mut with_value, terms, value);
            add_scaled(&mut term_sums, terms, 1.0);
            value_sum += value;
            if value.abs() > self.reach {
                self.reach = value.abs();
            }
        }
        let count = stratum.len().max(1) as f64;
        for (term, row) in products.iter().enumerate() {
            self.sizes[term] += row[term];
            add_scaled(&mut self.products[term], row, 1.0);
        }
        add_square(&mut self.products, &term_sums, -1.0 / count);
        add_scaled(&mut self.with_value, &with_value, 1.0);
        add_scaled(&mut self.with_value, &term_sums, -value_sum / count);
        self.centres.push(Centre { terms: term_sums.map(|sum| sum / count), value: origin + value_sum / count });
    }
}
