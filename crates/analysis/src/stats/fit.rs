//! A fitted regression, and how it moves when each user is left out.

use std::sync::Arc;

use super::cholesky::{Cholesky, dot};
use super::normal_equations::{Centre, Matrix, NormalEquations, add_scaled, add_square};
use super::shared::{SharedError, Slopes};
use super::{Jackknife, LeftOut, Observation, Strata};

/// With more users, one user's absence hardly changes the normal equations, and they are not solved again.
const MOST_USERS_REFITTED: usize = 2000;

/// A residual below this share of the values' standard deviation is rounding.
const ROUNDING: f64 = 1e-10;

pub(super) struct Fit<'a, const WIDTH: usize> {
    strata: &'a dyn Strata,
    rows: &'a [[f64; WIDTH]],
    width: usize,
    equations: NormalEquations<WIDTH>,
    factor: Cholesky,
    slopes: [f64; WIDTH],
    rounding: f64,
    /// For each user, how the slopes move without them.
    shifts: Vec<[f64; WIDTH]>,
    is_present: Vec<bool>,
}

impl<'a, const WIDTH: usize> Fit<'a, WIDTH> {
    pub fn new(strata: &'a dyn Strata, rows: &'a [[f64; WIDTH]], width: usize, users: usize) -> Self {
        let equations = NormalEquations::new(strata, rows);
        let (factor, slopes) = equations.solve(width);
        let rounding = ROUNDING * (equations.squares / equations.observations() as f64).sqrt();
        let mut fit = Self {
            strata,
            rows,
            width,
            equations,
            factor,
            slopes,
            rounding,
            shifts: Vec::new(),
            is_present: Vec::new(),
        };
        fit.leave_each_user_out(users);
        fit
    }

    /// Visits the observations of each user in a stratum.
    #[inline(always)]
    fn each_user(&self, stratum: usize, mut visit: impl FnMut(&[Observation])) {
        self.strata.each_run(stratum, &mut |run| {
            for observations in run.chunk_by(|a, b| a.user == b.user) {
                visit(observations);
            }
        });
    }

    /// An observation's terms, measured from their stratum's means, and its residual.
    #[inline(always)]
    fn centred(&self, observation: &Observation, centre: &Centre<WIDTH>) -> ([f64; WIDTH], f64) {
        let mut terms = self.rows[observation.row as usize];
        add_scaled(&mut terms, &centre.terms, -1.0);
        let residual = observation.value - centre.value - dot(&terms, &self.slopes);
        (terms, if residual.abs() > self.rounding { residual } else { 0.0 })
    }

    /// A row of the inverse of the normal equations.
    fn inverse_row(&self, term: usize) -> [f64; WIDTH] {
        let mut row = [0.0; WIDTH];
        row[term] = 1.0;
        self.factor.solve(&mut row[..self.width]);
        row
    }

    /// A user takes with them their own products, and the difference that they made to their strata's means.
    fn leave_each_user_out(&mut self, users: usize) {
        let mut scores = vec![[0.0; WIDTH]; users];
        let mut is_present = vec![false; users];
        let refitted = if users <= MOST_USERS_REFITTED { users } else { 0 };
        let mut products_taken: Vec<Matrix<WIDTH>> = vec![[[0.0; WIDTH]; WIDTH]; refitted];
        for (stratum, centre) in self.equations.centres.iter().enumerate() {
            self.each_user(stratum, |observations| {
                let user = observations[0].user as usize;
                let mut score = scores[user];
                let mut term_sums = [0.0; WIDTH];
                let mut residual_sum = 0.0;
                for observation in observations {
                    let (terms, residual) = self.centred(observation, centre);
                    add_scaled(&mut score, &terms, residual);
                    add_scaled(&mut term_sums, &terms, 1.0);
                    residual_sum += residual;
                    if let Some(taken) = products_taken.get_mut(user) {
                        add_square(taken, &terms, 1.0);
                    }
                }
                let others = (centre.size - observations.len()).max(1) as f64;
                add_scaled(&mut score, &term_sums, residual_sum / others);
                if let Some(taken) = products_taken.get_mut(user) {
                    add_square(taken, &term_sums, 1.0 / others);
                }
                scores[user] = score;
                is_present[user] = true;
            });
        }
        let inverse: Vec<[f64; WIDTH]> = (0..self.width).map(|term| self.inverse_row(term)).collect();
        for (user, score) in scores.iter_mut().enumerate() {
            let mut shift = [0.0; WIDTH];
            if let Some(taken) = products_taken.get(user) {
                let remaining = |row: usize, column: usize| self.equations.products[row][column] - taken[row][column];
                add_scaled(&mut shift, score, -1.0);
                Cholesky::new(&self.equations.sizes[..self.width], remaining).solve(&mut shift[..self.width]);
            } else {
                for (row, part) in inverse.iter().zip(*score) {
                    add_scaled(&mut shift, row, -part);
                }
            }
            *score = shift;
        }
        self.shifts = scores;
        self.is_present = is_present;
    }

    /// The jackknife's covariance of the slopes, and its factor (n - 1) / n.
    fn slope_covariance(&self) -> (Vec<Vec<f64>>, f64) {
        let users = self.is_present.iter().filter(|&&is_present| is_present).count() as f64;
        let mut products = [[0.0; WIDTH]; WIDTH];
        let mut sums = [0.0; WIDTH];
        for shift in &self.shifts {
            add_square(&mut products, shift, 1.0);
            add_scaled(&mut sums, shift, 1.0);
        }
        add_square(&mut products, &sums, -1.0 / users);
        let shrinkage = (users - 1.0) / users;
        let shrunk = |row: &[f64; WIDTH]| row[..self.width].iter().map(|product| product * shrinkage).collect();
        (products[..self.width].iter().map(shrunk).collect(), shrinkage)
    }

    /// How a stratum's mean moves without one user, apart from what the slopes do to every stratum.
    #[inline(always)]
    fn left_out(&self, observations: &[Observation], centre: &Centre<WIDTH>) -> LeftOut {
        let user = observations[0].user;
        let mut residual_sum = 0.0;
        for observation in observations {
            let (terms, residual) = self.centred(observation, centre);
            residual_sum += residual - dot(&terms, &self.shifts[user as usize]);
        }
        let others = (centre.size - observations.len()) as f64;
        LeftOut { user, shift: -residual_sum / others, weight: observations.len() as f64 }
    }

    pub fn adjusted_means(self) -> Vec<Option<Jackknife>> {
        let (covariance, shrinkage) = self.slope_covariance();
        let slopes = Arc::new(Slopes { covariance, normal_equations: self.factor.clone() });
        let mut left_out = Vec::new();
        let mut means = Vec::new();
        for (stratum, (centre, loadings)) in self.equations.centres.iter().zip(self.equations.loadings()).enumerate() {
            left_out.clear();
            self.each_user(stratum, |observations| left_out.push(self.left_out(observations, centre)));
            let mut mean = Jackknife::new(centre.value + dot(&loadings, &self.slopes), left_out.iter().copied());
            let mut covariances = [0.0; WIDTH];
            mean.influences.each(|user, influence| {
                add_scaled(&mut covariances, &self.shifts[user as usize], influence.deviation);
            });
            mean.shared = Some(SharedError {
                slopes: slopes.clone(),
                loadings: loadings[..self.width].to_vec(),
                covariances: covariances[..self.width].iter().map(|sum| sum * shrinkage.sqrt()).collect(),
                plain_variance: 1.0 / centre.size as f64,
            });
            means.push((centre.size > 0).then_some(mean));
        }
        means
    }

    /// A user's weight in a slope is the sum of the squares of the multipliers that their values have in it.
    fn slope(&self, term: usize) -> Option<Jackknife> {
        let mut only_this = vec![0.0; self.width];
        only_this[term] = 1.0;
        if self.factor.unit_variance(&only_this).is_infinite() {
            return None;
        }
        let inverse_row = self.inverse_row(term);
        let mut weights = vec![0.0; self.shifts.len()];
        for (stratum, centre) in self.equations.centres.iter().enumerate() {
            self.strata.each_run(stratum, &mut |run| {
                for observation in run {
                    let (terms, _) = self.centred(observation, centre);
                    weights[observation.user as usize] += dot(&terms, &inverse_row).powi(2);
                }
            });
        }
        let users = self.shifts.iter().zip(&weights).zip(0..);
        let left_out = users.map(|((shift, &weight), user)| LeftOut { user, shift: shift[term], weight });
        Some(Jackknife::new(self.slopes[term], left_out.filter(|left_out| left_out.weight > 0.0)))
    }

    pub fn slopes(self, count: usize) -> Vec<Option<Jackknife>> {
        (0..count).map(|term| self.slope(term)).collect()
    }
}
