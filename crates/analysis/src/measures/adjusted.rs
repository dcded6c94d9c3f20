//! One regression of a measure on the groups and on what comparisons allow for.

use critlab_logs::Trial;

use super::Definition;
use crate::adjust::{Adjustment, Unit};
use crate::stats::{Jackknife, Observation, Regression, Strata, Terms};

/// Observations are made about this many at a time, which stay in the cache.
const RUN: usize = 512;

/// With fewer users, the whole regression is cheap, and is always done.
const MANY_USERS: usize = 10_000;

pub(super) enum Adjusted {
    /// For each group.
    Means(Vec<Option<Jackknife>>),
    /// What to add to each group's observed mean, whose error stands.
    Slightly(Vec<f64>),
}

struct Groups<'a> {
    trial: &'a Trial,
    definition: &'a Definition<'a>,
}

impl Groups<'_> {
    #[inline]
    fn each_observation(
        &self,
        position: usize,
        mut row_of: impl FnMut(&Unit) -> u32,
        mut visit: impl FnMut(Observation),
    ) {
        let group = &self.trial.groups[position];
        self.definition.each_value(group, |session, value| {
            let user = group.users[session.member as usize];
            let row = row_of(&Unit { group: position, user, session, level: self.definition.level });
            visit(Observation { user, row, value });
        });
    }
}

/// Makes the observations afresh for each pass, where their rows of terms are known beforehand.
struct Streamed<'a, RowOf> {
    groups: Groups<'a>,
    row_of: RowOf,
}

impl<RowOf: Fn(&Unit) -> u32> Strata for Streamed<'_, RowOf> {
    fn count(&self) -> usize {
        self.groups.trial.groups.len()
    }

    fn each_run(&self, stratum: usize, visit: &mut dyn FnMut(&[Observation])) {
        let mut run: Vec<Observation> = Vec::with_capacity(2 * RUN);
        self.groups.each_observation(stratum, &self.row_of, |observation| {
            if run.len() >= RUN && run[run.len() - 1].user != observation.user {
                visit(&run);
                run.clear();
            }
            run.push(observation);
        });
        visit(&run);
    }
}

pub(super) fn adjust(trial: &Trial, definition: &Definition, adjustment: &Adjustment) -> Adjusted {
    let groups = Groups { trial, definition };
    if let Some((terms, row_of)) = adjustment.shared_rows() {
        let regression = Regression { strata: &Streamed { groups, row_of }, terms: &terms, users: trial.users };
        if trial.users >= MANY_USERS
            && let Some(additions) = regression.slight_adjustments()
        {
            return Adjusted::Slightly(additions);
        }
        return Adjusted::Means(regression.adjusted_means());
    }
    let mut terms = Terms::new(adjustment.width());
    let mut strata = vec![Vec::new(); trial.groups.len()];
    for (position, stratum) in strata.iter_mut().enumerate() {
        let add_row = |unit: &Unit| terms.add_row(|row| adjustment.write_terms(unit, row));
        groups.each_observation(position, add_row, |observation| stratum.push(observation));
    }
    Adjusted::Means(Regression { strata: &strata, terms: &terms, users: trial.users }.adjusted_means())
}
