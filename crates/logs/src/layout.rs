//! Finds the column of each role, and the columns whose values are kept for each session.

use std::collections::BTreeMap;

use critlab_tables::{Problem, Result, Table, Tables, name_key, quoted_list, same_name};

use crate::table::{Derived, JoinedTable};
use crate::{IN_PROGRESS, LogOptions, Role, SIMULATED, hints};

/// Why a column's values are kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub(crate) enum Purpose {
    /// Only to choose sessions, or to be converted. It may hold anything, so no report shows it.
    Private,
    Shown,
    /// Every value of each session is kept, and not only the first.
    Metric,
}

/// A column whose first filled value stands for the whole session.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Attribute {
    /// A role's name, or the column's key.
    pub key: String,
    pub column: String,
    pub purpose: Purpose,
}

#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Layout {
    /// The name that each role's column would have, and the roles that the log itself has.
    wanted: BTreeMap<Role, String>,
    present: Vec<Role>,
    /// The roles that no joined table has either.
    missing: Vec<Role>,
    /// Some may be in a joined table, or nowhere.
    pub attributes: Vec<Attribute>,
    /// Columns with no role, in the log or a joined table.
    pub others: Vec<String>,
    /// Options that would give missing roles to those.
    pub suggestions: BTreeMap<Role, String>,
    /// Its columns are those of a table with a row for each session.
    pub may_be_session_table: bool,
}

fn has_column(table: &Table, name: &str) -> bool {
    !matches!(table.find(name), Ok(None))
}

pub(crate) fn is_in_log(tables: &Tables, name: &str) -> bool {
    tables.each().iter().any(|table| has_column(table, name))
}

impl Layout {
    pub fn new(tables: &Tables, joins: &[JoinedTable], options: &LogOptions) -> Result<Self> {
        let mut layout = Self::default();
        layout.find_roles(tables, options);
        layout.find_others(tables, joins, options);
        layout.require_in_every_file(tables)?;
        layout.require_named_columns(tables, joins, options)?;
        layout.choose_attributes(options);
        Ok(layout)
    }

    /// Takes in the JSON keys that first appeared while the log was read. They were asked for all the same.
    pub fn refresh(&mut self, tables: &Tables, joins: &[JoinedTable], options: &LogOptions) -> Result<()> {
        self.find_present(tables);
        self.find_others(tables, joins, options);
        self.require_in_every_file(tables)
    }

    fn find_present(&mut self, tables: &Tables) {
        self.present = self.wanted.iter().filter(|(_, name)| is_in_log(tables, name)).map(|(&role, _)| role).collect();
    }

    fn find_roles(&mut self, tables: &Tables, options: &LogOptions) {
        self.wanted = Role::all().filter_map(|role| Some((role, options.column(role)?.into()))).collect();
        let is_there = |role| options.column(role).is_some_and(|name| is_in_log(tables, name));
        let in_session_table = |role: Role| {
            let found = role.names_in_session_table().iter().find(|name| is_in_log(tables, name));
            found.filter(|_| !options.columns.contains_key(&role))
        };
        self.may_be_session_table = ![Role::Action, Role::Critique, Role::Cycle].into_iter().any(is_there)
            && (is_there(Role::Length) || in_session_table(Role::Length).is_some());
        if self.may_be_session_table {
            self.wanted.extend(Role::all().filter_map(|role| Some((role, in_session_table(role)?.to_string()))));
        }
        if is_there(Role::Critique) || !is_there(Role::Feature) || !is_there(Role::Operator) {
            self.wanted.retain(|role, _| ![Role::Feature, Role::Operator, Role::Value].contains(role));
        }
        self.find_present(tables);
    }

    fn find_others(&mut self, tables: &Tables, joins: &[JoinedTable], options: &LogOptions) {
        let mut taken = Vec::new();
        for table in tables.each() {
            // These two are also columns like any other, which may have had another meaning all along.
            for (_, name) in self.wanted.iter().filter(|(role, _)| !matches!(role, Role::Position | Role::Speaker)) {
                taken.extend(table.find(name).ok().flatten().map(|column| name_key(&table.columns()[column])));
            }
        }
        let mut others: Vec<&str> =
            tables.columns().into_iter().filter(|name| !taken.contains(&name_key(name))).collect();
        let is_joined = |role| self.wanted(role).is_some_and(|name| joins.iter().any(|join| join.has(name)));
        self.missing = Role::all().filter(|&role| !self.has(role) && !is_joined(role)).collect();
        for name in joins.iter().flat_map(JoinedTable::value_columns) {
            let has_role = Role::named(&options.attribute_key(name)).is_some_and(|role| role <= Role::Ending);
            if !has_role && !is_in_log(tables, name) && !others.iter().any(|known| same_name(known, name)) {
                others.push(name);
            }
        }
        self.others = others.into_iter().map(String::from).collect();
    }

    /// A file that lacked one of these would seem full of faults, or would silently join the wrong group.
    fn require_in_every_file(&self, tables: &Tables) -> Result<()> {
        for table in tables.each().iter().filter(|table| !table.columns().is_empty() || tables.columns().is_empty()) {
            for role in [Role::Session, Role::Cycle, Role::Action] {
                let is_required = self.has(role) || (role == Role::Session && !self.may_be_session_table);
                let name = self.wanted(role).unwrap_or(role.name());
                if is_required && table.find(name)?.is_none() {
                    let cause = format!("it has no column `{name}`; its columns are {}", quoted_list(table.columns()));
                    let remedy = match self.has(role) {
                        true => {
                            "Other files of the log have it. If this one is no log, name the files one by one.".into()
                        }
                        false => self.how_to_name(role),
                    };
                    return Err(Problem::new(cause).file(table.name()).remedy(remedy).into());
                }
            }
        }
        Ok(())
    }

    fn require_named_columns(&self, tables: &Tables, joins: &[JoinedTable], options: &LogOptions) -> Result<()> {
        let is_anywhere = |name: &str| is_in_log(tables, name) || joins.iter().any(|join| join.has(name));
        let asked = asked_columns(options).map(|(name, _)| name).filter(|name| Derived::named(name).is_none());
        let mut named = asked
            .map(|name| self.column_called(name))
            .chain(options.columns.values().map(String::as_str))
            .chain(options.only_rows.iter().map(|condition| condition.column.as_str()));
        let Some(name) = named.find(|name| !name.is_empty() && !is_anywhere(name)) else { return Ok(()) };
        let known = tables.columns().into_iter().chain(joins.iter().flat_map(JoinedTable::value_columns));
        Err(Problem::new(format!("the log has no column `{name}`; its columns are {}", quoted_list(known))).into())
    }

    fn choose_attributes(&mut self, options: &LogOptions) {
        use Role::*;
        for role in [Strategy, Target, Phase, Ending] {
            self.keep_role(role, Purpose::Shown);
        }
        self.keep(SIMULATED.into(), SIMULATED.into(), Purpose::Shown);
        self.keep(IN_PROGRESS.into(), IN_PROGRESS.into(), Purpose::Private);
        for role in [Position, Length, Used, Feedback, Seconds] {
            self.keep_role(role, Purpose::Private);
        }
        for (name, purpose) in asked_columns(options) {
            self.keep(options.attribute_key(name), self.column_called(name).into(), purpose);
        }
    }

    fn keep_role(&mut self, role: Role, purpose: Purpose) {
        if let Some(column) = self.wanted(role) {
            self.keep(role.name().into(), column.into(), purpose);
        }
    }

    pub fn keep(&mut self, key: String, column: String, purpose: Purpose) {
        match self.attributes.iter_mut().find(|attribute| attribute.key == key) {
            Some(attribute) => attribute.purpose = attribute.purpose.max(purpose),
            None => self.attributes.push(Attribute { key, column, purpose }),
        }
    }

    /// The column that a user means by a name, which may be its role's.
    fn column_called<'n>(&'n self, name: &'n str) -> &'n str {
        Role::named(name).and_then(|role| self.wanted(role)).unwrap_or(name)
    }

    pub fn how_to_name(&self, role: Role) -> String {
        match self.suggestions.get(&role) {
            Some(options) => format!("Say which column it is, as in: {options}"),
            None => format!("Say which column it is with --column {}=NAME.\n  {}", role.name(), hints::TRY_INIT),
        }
    }

    pub fn lacks(&self, role: Role) -> bool {
        self.missing.contains(&role)
    }

    pub fn has(&self, role: Role) -> bool {
        self.present.contains(&role)
    }

    pub fn has_critiques(&self) -> bool {
        self.has(Role::Critique) || self.has(Role::Feature)
    }

    /// The name to read a role's column by. In JSON, it may first appear far down the file.
    pub fn wanted(&self, role: Role) -> Option<&str> {
        self.wanted.get(&role).map(String::as_str)
    }

    /// Each role that the log has, and its column.
    pub fn roles(&self) -> impl Iterator<Item = (Role, &str)> {
        self.present.iter().map(|role| (*role, self.wanted[role].as_str()))
    }

    /// The position of an attribute.
    pub fn slot(&self, key: &str) -> Option<usize> {
        self.attributes.iter().position(|attribute| attribute.key == key)
    }
}

/// The columns that options name.
fn asked_columns(options: &LogOptions) -> impl Iterator<Item = (&str, Purpose)> {
    let by = options.by.iter().map(|name| (name.as_str(), Purpose::Shown));
    let metrics = options.metrics.iter().map(|name| (name.as_str(), Purpose::Metric));
    let conditions = options.conditions.iter().chain(&options.exclude_users_where);
    by.chain(metrics).chain(conditions.map(|condition| (condition.column.as_str(), Purpose::Private)))
}
