//! Finds the columns that have each role, and those whose values are kept for each session.

use critlab_tables::{Problem, ReadOptions, Result, Tables, Want, name_key, quoted_list};

use super::join::Join;
use super::{LogOptions, Role};

/// A column that marks a log as made by artificial users.
pub const SIMULATED: &str = "simulated";
const SPEAKER_COLUMNS: [&str; 4] = ["role", "speaker", "sender", "author"];

/// A column whose first filled value stands for the whole session.
#[derive(Clone, Debug, PartialEq)]
pub struct Attribute {
    /// A role's name, or the column's key.
    pub key: String,
    pub column: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Layout {
    /// The name of each role's column, if the log itself has it.
    names: Vec<Option<String>>,
    pub attributes: Vec<Attribute>,
    /// The columns of `--only-rows`, or else the one that says who speaks in a dialogue.
    pub row_filters: Vec<String>,
    /// Columns with no role.
    pub others: Vec<String>,
    /// Options that would give missing roles to columns with no role.
    pub suggestions: Vec<(Role, String)>,
}

impl LogOptions {
    /// The name that a role's column would have.
    pub(super) fn column(&self, role: Role) -> Option<&str> {
        let is_taken = || role != Role::Session && self.columns.values().any(|name| name_key(name) == role.name());
        match self.columns.get(&role) {
            Some(name) => Some(name.as_str()).filter(|name| !name.is_empty()),
            None => (role != Role::Ending && !is_taken()).then(|| role.name()),
        }
    }

    pub(super) fn read_options(&self) -> ReadOptions {
        let keys =
            |roles: &[Role]| roles.iter().filter_map(|&role| self.column(role)).map(name_key).collect::<Vec<_>>();
        let mapped = self.columns.values().filter(|name| !name.is_empty()).map(|name| name_key(name));
        ReadOptions {
            header_names: keys(&[Role::Session]).into_iter().chain(mapped).collect(),
            turn_names: keys(&[Role::Action, Role::Critique, Role::Cycle]),
            session_name: (!self.columns.contains_key(&Role::Session)).then(|| Role::Session.name().into()),
            offered_name: keys(&[Role::Offered]).pop(),
            ..self.read.clone()
        }
    }

    /// The key under which the values of a column, named by a user, are kept.
    pub fn attribute_key(&self, name: &str) -> String {
        let has_column = |role: &Role| self.column(*role).is_some_and(|column| name_key(column) == name_key(name));
        let role =
            Role::named(name).filter(|&role| self.column(role).is_some()).or_else(|| Role::all().find(has_column));
        role.map_or_else(|| name_key(name), |role| role.name().into())
    }
}

impl Layout {
    pub fn new(tables: &Tables, joins: &[Join], options: &LogOptions) -> Result<Self> {
        let in_log = |name: &str| tables.each().iter().any(|table| !matches!(table.find(name), Ok(None)));
        let anywhere = |name: &str| in_log(name) || joins.iter().any(|join| join.has(name));
        let mut names: Vec<_> =
            Role::all().map(|role| options.column(role).filter(|name| in_log(name)).map(String::from)).collect();
        let has = |role: Role| names[role as usize].is_some();
        if has(Role::Critique) || !has(Role::Feature) || !has(Role::Operator) {
            names[Role::Feature as usize..].fill(None);
        }
        let has_role = |column: &&str| {
            let is_it = |name: &String| {
                tables
                    .each()
                    .iter()
                    .any(|table| table.find(name).ok().flatten().is_some_and(|at| table.columns()[at] == *column))
            };
            names.iter().flatten().any(is_it)
        };
        let mut others: Vec<&str> = tables.columns().into_iter().filter(|column| !has_role(column)).collect();
        let missing = Role::all().filter(|&role| !options.column(role).is_some_and(anywhere));
        let suggestions = missing.filter_map(|role| Some((role, role.suggestion(&others)?))).collect();
        others.extend(
            joins
                .iter()
                .flat_map(Join::columns)
                .filter(|&name| !in_log(name) && Role::named(&options.attribute_key(name)).is_none()),
        );
        let speaker = || {
            SPEAKER_COLUMNS.into_iter().find(|name| in_log(name) && tables.each().iter().all(|table| table.is_nested()))
        };
        let row_filters = match options.only_rows.is_empty() {
            true => speaker().into_iter().map(String::from).collect(),
            false => options.only_rows.iter().map(|condition| condition.column.clone()).collect(),
        };
        let mut layout = Self { names, attributes: Vec::new(), row_filters, others: Vec::new(), suggestions };
        for name in others {
            if !layout.others.iter().any(|known| name_key(known) == name_key(name)) {
                layout.others.push(name.into());
            }
        }
        layout.require_in_every_file(tables, options)?;
        let usual =
            [Role::Strategy, Role::Target, Role::Phase, Role::Ending].map(Role::name).into_iter().chain([SIMULATED]);
        let conditions = options.conditions.iter().map(|condition| &condition.column);
        let asked = || options.by.iter().chain(&options.metrics).chain(conditions.clone());
        let column_of = |name: &str| Role::named(name).and_then(|role| options.column(role)).unwrap_or(name).to_owned();
        let mut named = asked()
            .map(|name| column_of(name))
            .chain(options.columns.values().cloned())
            .chain(layout.row_filters.clone());
        if let Some(name) = named.find(|name| !name.is_empty() && !anywhere(name)) {
            let known = tables.columns().into_iter().chain(joins.iter().flat_map(Join::columns));
            return Err(Problem::new(format!(
                "the log has no column `{name}`; its columns are {}",
                quoted_list(known)
            ))
            .into());
        }
        let usual = usual.filter(|name| Role::named(name).is_none_or(|role| options.column(role).is_some()));
        usual
            .chain(asked().map(String::as_str))
            .filter(|name| anywhere(&column_of(name)))
            .for_each(|name| layout.keep(options.attribute_key(name), column_of(name)));
        Ok(layout)
    }

    pub fn keep(&mut self, key: String, column: String) {
        if self.slot(&key).is_none() {
            self.attributes.push(Attribute { key, column });
        }
    }

    /// A file that lacked one of these would seem full of faults, or would silently join the wrong group.
    fn require_in_every_file(&self, tables: &Tables, options: &LogOptions) -> Result<()> {
        for table in tables.each() {
            for role in [Role::Session, Role::Cycle, Role::Action] {
                let name = options.column(role).unwrap_or(role.name());
                if (role == Role::Session || self.has(role)) && table.find(name)?.is_none() {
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

    pub fn how_to_name(&self, role: Role) -> String {
        let mut options: Vec<String> = self.suggestions.iter().map(|(_, option)| option.clone()).collect();
        if !self.suggestions.iter().any(|(suggested, _)| *suggested == role) {
            options.insert(0, format!("--column {}=NAME", role.name()));
        }
        format!("Say which column is which, as in: {}", options.join(" "))
    }

    pub fn has(&self, role: Role) -> bool {
        self.names[role as usize].is_some()
    }

    pub fn name(&self, role: Role) -> Option<&str> {
        self.names[role as usize].as_deref()
    }

    /// The position of an attribute.
    pub fn slot(&self, key: &str) -> Option<usize> {
        self.attributes.iter().position(|attribute| attribute.key == key)
    }

    /// A column for each role, at the role's own position, and then the attributes.
    pub fn wants(&self, read: impl Fn(Role) -> bool) -> Vec<Want> {
        let roles = Role::all().map(|role| self.name(role).filter(|_| read(role)).map_or(Want::NOTHING, Want::text));
        roles.chain(self.attributes.iter().map(|attribute| Want::text(&attribute.column))).collect()
    }
}
