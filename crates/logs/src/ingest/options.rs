use std::collections::{BTreeMap, BTreeSet};

use critlab_recommender_core::syntax::Syntax;
use critlab_tables::time::DateOrder;
use critlab_tables::{ReadOptions, Source, same_name};

use super::{Action, Role};

/// How to read a log, and which of its sessions to keep.
#[derive(Clone, Default)]
pub struct LogOptions {
    pub read: ReadOptions,
    /// The log's own names for columns. An empty name means that no column has the role.
    pub columns: BTreeMap<Role, String>,
    pub actions: BTreeMap<String, Action>,
    pub syntax: Syntax,
    pub dates: Option<DateOrder>,
    /// Rows that share a cycle are the parts of one critique.
    pub parts: bool,
    /// Only rows that meet these are cycles.
    pub only_rows: Vec<Condition>,
    /// Tables of values for each session or user.
    pub joins: Vec<Source>,
    pub skip_invalid: bool,
    pub focus: Option<String>,
    /// The columns whose values make the groups, in place of `strategy`.
    pub by: Vec<String>,
    pub conditions: Vec<Condition>,
    pub exclude_users: BTreeSet<String>,
    pub exclude_sessions: BTreeSet<String>,
    /// Columns to keep for each session, besides those above.
    pub metrics: Vec<String>,
}

/// `COLUMN=VALUE` or `COLUMN!=VALUE`.
#[derive(Clone, Debug, PartialEq)]
pub struct Condition {
    pub column: String,
    pub value: String,
    pub is_equal: bool,
}

impl Condition {
    pub fn parse(text: &str) -> Option<Self> {
        let (column, value) = text.split_once('=')?;
        let name = column.trim_end_matches('!').trim();
        let value = value.strip_prefix('=').filter(|_| !column.ends_with('!')).map_or(value, str::trim_start);
        (!name.is_empty()).then(|| Self {
            column: name.into(),
            value: value.trim().into(),
            is_equal: !column.ends_with('!'),
        })
    }

    /// Ids are compared exactly, and other values whatever their letter case. `3.0` is `3`.
    pub(super) fn names(&self, cell: &str, is_id: bool) -> bool {
        let is_same_number = || {
            self.value
                .parse::<f64>()
                .is_ok_and(|value| cell.contains('.') != self.value.contains('.') && cell.parse() == Ok(value))
        };
        cell == self.value || (!is_id && (same_name(cell, &self.value) || is_same_number()))
    }

    /// Whether all `conditions` hold, given which of them name the value at hand.
    /// Of several `=` on one column, one is enough.
    pub(super) fn all_hold(conditions: &[Self], names: impl Fn(usize) -> bool) -> bool {
        let each = || conditions.iter().enumerate();
        each().all(|(index, own)| match own.is_equal {
            true => {
                each().any(|(at, other)| other.is_equal && other.column.eq_ignore_ascii_case(&own.column) && names(at))
            }
            false => !names(index),
        })
    }
}

impl std::fmt::Display for Condition {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}{}{}", self.column, if self.is_equal { "=" } else { "!=" }, self.value)
    }
}
