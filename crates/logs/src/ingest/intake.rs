//! The account of a log: what was read, what was left out and why, and whether that can be accepted.

use std::collections::BTreeMap;

use critlab_tables::{Error, Problem, Reading, Result};

use super::{JoinReport, Survey};

/// Up to this many sessions, or a fifth of all, may be skipped as invalid.
const FEW_INVALID: u64 = 5;

/// A session with faults, or a faulty row that names none.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Invalid {
    pub session: Option<String>,
    pub user: String,
    pub strategy: String,
    pub problems: Vec<Problem>,
}

/// Where the sessions of the input went.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Accounting {
    pub read: u64,
    /// All their rows were ignored.
    pub no_cycles: u64,
    pub training: u64,
    pub excluded_by_id: u64,
    pub excluded_by_where: u64,
    pub invalid: u64,
    pub kept: u64,
}

#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Intake {
    pub files: Vec<Reading>,
    pub joins: Vec<JoinReport>,
    /// Each role that has a column, and that column.
    pub roles: Vec<(String, String)>,
    /// Options that would give a missing role to a likely column, by role.
    pub suggestions: BTreeMap<String, String>,
    pub survey: Survey,
    pub focus: String,
    pub is_entree: bool,
    pub has_users: bool,
    pub is_simulated: bool,
    pub dates_unsettled: bool,
    pub accounting: Accounting,
    pub invalid: Vec<Invalid>,
    pub repeated_rows: u64,
    pub twin_rows: u64,
    pub ignored_rows: u64,
    pub unreadable_times: u64,
    /// Each excluded id and each condition, and whether any session has its value.
    pub named: BTreeMap<String, bool>,
    pub has_longer_sessions: bool,
    /// Why the log cannot be analysed, once it is known to be a table of cycles.
    pub(super) lacks_actions: Option<Problem>,
}

impl Accounting {
    pub(super) fn merge(&mut self, other: &Self) {
        self.read += other.read;
        self.no_cycles += other.no_cycles;
        self.training += other.training;
        self.excluded_by_id += other.excluded_by_id;
        self.excluded_by_where += other.excluded_by_where;
        self.invalid += other.invalid;
        self.kept += other.kept;
    }
}

impl Invalid {
    fn described(&self) -> impl Iterator<Item = Problem> {
        let whose = match (&self.session, self.user.as_str()) {
            (None, _) => String::new(),
            (Some(session), "") => format!("session `{session}`: "),
            (Some(session), user) => format!("session `{session}` of user `{user}`: "),
        };
        self.problems
            .iter()
            .map(move |problem| Problem { cause: format!("{whose}{}", problem.cause), ..problem.clone() })
    }
}

impl Intake {
    pub fn simulated(focus: String, accounting: Accounting) -> Self {
        Self { focus, accounting, has_users: true, is_simulated: true, has_longer_sessions: true, ..Self::default() }
    }

    /// Adds the account of other sessions of the same log.
    pub fn merge(&mut self, other: Self) {
        self.files.iter_mut().zip(&other.files).for_each(|(file, more)| file.rows += more.rows);
        self.joins.iter_mut().zip(other.joins).for_each(|(join, more)| join.merge(more));
        self.survey = self.survey.merge(other.survey);
        self.is_simulated |= other.is_simulated;
        self.accounting.merge(&other.accounting);
        self.invalid.extend(other.invalid);
        self.repeated_rows += other.repeated_rows;
        self.twin_rows += other.twin_rows;
        self.ignored_rows += other.ignored_rows;
        self.unreadable_times += other.unreadable_times;
        other.named.into_iter().for_each(|(name, found)| *self.named.entry(name).or_default() |= found);
        self.has_longer_sessions |= other.has_longer_sessions;
    }

    /// Every fault, in the order of the input.
    pub fn faults(&self) -> Vec<Problem> {
        let mut faults: Vec<Problem> = self.invalid.iter().flat_map(Invalid::described).collect();
        faults.sort();
        faults
    }

    /// Refuses a log that is not one of cycles.
    pub fn judge_shape(&self) -> Result<()> {
        if let Some(empty) = self.files.iter().find(|file| file.rows == 0) {
            return Err(Problem::new("the file has no rows").file(&empty.file).into());
        } else if !self.has_longer_sessions && self.accounting.read > 0 {
            let problem =
                Problem::new("every session has one row, so this looks like a table of sessions, not of cycles");
            return Err(problem
                .remedy("Give a log with a row for each cycle; a table of sessions can be added to it with --join.")
                .into());
        }
        self.lacks_actions.clone().map_or(Ok(()), |problem| Err(problem.into()))
    }

    /// Refuses a log that cannot be trusted.
    pub fn judge_faults(&self, skip_invalid: bool) -> Result<()> {
        self.judge_shape()?;
        let Accounting { read, invalid, .. } = self.accounting;
        let skipped = self.invalid.len() as u64;
        if skipped > 0 && !skip_invalid {
            return Err(Error::Faults(self.faults()));
        } else if skipped > FEW_INVALID && skipped * 5 > read + skipped - invalid {
            let cause =
                format!("{skipped} of {read} sessions have faults: more than a fifth, which is too many to skip");
            let first = self.faults().into_iter().take(20).map(|fault| format!("\n{fault}")).collect::<String>();
            return Err(Problem::new(format!("{cause}; `critlab check` lists them all{first}")).into());
        }
        Ok(())
    }

    /// The same, and also one of which nothing is left.
    pub fn judge(&self, skip_invalid: bool) -> Result<()> {
        self.judge_faults(skip_invalid)?;
        let Accounting { read, kept, training, excluded_by_id, excluded_by_where, invalid, no_cycles } =
            self.accounting;
        if kept == 0 {
            let reasons = [
                (no_cycles, "with no cycle"),
                (training, "marked as training"),
                (excluded_by_id, "excluded by id"),
                (excluded_by_where, "left out by --where"),
                (invalid, "invalid"),
            ];
            let reasons =
                reasons.iter().filter(|(count, _)| *count > 0).map(|(count, reason)| format!("; {count} {reason}"));
            let problem = Problem::new(format!("no session is left of the {read} read{}", reasons.collect::<String>()));
            let unmatched = self.named.iter().find(|(name, is_found)| !**is_found && name.starts_with("--where"));
            let remedy = unmatched.map(|(name, _)| {
                format!("No session has the value in {name}; --by with that column lists its values.")
            });
            return Err(Problem { remedy, ..problem }.into());
        }
        Ok(())
    }
}
