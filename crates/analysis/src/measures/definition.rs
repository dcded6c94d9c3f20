//! What a measure's file says: the value of one session.

use critlab_logs::{Group, Session};

use super::{Measure, MetricLevel};
use crate::stats::Scale;

/// `None` leaves the session out.
type SessionValue<'a> = dyn Fn(&Session) -> Option<f64> + Send + Sync + 'a;

pub(crate) struct Definition<'a> {
    pub measure: Measure,
    pub scale: Scale,
    pub level: MetricLevel,
    /// The values are logarithms, and means are given back as geometric means.
    pub is_logarithm: bool,
    value: Box<SessionValue<'a>>,
}

impl<'a> Definition<'a> {
    pub fn new(measure: Measure, scale: Scale, value: impl Fn(&Session) -> Option<f64> + Send + Sync + 'a) -> Self {
        Self { measure, scale, level: MetricLevel::Session, is_logarithm: false, value: Box::new(value) }
    }

    pub fn at_level(self, level: MetricLevel) -> Self {
        Self { level, ..self }
    }

    pub fn of_logarithms(self) -> Self {
        Self { is_logarithm: true, ..self }
    }

    /// Visits each value of a group that counts, with its session, in the order of the users.
    #[inline]
    pub fn each_value<'g>(&self, group: &'g Group, visit: impl FnMut(&'g Session, f64)) {
        self.level.each_value(group, &self.value, visit);
    }

    /// For each of a group's users, the sum of their values and the number of them.
    pub fn sums_by_user(&self, group: &Group) -> Vec<[f64; 2]> {
        let mut sums = vec![[0.0; 2]; group.users.len()];
        self.each_value(group, |session, value| {
            let [total, count] = &mut sums[session.member as usize];
            *total += value;
            *count += 1.0;
        });
        sums
    }
}
