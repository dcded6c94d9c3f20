//! Solves the normal equations of a regression whose terms may repeat each other.

/// A term is redundant if the earlier ones explain all but this share of its sum of squares.
const REDUNDANT: f64 = 1e-10;

/// The factor `L` of `L Lᵀ`. A redundant term has a zero column, and its slope is held at zero.
#[derive(Clone, Debug)]
pub(super) struct Cholesky {
    lower: Vec<Vec<f64>>,
}

#[inline(always)]
pub(super) fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

impl Cholesky {
    /// `sizes` has each term's sum of squares before anything was taken from it.
    pub fn new(sizes: &[f64], entry: impl Fn(usize, usize) -> f64) -> Self {
        let mut lower: Vec<Vec<f64>> = Vec::with_capacity(sizes.len());
        for (term, size) in sizes.iter().enumerate() {
            let mut row = Vec::with_capacity(term + 1);
            for (earlier, above) in lower.iter().enumerate() {
                let rest = entry(term, earlier) - dot(&row, above);
                row.push(if above[earlier] > 0.0 { rest / above[earlier] } else { 0.0 });
            }
            let rest = entry(term, term) - dot(&row, &row);
            row.push(if rest > REDUNDANT * size { rest.sqrt() } else { 0.0 });
            lower.push(row);
        }
        Self { lower }
    }

    /// Replaces `vector` by `L⁻¹ vector`. Returns the most that a redundant term was left to account for.
    fn forward(&self, vector: &mut [f64]) -> f64 {
        let mut unexplained = 0.0f64;
        for (term, row) in self.lower.iter().enumerate() {
            let rest = vector[term] - dot(&row[..term], vector);
            if row[term] > 0.0 {
                vector[term] = rest / row[term];
            } else {
                vector[term] = 0.0;
                unexplained = unexplained.max(rest.abs());
            }
        }
        unexplained
    }

    /// Replaces the right-hand side by the solution.
    pub fn solve(&self, vector: &mut [f64]) {
        self.forward(vector);
        for (term, row) in self.lower.iter().enumerate().rev().filter(|(term, row)| row[*term] > 0.0) {
            vector[term] /= row[term];
            for earlier in 0..term {
                vector[earlier] -= row[earlier] * vector[term];
            }
        }
    }

    /// The variance of this combination of the slopes, if errors were independent with variance 1.
    /// Infinite if the data do not determine it.
    pub fn unit_variance(&self, combination: &[f64]) -> f64 {
        let mut whitened = combination.to_vec();
        let unexplained = self.forward(&mut whitened);
        if unexplained > 1e-6 { f64::INFINITY } else { dot(&whitened, &whitened) }
    }
}
