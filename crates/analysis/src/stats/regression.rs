//! The one regression: least squares with a fixed effect for each stratum, jackknifed by user.
//!
//! Strata are absorbed, by measuring everything from their means, so a thousand cost no more than two.

use super::Jackknife;
use super::fit::Fit;

/// Rows of terms are padded with zeros to one of these widths, so that loops over them have a fixed length.
const NARROW: usize = 4;
const MEDIUM: usize = 12;
pub const MOST_TERMS: usize = 48;

#[derive(Clone, Copy, Debug)]
pub struct Observation {
    pub user: u32,
    /// Its row in the [`Terms`].
    pub row: u32,
    pub value: f64,
}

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
    /// Each in rising order of user. Some may be empty.
    pub strata: &'a [Vec<Observation>],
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

    /// The slopes of the first `count` terms. `None` for one that the data do not determine.
    pub fn slopes(&self, count: usize) -> Vec<Option<Jackknife>> {
        match self.terms.padded_width {
            NARROW => self.fit::<NARROW>().slopes(count),
            MEDIUM => self.fit::<MEDIUM>().slopes(count),
            _ => self.fit::<MOST_TERMS>().slopes(count),
        }
    }
}
