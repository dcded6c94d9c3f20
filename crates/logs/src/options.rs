use std::collections::{BTreeMap, BTreeSet};

use critlab_recommender_core::syntax::Syntax;
use critlab_tables::number::Decimal;
use critlab_tables::time::{DateOrder, TimeUnit};
use critlab_tables::{ReadOptions, Source, name_key, same_name};

use crate::{Action, Condition, Role};

/// How to read a log, and which of its sessions to keep.
#[derive(Clone, Default)]
pub struct LogOptions {
    pub read: ReadOptions,
    /// The log's own names for columns. An empty name means that no column has the role.
    pub columns: BTreeMap<Role, String>,
    pub actions: BTreeMap<String, Action>,
    pub syntax: Syntax,
    pub dates: Option<DateOrder>,
    pub time_unit: Option<TimeUnit>,
    pub time_format: Option<String>,
    pub decimal: Option<Decimal>,
    /// Rows that share a cycle are the parts of one turn.
    pub parts: bool,
    /// Only rows that meet these are cycles.
    pub only_rows: Vec<Condition>,
    /// Rows after a session's first ending are counted and dropped, where they would be a fault.
    pub stop_at_ending: bool,
    /// Tables of values for each session or user, and further names that their keys may have.
    pub joins: Vec<Source>,
    pub join_keys: Vec<(Role, String)>,
    /// How many files in the log's folders were not read.
    pub passed_over: usize,
    pub skip_invalid: bool,
    pub keep_ids: bool,
    pub focus: Option<String>,
    /// The columns whose values make the groups, in place of `strategy`.
    pub by: Vec<String>,
    pub conditions: Vec<Condition>,
    /// A user is left out if any of their sessions meets one of these.
    pub exclude_users_where: Vec<Condition>,
    pub exclude_users: BTreeSet<String>,
    pub exclude_sessions: BTreeSet<String>,
    /// Columns of which every value is kept for each session.
    pub metrics: Vec<String>,
}

impl LogOptions {
    /// The name that a role's column would have in a log of cycles.
    pub(crate) fn column(&self, role: Role) -> Option<&str> {
        let is_taken = || role != Role::Session && self.columns.values().any(|name| same_name(name, role.name()));
        match self.columns.get(&role) {
            Some(name) => Some(name.as_str()).filter(|name| !name.is_empty()),
            None => (role.goes_by_name() && !is_taken()).then(|| role.name()),
        }
    }

    /// The key under which the values of a column, named by a user, are kept.
    pub fn attribute_key(&self, name: &str) -> String {
        let has_column = |role: &Role| self.column(*role).is_some_and(|column| same_name(column, name));
        let by_name = Role::named(name).filter(|&role| self.column(role).is_some());
        by_name.or_else(|| Role::all().find(has_column)).map_or_else(|| name_key(name), |role| role.name().into())
    }

    pub(crate) fn read_options(&self) -> ReadOptions {
        let keys =
            |roles: &[Role]| roles.iter().filter_map(|&role| self.column(role)).map(name_key).collect::<Vec<_>>();
        let mapped = self.columns.values().filter(|name| !name.is_empty()).map(|name| name_key(name));
        ReadOptions {
            header_names: keys(&[Role::Session]).into_iter().chain(mapped).collect(),
            turn_names: keys(&[Role::Action, Role::Critique, Role::Cycle]),
            session_name: (!self.columns.contains_key(&Role::Session)).then(|| Role::Session.name().into()),
            offered_name: keys(&[Role::Offered]).pop(),
            placeholders: true,
            ..self.read.clone()
        }
    }
}
