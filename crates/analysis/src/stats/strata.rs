//! The observations of a regression, which need not all be in memory at once.

#[derive(Clone, Copy, Debug)]
pub struct Observation {
    pub user: u32,
    /// Its row in the [`Terms`](super::Terms).
    pub row: u32,
    pub value: f64,
}

pub trait Strata {
    fn count(&self) -> usize;

    /// Visits a stratum's observations in rising order of user, in runs that split no user's. It may have none.
    fn each_run(&self, stratum: usize, visit: &mut dyn FnMut(&[Observation]));
}

impl Strata for Vec<Vec<Observation>> {
    fn count(&self) -> usize {
        self.len()
    }

    fn each_run(&self, stratum: usize, visit: &mut dyn FnMut(&[Observation])) {
        visit(&self[stratum]);
    }
}
