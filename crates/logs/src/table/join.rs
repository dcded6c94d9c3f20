//! Gives sessions the values of a joined table, where they have none of their own.

use std::collections::{BTreeSet, HashMap, HashSet};

use critlab_tables::{Error, Missing, Problem, Result, Texts, name_key, plain_id, quoted_list};
use polars_core::prelude::*;
use polars_ops::prelude::{DataFrameJoinOps, JoinArgs, JoinType, MaintainOrderJoin};

use super::frame::{new_column, with_polars};
use super::{Columns, JoinedTable, SessionTable, column};
use crate::hints::shell_word;
use crate::ingest::JoinReport;
use crate::{Identity, Role};

/// The joined table's row, from 1, so that a session with none has 0.
const ROW: &str = "row";
const UNMATCHED_LISTED: usize = 50;

/// One column that both sides have, with its texts numbered alike on both. 0 matches nothing.
struct JoinKey {
    name: String,
    of_sessions: Vec<u32>,
    of_rows: Vec<u32>,
}

impl JoinKey {
    /// `plain` is the spelling by which a text is matched.
    fn new(
        name: &str,
        joined: &JoinedTable,
        column: usize,
        plain: impl Fn(&str) -> Vec<u8>,
        of_sessions: impl FnOnce(&Texts) -> Vec<u32>,
    ) -> Self {
        let mut keys = Texts::default();
        let numbers: Vec<u32> = joined.rows.texts[column].iter().map(|text| keys.intern(&plain(text))).collect();
        let of_rows = (0..joined.rows.len()).map(|row| numbers[joined.rows.code(column, row) as usize]).collect();
        Self { name: name.into(), of_sessions: of_sessions(&keys), of_rows }
    }
}

fn as_id(text: &str) -> Vec<u8> {
    if Missing::of(text.as_bytes()) == Some(Missing::Mark) { Vec::new() } else { plain_id(text.as_bytes()).into() }
}

fn as_name(text: &str) -> Vec<u8> {
    as_id(&name_key(text))
}

/// The first two rows that have one key, and differ in one of `columns`.
fn first_conflict(joined: &JoinedTable, keys: &[JoinKey], columns: &[usize]) -> Option<[usize; 2]> {
    let mut first_rows = HashMap::<Vec<u32>, usize, foldhash::fast::RandomState>::default();
    (0..joined.rows.len()).filter(|&row| keys.iter().any(|key| key.of_rows[row] != 0)).find_map(|row| {
        let first = *first_rows.entry(keys.iter().map(|key| key.of_rows[row]).collect()).or_insert(row);
        columns
            .iter()
            .any(|&column| joined.rows.code(column, row) != joined.rows.code(column, first))
            .then_some([first, row])
    })
}

/// For each session, the first row that has its keys, from 1. Then the rows that no session has.
fn match_rows(keys: &[JoinKey], row_count: usize) -> Result<(Vec<u32>, Vec<u32>)> {
    let names: Vec<String> = keys.iter().map(|key| key.name.clone()).collect();
    let frame = |codes: fn(&JoinKey) -> &Vec<u32>| {
        DataFrame::new_infer_height(
            keys.iter().map(|key| new_column::<UInt32Type>(&key.name, codes(key).clone())).collect(),
        )
    };
    let has_key = |row: usize| keys.iter().any(|key| key.of_rows[row] != 0);
    let (matched, distinct) = with_polars(|| {
        let mut rows = frame(|key| &key.of_rows)?;
        rows.set_codes(ROW, (1..=row_count as u32).collect());
        let rows = rows.filter(&(0..row_count).map(has_key).collect())?;
        let rows = rows.unique_stable(Some(&names), UniqueKeepStrategy::First, None)?;
        let in_order = JoinArgs { maintain_order: MaintainOrderJoin::Left, ..JoinArgs::new(JoinType::Left) };
        Ok((frame(|key| &key.of_sessions)?.join(&rows, &names, &names, in_order, None)?.codes(ROW), rows.codes(ROW)))
    })?;
    let mut is_used = vec![false; row_count + 1];
    for &row in &matched {
        is_used[row as usize] = true;
    }
    Ok((matched, distinct.into_iter().filter(|&row| !is_used[row as usize]).collect()))
}

impl SessionTable {
    pub(super) fn join(&mut self, joined: &JoinedTable) -> Result<()> {
        let has_column = |slot: usize| Some((slot, joined.position(&self.layout.attributes[slot].column)?));
        let wanted: Vec<(usize, usize)> = (0..self.attributes.len()).filter_map(has_column).collect();
        let compared: Vec<usize> = wanted.iter().map(|&(_, column)| column).chain(joined.user).collect();
        let mut keys = self.id_keys(joined)?;
        let mut conflict = first_conflict(joined, &keys, &compared);
        if conflict.is_some() && joined.session.is_none() {
            keys.extend(self.group_keys(joined));
            conflict = first_conflict(joined, &keys, &compared);
        }
        if let Some([first, second]) = conflict.map(|rows| rows.map(|row| joined.rows.places[row].line)) {
            let problem = Problem::new(format!("the row has the same key as line {first}, and other values"))
                .remedy("A joined table has one row for each session, each user, or each user and group.");
            return Err(problem.file(&joined.reading.file).line(second.into()).into());
        }

        let (matched, unused) = match_rows(&keys, joined.rows.len())?;
        if self.frame.height() > 0 && matched.iter().all(|&row| row == 0) && !self.ingest.is_part_of_log {
            return Err(self.nothing_matches(joined));
        }
        let report = self.join_report(joined, &keys, &matched, &unused);
        self.ingest.joins.push(report);
        for (slot, column) in wanted {
            self.fill_attribute(slot, joined, column, &matched);
        }
        if let Some(users) = joined.user.filter(|_| joined.names_users() && self.users.iter().any(str::is_empty)) {
            let names: Vec<String> =
                joined.rows.texts[users].iter().map(|name| String::from_utf8_lossy(&as_id(name)).into()).collect();
            let name_of = |session: usize| {
                Some(names[joined.rows.code(users, matched[session].checked_sub(1)? as usize) as usize].as_str())
            };
            self.rename_users(name_of)?;
        }
        Ok(())
    }

    fn id_keys(&self, joined: &JoinedTable) -> Result<Vec<JoinKey>> {
        let find = |keys: &Texts, text: &str| keys.find(text.as_bytes()).unwrap_or(u32::MAX);
        let mut keys = Vec::new();
        if let Some(column) = joined.user.filter(|_| self.users.iter().any(|name| !name.is_empty())) {
            keys.push(JoinKey::new(Role::User.name(), joined, column, as_id, |keys| {
                let of_users: Vec<u32> = self.users.iter().map(|name| find(keys, name)).collect();
                self.frame.codes(column::USER).into_iter().map(|user| of_users[user as usize]).collect()
            }));
        }
        if let Some(column) = joined.session {
            keys.push(JoinKey::new(Role::Session.name(), joined, column, as_id, |keys| {
                self.ids().map(|id| find(keys, id)).collect()
            }));
        }
        if !keys.is_empty() {
            return Ok(keys);
        }
        let problem = match joined.user {
            Some(_) => Problem::new("it is keyed by user, and the log names no users")
                .remedy("Name them with --column user=NAME."),
            None => {
                let columns = quoted_list(&joined.columns);
                Problem::new(format!("it has no session or user column to join on; its columns are {columns}"))
                    .remedy(self.how_to_join(joined))
            }
        };
        Err(problem.file(&joined.reading.file).into())
    }

    /// The columns that make the groups, or else `strategy`, if the log has them and the joined table too.
    fn group_keys(&self, joined: &JoinedTable) -> Vec<JoinKey> {
        let by = self.options.by.iter().map(|name| self.options.attribute_key(name));
        let slots: BTreeSet<usize> =
            by.chain([Role::Strategy.name().into()]).filter_map(|key| self.slot(&key)).collect();
        let key_of = |slot: usize| {
            let attribute = &self.layout.attributes[slot];
            let given =
                self.options.join_keys.iter().filter(|(role, _)| role.name() == attribute.key).map(|(_, name)| name);
            let column = given.chain([&attribute.column, &attribute.key]).find_map(|name| joined.position(name))?;
            let is_id = Some(column) == joined.user;
            (!is_id).then(|| {
                JoinKey::new(&attribute.key, joined, column, as_name, |keys| {
                    let numbers: Vec<u32> =
                        self.texts(slot).iter().map(|text| keys.find(&as_name(text)).unwrap_or(u32::MAX)).collect();
                    self.frame.codes(&column::attribute(slot)).into_iter().map(|code| numbers[code as usize]).collect()
                })
            })
        };
        slots.into_iter().filter_map(key_of).collect()
    }

    fn fill_attribute(&mut self, slot: usize, joined: &JoinedTable, column: usize, matched: &[u32]) {
        let is_id = self.layout.attributes[slot].key == Role::Target.name();
        let attribute = &mut self.attributes[slot];
        let number = |text: &str| match text.as_bytes() {
            cell if Missing::is_in_text(cell) => 0,
            cell if is_id => attribute.texts.0.intern(&plain_id(cell)),
            cell => attribute.texts.0.intern(cell),
        };
        let numbers: Vec<u32> = joined.rows.texts[column].iter().map(number).collect();
        let decimal = joined.tables.decimal_for(&joined.columns[column], self.options.decimal);
        if !attribute.is_present || attribute.decimal != decimal {
            attribute.decimal = decimal.filter(|_| !attribute.is_present);
        }
        attribute.is_present = true;
        let mut codes = self.frame.codes(&column::attribute(slot));
        for (code, &row) in codes.iter_mut().zip(matched).filter(|(code, row)| **code == 0 && **row > 0) {
            *code = numbers[joined.rows.code(column, row as usize - 1) as usize];
        }
        self.frame.set_codes(&column::attribute(slot), codes);
    }

    fn join_report(&self, joined: &JoinedTable, keys: &[JoinKey], matched: &[u32], unused: &[u32]) -> JoinReport {
        let mut unmatched = BTreeSet::<Identity>::new();
        let unmatched_sessions = matched.iter().filter(|&&row| row == 0).count() as u64;
        if unmatched_sessions > 0 {
            let sessions = self.ids().zip(self.frame.codes(column::USER)).zip(0..);
            for ((id, user), number) in sessions.filter(|&(_, number)| matched[number as usize] == 0) {
                unmatched.insert(match joined.session {
                    Some(_) => self.session_pseudonyms().identity(number, id),
                    None => self.user_pseudonyms().identity(user, self.users.get(user)),
                });
                if unmatched.len() == UNMATCHED_LISTED {
                    break;
                }
            }
        }
        let key_column = joined.session.or(joined.user).unwrap_or(0);
        let key_of = |&row: &u32| joined.rows.cell(key_column, row as usize - 1).to_owned();
        JoinReport {
            file: joined.reading.file.clone(),
            on: keys.iter().map(|key| key.name.clone()).collect(),
            unmatched_sessions,
            unmatched_in_log: unmatched.into_iter().collect(),
            unmatched_lines: unused.iter().map(|&row| joined.rows.places[row as usize - 1].line).collect(),
            unmatched_in_table: unused.iter().take(UNMATCHED_LISTED).map(key_of).collect(),
        }
    }

    /// Names the column that really does hold the log's users or sessions, if one does.
    fn how_to_join(&self, joined: &JoinedTable) -> String {
        let users: HashSet<&str> = self.users.iter().filter(|name| !name.is_empty()).collect();
        let mut best = None;
        for (role, ids) in [(Role::Session, self.ids().collect()), (Role::User, users)] {
            for (name, texts) in joined.columns.iter().zip(&joined.rows.texts) {
                let matches = texts.iter().filter(|text| ids.contains(&*String::from_utf8_lossy(&as_id(text)))).count();
                if matches * 2 >= joined.rows.len() {
                    best = best.max(Some((matches, role, name)));
                }
            }
        }
        match best {
            Some((_, role, name)) => {
                format!("Its column `{name}` holds the log's {}s: add --join-key {}", role.name(), shell_word(&format!("{}={name}", role.name())))
            }
            None => "Name its key with --join-key user=NAME or --join-key session=NAME. Ids must match exactly: 007 is not 7.".into(),
        }
    }

    fn nothing_matches(&self, joined: &JoinedTable) -> Error {
        let (key_column, in_log) = match joined.session {
            Some(column) => (column, self.ids().min()),
            None => (joined.user.unwrap_or(0), self.users.iter().filter(|name| !name.is_empty()).min()),
        };
        let in_table = joined.rows.texts[key_column].iter().skip(1).min().unwrap_or_default();
        let cause = format!(
            "none of its rows matches a session of the log: its `{}` is like `{in_table}`, and the log's like `{}`",
            joined.columns[key_column],
            in_log.unwrap_or_default()
        );
        Problem::new(cause).file(&joined.reading.file).remedy(self.how_to_join(joined)).into()
    }
}
