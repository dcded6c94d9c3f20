//! Sums for the least-squares slope of an outcome on a yes-or-no treatment, with a fixed effect for each stratum.

/// Sums over the observations in one stratum.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Stratum {
    pub count: f64,
    pub treated: f64,
    pub outcome: f64,
    pub treated_outcome: f64,
}

/// A part in the slope, which is all the covariation over all the variation.
#[derive(Clone, Copy, Debug, Default)]
pub struct Moments {
    pub covariation: f64,
    pub variation: f64,
}

impl Stratum {
    /// The sums of the observations that are not among `part`.
    #[inline]
    pub fn without(&self, part: &Self) -> Self {
        Self {
            count: self.count - part.count,
            treated: self.treated - part.treated,
            outcome: self.outcome - part.outcome,
            treated_outcome: self.treated_outcome - part.treated_outcome,
        }
    }

    #[inline]
    pub fn moments(&self) -> Moments {
        let share = 1.0 / self.count.max(1.0);
        Moments {
            covariation: (self.count * self.treated_outcome - self.treated * self.outcome) * share,
            variation: self.treated * (self.count - self.treated) * share,
        }
    }
}
