//! What a column has one value for. A value counts once, however many sessions repeat it.

use critlab_logs::{Group, Session, Trial};

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum MetricLevel {
    Session,
    UserAndGroup,
    User,
}

impl MetricLevel {
    pub(super) fn of(trial: &Trial, value: impl Fn(&Session) -> Option<f64>) -> Self {
        let mut earlier_values = vec![None; trial.users];
        let mut has_repeats = false;
        let mut spans_groups = false;
        let mut differs_by_group = false;
        for (user, sessions) in trial.groups.iter().flat_map(Group::by_user) {
            has_repeats |= sessions.len() > 1;
            let mut values = sessions.iter().filter_map(&value);
            let Some(first) = values.next() else { continue };
            if values.any(|other| other != first) {
                return Self::Session;
            }
            if let Some(earlier) = earlier_values[user as usize].replace(first) {
                spans_groups = true;
                differs_by_group |= earlier != first;
            }
        }
        if differs_by_group && has_repeats {
            Self::UserAndGroup
        } else if !differs_by_group && (has_repeats || spans_groups) {
            Self::User
        } else {
            Self::Session
        }
    }

    /// How many values a group would have if none were missing.
    pub(crate) fn units(self, group: &Group) -> usize {
        if self == Self::Session { group.size() } else { group.users.len() }
    }

    /// Visits each value of a group that counts, with its session, in the order of the users.
    #[inline]
    pub(crate) fn each_value<'a, T>(
        self,
        group: &'a Group,
        value: impl Fn(&Session) -> Option<T>,
        mut visit: impl FnMut(&'a Session, T),
    ) {
        let mut last_member = None;
        for session in group.parts.iter().flatten() {
            let is_repeat = self != Self::Session && last_member == Some(session.member);
            if !is_repeat && let Some(value) = value(session) {
                last_member = Some(session.member);
                visit(session, value);
            }
        }
    }
}
