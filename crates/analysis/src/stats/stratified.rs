//! The least-squares slope of an outcome on a yes-or-no treatment, with a fixed effect for each stratum.

use super::Jackknife;

/// Sums over the observations in one stratum.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Stratum {
    pub count: f64,
    pub treated: f64,
    pub outcome: f64,
    pub treated_outcome: f64,
}

impl Stratum {
    pub fn add(&mut self, other: &Self, sign: f64) {
        self.count += sign * other.count;
        self.treated += sign * other.treated;
        self.outcome += sign * other.outcome;
        self.treated_outcome += sign * other.treated_outcome;
    }

    /// Its part in the slope's numerator and denominator.
    #[inline]
    pub fn moments(&self) -> [f64; 2] {
        let share = 1.0 / self.count.max(1.0);
        let covariation = self.count * self.treated_outcome - self.treated * self.outcome;
        [covariation * share, self.treated * (self.count - self.treated) * share]
    }
}

/// For strata that users share. `each_user` is called twice, and visits the users in rising order, each
/// with their sums in the strata that they have. `None` if no stratum has both treatments.
pub fn stratified_slope(
    strata: usize,
    each_user: impl Fn(&mut dyn FnMut(u32, &[(usize, Stratum)])),
) -> Option<Jackknife> {
    let mut totals = vec![Stratum::default(); strata];
    each_user(&mut |_, own| own.iter().for_each(|(stratum, sums)| totals[*stratum].add(sums, 1.0)));
    let moments: Vec<[f64; 2]> = totals.iter().map(Stratum::moments).collect();
    let [top, bottom] = moments.iter().fold([0.0; 2], |sum, own| [sum[0] + own[0], sum[1] + own[1]]);
    if bottom <= 0.0 {
        return None;
    }
    let (slope, mut shifts) = (top / bottom, Vec::new());
    each_user(&mut |user, own| {
        let mut lost = [0.0; 2];
        for (stratum, sums) in own {
            let mut rest = totals[*stratum];
            rest.add(sums, -1.0);
            let (with, without) = (moments[*stratum], rest.moments());
            lost = [lost[0] + with[0] - without[0], lost[1] + with[1] - without[1]];
        }
        let left = if bottom - lost[1] > 1e-9 { bottom - lost[1] } else { f64::NAN };
        shifts.extend((lost[1] > 0.0).then_some((user, (slope * lost[1] - lost[0]) / left, lost[1])));
    });
    Some(Jackknife::new(slope, shifts.into_iter()))
}
