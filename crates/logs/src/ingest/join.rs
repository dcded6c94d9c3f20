//! A second table, with a row for each session or user: conditions, outcomes or a questionnaire.

use std::collections::HashMap;

use critlab_tables::{Held, Problem, ReadOptions, Reading, Result, Source, Tables, Want, Watch, name_key, quoted_list};

use super::{LogOptions, Role};

const MAX_ROWS: usize = 100_000_000;

pub struct Join {
    pub reading: Reading,
    /// Its format implies that the decimal mark is a point.
    pub has_points: bool,
    columns: Vec<String>,
    held: Held,
    session: Option<usize>,
    user: Option<usize>,
}

/// How a joined table's keys met the log's.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct JoinReport {
    pub file: String,
    /// `session`, `user`, or both.
    pub on: String,
    pub matched_sessions: u64,
    pub unmatched_sessions: u64,
    /// The lines of the rows that matched no session.
    pub unmatched_lines: Vec<u32>,
    /// The session ids, or else the user ids, that either side has and the other lacks.
    pub unmatched_keys: Vec<String>,
}

impl Join {
    pub fn read(source: &Source, options: &LogOptions, watch: &Watch) -> Result<Self> {
        let names =
            |role: Role| options.column(role).into_iter().chain([role.name()]).map(name_key).collect::<Vec<_>>();
        let read =
            ReadOptions { header_names: [names(Role::Session), names(Role::User)].concat(), ..ReadOptions::default() };
        let mut tables = Tables::open(std::slice::from_ref(source), &read)?;
        tables.find_all_columns(watch)?;
        let columns: Vec<String> = tables.columns().into_iter().map(String::from).collect();
        let find =
            |role| names(role).iter().find_map(|name| columns.iter().position(|column| name_key(column) == *name));
        let (session, user) = (find(Role::Session), find(Role::User));
        if session.is_none() && user.is_none() {
            let cause =
                format!("it has no session or user column to join on; its columns are {}", quoted_list(&columns));
            return Err(Problem::new(cause).file(&source.name).remedy("Name the key column as the log does.").into());
        }
        let held =
            tables.hold_whole(&columns.iter().map(|name| Want::text(name)).collect::<Vec<_>>(), watch, MAX_ROWS)?;
        Ok(Self {
            reading: tables.each()[0].reading(),
            has_points: tables.implied_decimal().is_some(),
            columns,
            held,
            session,
            user,
        })
    }

    pub fn columns(&self) -> impl Iterator<Item = &str> {
        self.columns.iter().map(String::as_str)
    }

    fn position(&self, name: &str) -> Option<usize> {
        self.columns().position(|column| name_key(column) == name_key(name))
    }

    pub fn has(&self, name: &str) -> bool {
        self.position(name).is_some()
    }

    /// Whether it says whose each session is.
    pub fn names_users(&self) -> bool {
        self.session.is_some() && self.user.is_some()
    }

    /// `attributes` are the columns that will be asked for. Users are matched only if `users_known`.
    pub(super) fn matcher<'a>(
        &self,
        attributes: impl Iterator<Item = &'a str>,
        users_known: bool,
    ) -> Result<Matcher<'_>> {
        let keys = [self.user.filter(|_| users_known), self.session];
        let refuse = |cause: String, remedy: &str| Problem::new(cause).file(&self.reading.file).remedy(remedy);
        if keys == [None, None] {
            return Err(refuse(
                "it is keyed by user, and the log names no users".into(),
                "Name them with --column user=NAME.",
            )
            .into());
        }
        let mut rows = HashMap::new();
        for row in (0..self.held.len()).filter(|&row| !self.held.is_blank(row)) {
            let first =
                *rows.entry(keys.map(|key| key.map_or("", |column| self.held.cell(column, row)))).or_insert(row);
            if (0..self.columns.len()).any(|column| self.held.code(column, row) != self.held.code(column, first)) {
                let cause =
                    format!("the row has the same key as line {}, and other values", self.held.places[first].line);
                let problem = refuse(cause, "A joined table has one row for each session or user.");
                return Err(problem.line(self.held.places[row].line.into()).into());
            }
        }
        let on: Vec<&str> = keys.iter().zip(["user", "session"]).filter_map(|(key, name)| key.map(|_| name)).collect();
        let report = JoinReport { file: self.reading.file.clone(), on: on.join(" and "), ..JoinReport::default() };
        let columns = attributes.map(|name| self.position(name)).collect();
        Ok(Matcher { join: self, keys, rows, columns, used: vec![false; self.held.len()], row: None, report })
    }
}

/// Looks up one session after another.
pub(super) struct Matcher<'a> {
    join: &'a Join,
    keys: [Option<usize>; 2],
    rows: HashMap<[&'a str; 2], usize>,
    columns: Vec<Option<usize>>,
    used: Vec<bool>,
    row: Option<usize>,
    report: JoinReport,
}

impl<'a> Matcher<'a> {
    pub fn seek(&mut self, user: &str, session: &str) {
        let key = [self.keys[0].map_or("", |_| user), self.keys[1].map_or("", |_| session)];
        let rows: &HashMap<[&str; 2], usize> = &self.rows;
        self.row = rows.get(&key).copied().filter(|_| key != ["", ""]);
        match self.row {
            Some(row) => (self.used[row], self.report.matched_sessions) = (true, self.report.matched_sessions + 1),
            None => {
                self.report.unmatched_sessions += 1;
                self.report.unmatched_keys.push(if self.keys[1].is_some() { session } else { user }.into());
            }
        }
    }

    fn cell(&self, column: Option<usize>) -> &'a str {
        column.zip(self.row).map_or("", |(column, row)| self.join.held.cell(column, row))
    }

    pub fn user(&self) -> &'a str {
        self.cell(self.join.user)
    }

    pub fn value(&self, attribute: usize) -> &'a str {
        self.cell(self.columns[attribute])
    }

    pub fn finish(mut self) -> JoinReport {
        for ([user, session], &row) in self.rows.iter().filter(|(_, row)| !self.used[**row]) {
            self.report.unmatched_lines.push(self.join.held.places[row].line);
            self.report.unmatched_keys.push((*if self.keys[1].is_some() { session } else { user }).into());
        }
        self.report.unmatched_lines.sort_unstable();
        self.report.unmatched_keys.sort_unstable();
        self.report.unmatched_keys.dedup();
        self.report
    }
}

impl JoinReport {
    /// Adds the report on other sessions of the same log.
    pub(super) fn merge(&mut self, other: Self) {
        self.matched_sessions += other.matched_sessions;
        self.unmatched_sessions += other.unmatched_sessions;
        self.unmatched_lines.retain(|line| other.unmatched_lines.binary_search(line).is_ok());
        self.unmatched_keys.clear();
    }
}
