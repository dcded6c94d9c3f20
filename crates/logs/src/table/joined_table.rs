//! A second table, with a row for each session, each user, or each user and group: conditions, outcomes or answers.

use critlab_tables::{
    ColumnRequest, LoadedRows, ReadOptions, Reading, Result, Source, Tables, Watch, name_key, same_name,
};

use crate::{LogOptions, Role};

const MAX_ROWS: usize = 100_000_000;

pub(crate) struct JoinedTable {
    pub reading: Reading,
    pub(super) tables: Tables,
    pub(super) columns: Vec<String>,
    pub(super) rows: LoadedRows,
    /// The positions of its keys.
    pub(super) session: Option<usize>,
    pub(super) user: Option<usize>,
}

impl JoinedTable {
    /// One that says whose each session is comes first, since others may be keyed by those users.
    pub fn read_all(options: &LogOptions, watch: &Watch) -> Result<Vec<Self>> {
        let mut joins =
            options.joins.iter().map(|source| Self::read(source, options, watch)).collect::<Result<Vec<_>>>()?;
        joins.sort_by_key(|join| !join.names_users());
        Ok(joins)
    }

    fn read(source: &Source, options: &LogOptions, watch: &Watch) -> Result<Self> {
        let key_names = |role: Role| {
            let given = options.join_keys.iter().filter(|(of, _)| *of == role).map(|(_, name)| name.as_str());
            given.chain(options.column(role)).chain([role.name()]).map(name_key).collect::<Vec<_>>()
        };
        let header_names = [key_names(Role::Session), key_names(Role::User)].concat();
        let mut tables =
            Tables::open(std::slice::from_ref(source), &ReadOptions { header_names, ..ReadOptions::default() })?;
        tables.find_all_columns(watch)?;
        // A form may ask one question twice, which matters only if that column is wanted.
        let is_unique = |name: &&str| tables.each()[0].find(name).is_ok();
        let columns: Vec<String> = tables.columns().into_iter().filter(is_unique).map(String::from).collect();
        let find =
            |role| key_names(role).iter().find_map(|name| columns.iter().position(|column| same_name(column, name)));
        let (session, user) = (find(Role::Session), find(Role::User));
        let requests: Vec<ColumnRequest> = columns.iter().map(|name| ColumnRequest::text(name)).collect();
        let rows = tables.load_all(&requests, watch, MAX_ROWS)?;
        Ok(Self { reading: tables.each()[0].reading(), tables, columns, rows, session, user })
    }

    /// The names of its columns, but for its keys.
    pub fn value_columns(&self) -> impl Iterator<Item = &str> {
        let is_key = |column: usize| [self.session, self.user].contains(&Some(column));
        self.columns.iter().enumerate().filter(move |&(column, _)| !is_key(column)).map(|(_, name)| name.as_str())
    }

    pub(super) fn position(&self, name: &str) -> Option<usize> {
        self.columns.iter().position(|column| same_name(column, name))
    }

    pub fn has(&self, name: &str) -> bool {
        self.position(name).is_some()
    }

    /// Whether it says whose each session is.
    pub fn names_users(&self) -> bool {
        self.session.is_some() && self.user.is_some()
    }
}
