//! The one regression: least squares with a fixed effect for each stratum, jackknifed by user.
//!
//! Strata are absorbed, by measuring everything from their means, so a thousand cost no more than two.

use super::fit::Fit;
use super::normal_equations::NormalEquations;
use super::{Jackknife, Strata};

/// Rows of terms are padded with zeros to one of these widths, so that loops over them have a fixed length.
const NARROW: usize = 4;
const MEDIUM: usize = 12;
pub const MOST_TERMS: usize = 48;

/// The explanatory terms, which should be of about unit size. Observations with the same terms may share a row.
#[derive(Clone, Debug)]
pub struct Terms {
    width: usize,
    padded_width: usize,
    values: Vec<f64>,
}

impl Terms {
    /// `width` is at most [`MOST_TERMS`].
    pub fn new(width: usize) -> Self {
        let padded_width = [NARROW, MEDIUM].into_iter().find(|&padded| width <= padded).unwrap_or(MOST_TERMS);
        Self { width, padded_width, values: Vec::new() }
    }

    /// Adds a row, which `write` is to append, and returns its number.
    pub fn add_row(&mut self, write: impl FnOnce(&mut Vec<f64>)) -> u32 {
        let row = self.values.len() / self.padded_width;
        write(&mut self.values);
        self.values.resize((row + 1) * self.padded_width, 0.0);
        row as u32
    }
}

pub struct Regression<'a> {
    pub strata: &'a dyn Strata,
    pub terms: &'a Terms,
    /// Users are numbered below this.
    pub users: usize,
}

impl Regression<'_> {
    fn fit<const WIDTH: usize>(&self) -> Fit<'_, WIDTH> {
        Fit::new(self.strata, self.terms.values.as_chunks().0, self.terms.width, self.users)
    }

    /// Each stratum's mean as it would be at the overall mean of every term. `None` for an empty stratum.
    pub fn adjusted_means(&self) -> Vec<Option<Jackknife>> {
        match self.terms.padded_width {
            NARROW => self.fit::<NARROW>().adjusted_means(),
            MEDIUM => self.fit::<MEDIUM>().adjusted_means(),
            _ => self.fit::<MOST_TERMS>().adjusted_means(),
        }
    }

    /// What adjustment adds to each stratum's mean, if it is too slight to change the means' errors. That takes one
    /// pass over the observations, and is usual in a large log with a random order.
    pub fn slight_adjustments(&self) -> Option<Vec<f64>> {
        if self.terms.padded_width != NARROW {
            return None;
        }
        NormalEquations::<NARROW>::new(self.strata, self.terms.values.as_chunks().0)
            .slight_adjustments(self.terms.width)
    }

    /// The slopes of the first `count` terms. `None` for one that the data do not determine.
    pub fn slopes(&self, count: usize) -> Vec<Option<Jackknife>> {
        match self.terms.padded_width {
            NARROW => self.fit::<NARROW>().slopes(count),
            MEDIUM => self.fit::<MEDIUM>().slopes(count),
            _ => self.fit::<MOST_TERMS>().slopes(count),
        }
    }
}
