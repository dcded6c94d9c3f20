//! What a reader of the results must know, and what to do about it.

use critlab_tables::Problem;

use crate::ingest::{Chosen, Invalid, JoinReport, UnitlessTimes};
use crate::words::{count, counted, list};
use crate::{IngestReport, Role};

#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Warning {
    pub code: &'static str,
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_step: Option<String>,
    /// It only explains a missing value, and can wait until the end of a report.
    #[serde(skip)]
    pub is_aside: bool,
}

impl Warning {
    pub fn new(code: &'static str, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), next_step: None, is_aside: false }
    }

    pub fn aside(code: &'static str, message: impl Into<String>) -> Self {
        Self { is_aside: true, ..Self::new(code, message) }
    }

    pub fn next(self, step: impl Into<String>) -> Self {
        Self { next_step: Some(step.into()), ..self }
    }
}

impl std::fmt::Display for Warning {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.message)?;
        self.next_step.iter().try_for_each(|step| write!(f, " {step}"))
    }
}

/// A session that `--skip-invalid` left out.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Skipped {
    pub strategy: String,
    /// `None` for a row that names no session.
    pub session: Option<String>,
    #[serde(flatten)]
    pub problem: Problem,
}

impl IngestReport {
    /// The sessions with faults. Unless `keep_ids`, they have pseudonyms, and their causes quote nothing.
    pub fn skipped(&self, keep_ids: bool) -> Vec<Skipped> {
        let file_names = self.file_names_by_path(keep_ids);
        let describe = |invalid: &Invalid| {
            let fault = &invalid.faults[0];
            let problem = Problem {
                file: fault.problem.file.as_deref().and_then(|path| file_names.get(path)).cloned(),
                cause: if keep_ids { fault.problem.cause.clone() } else { fault.kind.summary().into() },
                ..fault.problem.clone()
            };
            let session = invalid.session.as_ref().map(|session| session.shown(keep_ids).into());
            Skipped { strategy: invalid.strategy.clone(), session, problem }
        };
        let mut skipped: Vec<Skipped> = self.invalid.iter().map(describe).collect();
        skipped.sort_by(|a, b| (&a.strategy, &a.session, &a.problem).cmp(&(&b.strategy, &b.session, &b.problem)));
        skipped
    }

    /// What was dropped, assumed or left unmatched in reading. Users, sessions and files are named only if `keep_ids`.
    pub fn warnings(&self, keep_ids: bool) -> Vec<Warning> {
        let mut warnings = Vec::new();
        self.warn_of_source(&mut warnings);
        self.warn_of_users(&mut warnings);
        self.warn_of_columns(&mut warnings);
        self.warn_of_sessions(keep_ids, &mut warnings);
        self.warn_of_rows(&mut warnings);
        self.warn_of_times(keep_ids, &mut warnings);
        self.warn_of_choices(keep_ids, &mut warnings);
        warnings.extend(self.joins.iter().filter_map(|join| self.join_warning(join, keep_ids)));
        warnings
    }

    fn hinted(&self, role: Role, warning: Warning) -> Warning {
        match self.suggestions.get(&role) {
            Some(option) => warning.next(format!("If that is wrong, add {option}")),
            None => warning,
        }
    }

    fn warn_of_source(&self, warnings: &mut Vec<Warning>) {
        if self.is_simulated {
            warnings.push(Warning::new(
                "simulated",
                "These sessions are simulated: artificial users made them, not people.",
            ));
        }
        if self.is_entree {
            let message = "In the Entree log, \"accepted\" means only that the last restaurant seen is known; the user may have given up. \
                Only a critique is ever followed by a missing end point, so differences in completion may be how it was logged.";
            warnings.push(Warning::new("entree-accepted", message));
        }
        if self.passed_over > 0 {
            let message = format!(
                "Passed over {} in the log's folders, as empty or as no part of the log.",
                counted(self.passed_over, "file")
            );
            warnings.push(
                Warning::new("passed-over", message)
                    .next("`critlab check` lists them; a file that is named is always read."),
            );
        }
    }

    fn warn_of_users(&self, warnings: &mut Vec<Warning>) {
        for (user, is_missing) in &self.doubtful_users {
            warnings.push(match is_missing {
                true => Warning::new(
                    "missing-user",
                    format!("`{user}` among the users is taken as a missing value, not as a name."),
                ),
                false => Warning::new(
                    "user-name",
                    format!("`{user}` among the users is taken as a name, not as a missing value."),
                )
                .next("If it means that the user is unknown, empty those cells."),
            });
        }
        if !self.has_users {
            let message = "The log names no users, so each session counts as its own user; intervals are too narrow if people had several.";
            warnings.push(self.hinted(Role::User, Warning::new("no-users", message)));
        } else if self.unnamed_sessions > 0 {
            let message = format!(
                "No user is named for {}; each counts as a user of its own.",
                counted(self.unnamed_sessions, "session")
            );
            warnings.push(Warning::new("unnamed-users", message));
        }
    }

    fn warn_of_columns(&self, warnings: &mut Vec<Warning>) {
        let is_suggested = |role| self.suggestions.contains_key(&role);
        if is_suggested(Role::Strategy) {
            warnings
                .push(self.hinted(Role::Strategy, Warning::new("no-strategy", "The log has no `strategy` column.")));
        }
        if !self.has_longer_sessions || self.log_files == 0 {
            return;
        }
        if (is_suggested(Role::Cycle) || is_suggested(Role::Time)) && !self.has(Role::Cycle) && !self.has(Role::Time) {
            let warning = Warning::new(
                "row-order",
                "The log has no `cycle` or `time` column, so cycles go by the order of its rows.",
            );
            warnings.push(self.hinted(Role::Cycle, self.hinted(Role::Time, warning)));
        }
        if ![Role::Action, Role::Critique, Role::Feature].into_iter().any(|role| self.has(role)) {
            let message = "The log has no `action` or `critique` column, so each row is a cycle, and there are no measures of use.";
            warnings.push(self.hinted(Role::Action, Warning::new("no-actions", message)));
        }
        if let Some(option) = self.suggestions.get(&Role::Speaker) {
            let message = "Two sides seem to take turns in this log, and the rows of both count as cycles.";
            warnings.push(
                Warning::new("both-sides", message)
                    .next(format!("For the user's alone, run `critlab init`, or add {option}")),
            );
        }
        if let Some(column) = &self.speaker {
            let message = format!("The column `{column}` says who speaks, and only the user's turns are cycles.");
            warnings.push(Warning::new("speakers", message).next("With --column speaker= every row counts."));
        }
    }

    fn warn_of_sessions(&self, keep_ids: bool, warnings: &mut Vec<Warning>) {
        if !self.invalid.is_empty() {
            let name = |one: &Skipped| {
                one.session.clone().unwrap_or_else(|| format!("the row on line {}", one.problem.line.unwrap_or(0)))
            };
            let of_strategy = |skipped: &[Skipped]| match skipped[0].strategy.as_str() {
                "" => list(skipped.iter().map(name)),
                strategy => format!("{} ({strategy})", list(skipped.iter().map(name))),
            };
            let lists: Vec<String> =
                self.skipped(keep_ids).chunk_by(|a, b| a.strategy == b.strategy).map(of_strategy).collect();
            let message =
                format!("Left out {} with faults: {}.", counted(self.invalid.len(), "session"), lists.join("; "));
            warnings.push(Warning::new("skipped-invalid", message).next("`critlab check` gives each cause."));
        }
        let accounting = &self.accounting;
        if accounting.training > 0 {
            warnings.push(Warning::aside(
                "training",
                format!("Left out {}.", counted(accounting.training, "training session")),
            ));
        }
        if accounting.no_cycles > 0 {
            warnings.push(Warning::new(
                "no-cycles",
                format!("Left out {} with no cycle.", counted(accounting.no_cycles, "session")),
            ));
        }
        if accounting.in_progress > 0 {
            warnings.push(Warning::new(
                "in-progress",
                format!("Left out {} still in progress.", counted(accounting.in_progress, "session")),
            ));
        }
        for rule in accounting.excluded_users.iter().filter(|rule| rule.users > 0) {
            let message = format!(
                "Left out {} with {}, and their {}.",
                counted(rule.users, "user"),
                rule.reason,
                counted(rule.sessions, "session")
            );
            warnings.push(Warning::new("excluded-users", message));
        }
        if self.added_endings > 0 {
            let message = format!(
                "In {}, the length includes an added last cycle: the ending, which has no row of its own.",
                counted(self.added_endings, "session")
            );
            warnings.push(Warning::new("added-endings", message));
        }
    }

    fn warn_of_rows(&self, warnings: &mut Vec<Warning>) {
        let rows = &self.rows;
        if rows.repeated > 0 {
            warnings
                .push(Warning::new("repeated-rows", format!("Dropped {}.", counted(rows.repeated, "repeated row"))));
        }
        if rows.twins > 0 {
            let message = format!(
                "Kept {} equal to the one before, time included; with no `cycle` column each is a cycle.",
                counted(rows.twins, "row")
            );
            warnings.push(Warning::new("twin-rows", message).next("Check that no file or row was given twice."));
        }
        let headers: u64 = self.files.iter().map(|file| file.repeated_headers).sum();
        if headers > 0 {
            warnings
                .push(Warning::new("repeated-headers", format!("Dropped {}.", counted(headers, "repeated header"))));
        }
        if rows.ignored > 0 {
            let message = format!(
                "Did not count {} as cycles: ignored actions, rows that only show an item, or turns that are not the user's.",
                counted(rows.ignored, "row")
            );
            warnings.push(Warning::new("ignored-rows", message));
        }
        if rows.after_ending > 0 {
            let message =
                format!("Did not count {} after a session's first ending.", counted(rows.after_ending, "later row"));
            warnings.push(Warning::new("after-ending", message));
        }
    }

    fn warn_of_times(&self, keep_ids: bool, warnings: &mut Vec<Warning>) {
        if self.rows.unreadable_times > 0 {
            let message = format!(
                "Could not read {}; their sessions have no duration.",
                counted(self.rows.unreadable_times, "time")
            );
            warnings.push(
                Warning::new("unreadable-times", message)
                    .next("Write times as 2024-03-05T10:00:10, or give --time-format."),
            );
        }
        match self.unitless_times {
            Some(UnitlessTimes::Numbers) => warnings.push(
                Warning::new(
                    "time-unit",
                    "The times are numbers of no known unit, so they order the rows but give no durations.",
                )
                .next("Say what they count, as in --time-unit seconds or --time-unit milliseconds."),
            ),
            Some(UnitlessTimes::Dates) => warnings.push(
                Warning::new("time-unit", "The times are dates with no time of day, so they give no durations.")
                    .next("If whole days are what you want, add --time-unit days."),
            ),
            None => {}
        }
        if self.odd_time_count > 0 {
            let named =
                self.odd_times.iter().take(5).map(|odd| format!("{} (line {})", odd.session.shown(keep_ids), odd.line));
            let message = format!(
                "There is no duration for {} whose times run backwards or lie absurdly far apart{} {}.",
                counted(self.odd_time_count, "session"),
                if self.odd_time_count > 5 { ", such as" } else { ":" },
                list(named)
            );
            warnings.push(
                Warning::new("odd-times", message)
                    .next("Check those times; if they are plain numbers, check --time-unit."),
            );
        }
    }

    fn warn_of_choices(&self, keep_ids: bool, warnings: &mut Vec<Warning>) {
        for choice in self.choices.iter().filter(|choice| !choice.is_found) {
            let what = match &choice.chosen {
                Chosen::Id(role, _) if !keep_ids => format!("{} named in --{}", role.name(), choice.setting()),
                _ => format!("value in --{} {}", choice.setting(), choice.describe(keep_ids)),
            };
            let step = if keep_ids || choice.is_shared {
                "Check its spelling."
            } else {
                "Check the spelling; with --keep-ids this names it."
            };
            warnings.push(Warning::new("no-match", format!("No session has a {what}.")).next(step));
        }
    }

    fn join_warning(&self, join: &JoinReport, keep_ids: bool) -> Option<Warning> {
        if join.unmatched_sessions == 0 && join.unmatched_lines.is_empty() {
            return None;
        }
        let mut message = format!(
            "Joining {} on {}: {} had no row in it, and {} of its rows had no session",
            self.file_names_by_path(keep_ids).remove(join.file.as_str()).unwrap_or_default(),
            list(&join.on),
            counted(join.unmatched_sessions, "session"),
            count(join.unmatched_lines.len())
        );
        if !join.unmatched_lines.is_empty() {
            message += &format!(" (line {})", list(join.unmatched_lines.iter().map(u32::to_string)));
        }
        let in_table = join.unmatched_in_table.iter().map(String::as_str).filter(|_| keep_ids);
        let keys: Vec<&str> =
            join.unmatched_in_log.iter().map(|identity| identity.shown(keep_ids)).chain(in_table).collect();
        if !keys.is_empty() {
            message += &format!(". Unmatched: {}", list(keys));
        }
        Some(Warning::new("join-unmatched", message + ".").next("Ids must match exactly: 007 is not 7."))
    }
}
