//! The least-squares slope of an outcome on a yes-or-no treatment, with a fixed effect for each stratum.

use super::{Jackknife, LeftOut};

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
    pub fn add(&mut self, other: &Self, sign: f64) {
        self.count += sign * other.count;
        self.treated += sign * other.treated;
        self.outcome += sign * other.outcome;
        self.treated_outcome += sign * other.treated_outcome;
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

/// For strata that users share. `each_user` is called twice, and visits the users in rising order, each
/// with their sums in the strata that they have. `None` if no stratum has both treatments.
pub fn stratified_slope(
    strata: usize,
    each_user: impl Fn(&mut dyn FnMut(u32, &[(usize, Stratum)])),
) -> Option<Jackknife> {
    let mut totals = vec![Stratum::default(); strata];
    each_user(&mut |_, user_strata| {
        for (stratum, sums) in user_strata {
            totals[*stratum].add(sums, 1.0);
        }
    });
    let moments: Vec<Moments> = totals.iter().map(Stratum::moments).collect();
    let mut all = Moments::default();
    for part in &moments {
        all.covariation += part.covariation;
        all.variation += part.variation;
    }
    if all.variation <= 0.0 {
        return None;
    }
    let slope = all.covariation / all.variation;
    let mut left_out = Vec::new();
    each_user(&mut |user, user_strata| {
        let mut lost = Moments::default();
        for (stratum, sums) in user_strata {
            let mut others = totals[*stratum];
            others.add(sums, -1.0);
            let without = others.moments();
            lost.covariation = lost.covariation + moments[*stratum].covariation - without.covariation;
            lost.variation = lost.variation + moments[*stratum].variation - without.variation;
        }
        if lost.variation > 0.0 {
            let remaining = all.variation - lost.variation;
            let shift =
                if remaining > 1e-9 { (slope * lost.variation - lost.covariation) / remaining } else { f64::NAN };
            left_out.push(LeftOut { user, shift, weight: lost.variation });
        }
    });
    Some(Jackknife::new(slope, left_out.into_iter()))
}
