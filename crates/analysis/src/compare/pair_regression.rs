//! The shared regression on two groups alone, with strata and leading terms of the caller's choice.

use crate::adjust::{Adjustment, Unit};
use crate::measures::{Context, Definition};
use crate::stats::{Jackknife, Observation, Regression, Terms};

pub(super) struct PairRegression<'a> {
    pub context: &'a Context<'a>,
    pub definition: &'a Definition<'a>,
    pub adjustment: &'a Adjustment<'a>,
    /// `a`, then `b`.
    pub pair: [usize; 2],
}

impl PairRegression<'_> {
    /// The slopes of the `leading` terms, which come before the adjustment's.
    ///
    /// `stratum_of` leaves a unit out by giving `None`. `write_leading` is told the unit, and 1 if it is in `b`.
    pub fn slopes(
        &self,
        leading: usize,
        stratum_of: impl Fn(&Unit) -> Option<usize>,
        write_leading: impl Fn(&Unit, f64, &mut Vec<f64>),
    ) -> Vec<Option<Jackknife>> {
        let groups = &self.context.trial.groups;
        // Numbered afresh, so that the cost does not grow with the users of other groups.
        let mut users = self.pair.map(|group| groups[group].users.as_slice()).concat();
        users.sort();
        users.dedup();

        let mut terms = Terms::new(leading + self.adjustment.width());
        let mut placed = Vec::new();
        for (position, is_b) in self.pair.into_iter().zip([0.0, 1.0]) {
            let group = &groups[position];
            let mut number = 0;
            self.definition.each_value(group, |session, value| {
                let user = group.users[session.member as usize];
                let unit = Unit { group: position, user, session, level: self.definition.level };
                let Some(stratum) = stratum_of(&unit) else { return };
                while users[number] < user {
                    number += 1;
                }
                let row = terms.add_row(|row| {
                    write_leading(&unit, is_b, row);
                    self.adjustment.write_terms(&unit, row);
                });
                placed.push((stratum, Observation { user: number as u32, row, value }));
            });
        }
        placed.sort_by_key(|(stratum, observation)| (*stratum, observation.user));
        let strata = placed.chunk_by(|(a, _), (b, _)| a == b);
        let strata: Vec<Vec<Observation>> =
            strata.map(|stratum| stratum.iter().map(|&(_, observation)| observation).collect()).collect();
        Regression { strata: &strata, terms: &terms, users: users.len() }.slopes(leading)
    }
}
