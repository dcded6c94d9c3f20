//! The account of a log: what was read, and what was left out or assumed.

use std::collections::BTreeMap;

use critlab_tables::time::{StampKind, TimeScale};
use critlab_tables::{Problem, Reading};

use crate::layout::Layout;
use crate::pseudonyms::Pseudonyms;
use crate::sessions::{Fault, RowCounts};
use crate::table::Fate;
use crate::{Condition, Identity, LogEvidence, LogOptions, Role};

/// The users that one rule of `--exclude-user-where` left out.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct LeftOutUsers {
    pub reason: String,
    pub users: u64,
    pub sessions: u64,
}

fn is_zero(count: &u64) -> bool {
    *count == 0
}

/// Where the sessions of the input went.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Accounting {
    pub read: u64,
    /// They have no rows, or all were ignored.
    pub no_cycles: u64,
    pub training: u64,
    pub excluded_by_id: u64,
    pub excluded_by_where: u64,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub excluded_users: Vec<LeftOutUsers>,
    #[serde(default, skip_serializing_if = "is_zero")]
    pub in_progress: u64,
    pub invalid: u64,
    pub kept: u64,
}

impl Accounting {
    #[inline]
    pub(crate) fn count(&mut self, fate: Fate) {
        self.read += 1;
        match fate {
            Fate::Kept => self.kept += 1,
            Fate::NoCycles => self.no_cycles += 1,
            Fate::Training => self.training += 1,
            Fate::ExcludedById => self.excluded_by_id += 1,
            Fate::ExcludedByWhere => self.excluded_by_where += 1,
            Fate::InProgress => self.in_progress += 1,
            Fate::Invalid => self.invalid += 1,
            // Each rule counts its own.
            Fate::ExcludedWithUser => {}
        }
    }

    /// Each reason for which sessions were left out, with their number.
    pub fn left_out(&self) -> Vec<(String, u64)> {
        let with_user = |rule: &LeftOutUsers| {
            (format!("{} with {}", crate::words::counted(rule.users, "user"), rule.reason), rule.sessions)
        };
        let by_choice = [
            ("no row is a cycle", self.no_cycles),
            ("training", self.training),
            ("excluded by id", self.excluded_by_id),
            ("by --where", self.excluded_by_where),
        ];
        let others = [("still in progress", self.in_progress), ("invalid", self.invalid)];
        let owned = |(reason, sessions): (&str, u64)| (reason.to_owned(), sessions);
        let reasons =
            by_choice.map(owned).into_iter().chain(self.excluded_users.iter().map(with_user)).chain(others.map(owned));
        reasons.filter(|&(_, sessions)| sessions > 0).collect()
    }

    fn merge(&mut self, other: &Self) {
        self.read += other.read;
        self.no_cycles += other.no_cycles;
        self.training += other.training;
        self.excluded_by_id += other.excluded_by_id;
        self.excluded_by_where += other.excluded_by_where;
        self.in_progress += other.in_progress;
        self.invalid += other.invalid;
        self.kept += other.kept;
        for (rule, more) in self.excluded_users.iter_mut().zip(&other.excluded_users) {
            rule.users += more.users;
            rule.sessions += more.sessions;
        }
    }
}

/// A session with faults, or a faulty row that names none.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Invalid {
    pub session: Option<Identity>,
    pub user: String,
    pub strategy: String,
    pub was_accepted: bool,
    pub faults: Vec<Fault>,
}

/// A session whose times run backwards or lie far apart, and its first line.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct OddSession {
    pub session: Identity,
    pub line: u64,
}

/// How a joined table's keys met the log's.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct JoinReport {
    pub file: String,
    pub on: Vec<String>,
    pub unmatched_sessions: u64,
    /// The first of the sessions or users that have no row.
    pub unmatched_in_log: Vec<Identity>,
    /// The lines of the rows that have no session, and the first of their keys.
    pub unmatched_lines: Vec<u32>,
    pub unmatched_in_table: Vec<String>,
}

/// What an option picks out: one id, the sessions that meet a condition, or the users who do.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) enum Chosen {
    Id(Role, String),
    Sessions(Condition),
    Users(Condition),
}

#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Choice {
    pub chosen: Chosen,
    /// Some session has the value that it names.
    pub is_found: bool,
    /// That value tells no one's identity.
    pub is_shared: bool,
}

impl Choice {
    /// The setting's name.
    pub fn setting(&self) -> &'static str {
        match self.chosen {
            Chosen::Id(Role::User, _) => "exclude-user",
            Chosen::Id(..) => "exclude-session",
            Chosen::Sessions(_) => "where",
            Chosen::Users(_) => "exclude-user-where",
        }
    }

    /// The setting's value, as far as it may be shown.
    pub fn describe(&self, keep_ids: bool) -> String {
        match &self.chosen {
            Chosen::Id(_, id) if keep_ids => id.clone(),
            Chosen::Id(role, _) => format!("(a {})", role.name()),
            Chosen::Sessions(condition) | Chosen::Users(condition) if keep_ids || self.is_shared => {
                condition.to_string()
            }
            Chosen::Sessions(condition) | Chosen::Users(condition) => {
                format!("{}{}(not shown)", condition.column, condition.comparison.symbol())
            }
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct IngestReport {
    /// The log's files, of which there are `log_files`, and then the joined ones.
    pub files: Vec<Reading>,
    pub(crate) log_files: usize,
    pub(crate) passed_over: usize,
    /// Each role that has a column, and that column.
    pub roles: Vec<(Role, String)>,
    /// Options that would give a missing role to a likely column.
    pub(crate) suggestions: BTreeMap<Role, String>,
    /// The column of speakers, if it was found by its values.
    pub(crate) speaker: Option<String>,
    pub focus: String,
    pub is_simulated: bool,
    pub(crate) is_entree: bool,
    /// Other machines have the rest of the log.
    pub(crate) is_part_of_log: bool,
    pub(crate) has_longer_sessions: bool,
    pub(crate) may_be_session_table: bool,
    pub has_users: bool,
    /// Users such as `NA`, each with whether it was taken as missing.
    pub(crate) doubtful_users: Vec<(String, bool)>,
    pub(crate) unnamed_sessions: u64,
    pub dates_unsettled: bool,
    pub(crate) has_calendar_times: bool,
    /// Times tell which of two sessions came first.
    pub(crate) times_order_sessions: bool,
    /// What the times are, if they give no seconds.
    pub(crate) unitless_times: Option<UnitlessTimes>,
    pub(crate) odd_time_count: u64,
    pub(crate) odd_times: Vec<OddSession>,
    pub accounting: Accounting,
    /// Of the sessions kept.
    pub(crate) accepted: u64,
    pub(crate) added_endings: u64,
    pub(crate) invalid: Vec<Invalid>,
    pub(crate) rows: RowCounts,
    pub(crate) joins: Vec<JoinReport>,
    pub(crate) choices: Vec<Choice>,
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) enum UnitlessTimes {
    Numbers,
    Dates,
}

impl IngestReport {
    /// An account with no files or sessions in it yet.
    pub(crate) fn of_log(layout: &Layout, options: &LogOptions, survey: &LogEvidence, scale: TimeScale) -> Self {
        let has_numbers = survey.times.has(StampKind::Whole) || survey.times.has(StampKind::Fraction);
        let unitless = if has_numbers { UnitlessTimes::Numbers } else { UnitlessTimes::Dates };
        Self {
            roles: layout.roles().map(|(role, column)| (role, column.into())).collect(),
            suggestions: layout.suggestions.clone(),
            passed_over: options.passed_over,
            is_entree: options.read.entree,
            may_be_session_table: layout.may_be_session_table,
            doubtful_users: survey.users.verdicts(),
            dates_unsettled: scale.dates_unsettled,
            has_calendar_times: scale.is_calendar,
            times_order_sessions: (scale.is_calendar || scale.is_time_of_day) && !scale.dates_unsettled,
            unitless_times: (!scale.gives_seconds && !layout.may_be_session_table).then_some(unitless),
            ..Self::default()
        }
    }

    pub(crate) fn has(&self, role: Role) -> bool {
        self.roles.iter().any(|(found, _)| *found == role)
    }

    /// Adds the account of other sessions of the same log.
    pub fn merge(&mut self, other: Self) {
        for (file, more) in self.files.iter_mut().zip(&other.files).take(self.log_files) {
            file.rows += more.rows;
        }
        for (join, more) in self.joins.iter_mut().zip(other.joins) {
            join.unmatched_sessions += more.unmatched_sessions;
            join.unmatched_lines.retain(|line| more.unmatched_lines.binary_search(line).is_ok());
            // Each part numbers its own sessions, and knows only its own.
            join.unmatched_in_log.clear();
            join.unmatched_in_table.clear();
        }
        for (choice, more) in self.choices.iter_mut().zip(other.choices) {
            choice.is_found |= more.is_found;
            choice.is_shared |= more.is_shared;
        }
        self.speaker = self.speaker.take().or(other.speaker);
        self.is_simulated |= other.is_simulated;
        self.has_users |= other.has_users;
        self.has_longer_sessions |= other.has_longer_sessions;
        self.unnamed_sessions += other.unnamed_sessions;
        self.odd_time_count += other.odd_time_count;
        self.odd_times.extend(other.odd_times);
        self.accounting.merge(&other.accounting);
        self.accepted += other.accepted;
        self.added_endings += other.added_endings;
        self.invalid.extend(other.invalid);
        self.rows.merge(&other.rows);
    }

    /// Each file's name, or its pseudonym. A name can tell who took part, and a folder whose machine this is.
    pub fn file_names(&self, keep_ids: bool) -> Vec<String> {
        let pseudonyms = Pseudonyms::of_files(self.files.len());
        let name = |(file, number): (&Reading, u32)| {
            let name = file.file.rsplit(['/', '\\']).next().unwrap_or_default();
            pseudonyms.identity(number, name).shown(keep_ids).into()
        };
        self.files.iter().zip(0..).map(name).collect()
    }

    /// What [`Self::file_names`] calls the file at each path.
    pub(crate) fn file_names_by_path(&self, keep_ids: bool) -> BTreeMap<&str, String> {
        self.files.iter().map(|file| file.file.as_str()).zip(self.file_names(keep_ids)).collect()
    }

    /// Each setting that chose sessions, with its value as far as it may be shown.
    pub fn settings(&self, keep_ids: bool) -> Vec<(String, String)> {
        let same_setting = self.choices.chunk_by(|a, b| a.setting() == b.setting());
        let values =
            |choices: &[Choice]| choices.iter().map(|choice| choice.describe(keep_ids)).collect::<Vec<_>>().join(", ");
        same_setting.map(|choices| (choices[0].setting().into(), values(choices))).collect()
    }

    /// Every fault, in the order of the input, with the real ids.
    pub fn faults(&self) -> Vec<Problem> {
        let mut faults = Vec::new();
        for invalid in &self.invalid {
            let whose = match (&invalid.session, invalid.user.as_str()) {
                (None, _) => String::new(),
                (Some(session), "") => format!("session `{}`: ", session.real),
                (Some(session), user) => format!("session `{}` of user `{user}`: ", session.real),
            };
            let problems = invalid.faults.iter().map(|fault| &fault.problem);
            faults.extend(
                problems.map(|problem| Problem { cause: format!("{whose}{}", problem.cause), ..problem.clone() }),
            );
        }
        faults.sort();
        faults
    }
}
