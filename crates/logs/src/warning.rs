//! What a reader of the results must know, and what to do about it.

use critlab_tables::Problem;

use crate::ingest::Intake;
use crate::masking::masked;
use crate::words::{count, counted, list};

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

impl Intake {
    pub fn skipped(&self, keep_ids: bool) -> Vec<Skipped> {
        let each = self.invalid.iter().map(|own| {
            let shown =
                |text: &str| masked(text, if keep_ids { "" } else { &own.user }, || "(user)".into()).into_owned();
            let first = &own.problems[0];
            let problem =
                Problem { file: first.file.as_deref().map(shown), cause: shown(&first.cause), ..first.clone() };
            Skipped { strategy: own.strategy.clone(), session: own.session.as_deref().map(shown), problem }
        });
        let mut skipped: Vec<Skipped> = each.collect();
        skipped.sort_by(|a, b| (&a.strategy, &a.session, &a.problem).cmp(&(&b.strategy, &b.session, &b.problem)));
        skipped
    }

    fn skipped_by_strategy(&self, keep_ids: bool) -> String {
        let skipped = self.skipped(keep_ids);
        let by_strategy = skipped.chunk_by(|a, b| a.strategy == b.strategy).map(|own| {
            let ids = list(own.iter().map(|one| {
                one.session.clone().unwrap_or_else(|| format!("the row on line {}", one.problem.line.unwrap_or(0)))
            }));
            if own[0].strategy.is_empty() { ids } else { format!("{ids} ({})", own[0].strategy) }
        });
        by_strategy.collect::<Vec<_>>().join("; ")
    }

    /// What was dropped, assumed or left unmatched in reading. Users are named only if `keep_ids`.
    pub fn warnings(&self, keep_ids: bool) -> Vec<Warning> {
        let mut all = Vec::new();
        let mut warn = |holds: bool, warning: Warning| all.extend(holds.then_some(warning));
        let hinted = |role: &str, warning: Warning| match self.suggestions.get(role) {
            Some(option) => warning.next(format!("If that is wrong, add {option}")),
            None => warning,
        };
        let dropped = |code, rows: u64, noun: &str| Warning::new(code, format!("Dropped {}.", counted(rows, noun)));
        warn(
            self.is_simulated,
            Warning::new("simulated", "These sessions are simulated: artificial users made them, not people."),
        );
        let entree = "In the Entree log, \"accepted\" means only that the last restaurant seen is known; the user may have given up. \
            Only a critique is ever followed by a missing end point, so differences in completion may be how it was logged.";
        warn(self.is_entree, Warning::new("entree-accepted", entree));
        let no_users = "The log names no users, so each session counts as its own user; intervals are too narrow if people had several.";
        warn(!self.has_users, hinted("user", Warning::new("no-users", no_users)));
        warn(
            self.suggestions.contains_key("strategy"),
            hinted("strategy", Warning::new("no-strategy", "The log has no `strategy` column.")),
        );
        let is_unordered = self.suggestions.contains_key("cycle") || self.suggestions.contains_key("time");
        let by_rows = Warning::new(
            "row-order",
            "The log has no `cycle` or `time` column, so cycles go by the order of its rows.",
        );
        let has = |role: &str| self.roles.iter().any(|(own, _)| own == role);
        warn(is_unordered && !has("cycle") && !has("time"), hinted("cycle", hinted("time", by_rows)));
        let skipped = format!(
            "Left out {} with faults: {}.",
            counted(self.invalid.len(), "session"),
            self.skipped_by_strategy(keep_ids)
        );
        warn(
            !self.invalid.is_empty(),
            Warning::new("skipped-invalid", skipped).next("`critlab check` gives each cause."),
        );
        let training = format!("Left out {}.", counted(self.accounting.training, "training session"));
        warn(self.accounting.training > 0, Warning::aside("training", training));
        warn(self.repeated_rows > 0, dropped("repeated-rows", self.repeated_rows, "repeated row"));
        let twins = format!(
            "Kept {} equal to the one before, time included; with no `cycle` column each is a cycle.",
            counted(self.twin_rows, "row")
        );
        warn(self.twin_rows > 0, Warning::new("twin-rows", twins).next("Check that no file or row was given twice."));
        let headers = self.files.iter().map(|file| file.repeated_headers).sum();
        warn(headers > 0, dropped("repeated-headers", headers, "repeated header"));
        let ignored = format!(
            "Did not count {} as cycles: ignored actions, rows that only show an item, or turns that are not the user's.",
            counted(self.ignored_rows, "row")
        );
        warn(self.ignored_rows > 0, Warning::new("ignored-rows", ignored));
        let times =
            format!("Could not read {}; their sessions have no duration.", counted(self.unreadable_times, "time"));
        warn(
            self.unreadable_times > 0,
            Warning::new("unreadable-times", times).next("Write times as 2024-03-05T10:00:10."),
        );
        for (name, _) in self.named.iter().filter(|(_, is_found)| !**is_found) {
            let column = name.strip_prefix("--where ").and_then(|condition| condition.split(['=', '!']).next());
            let is_user = |column: &str| {
                self.roles.iter().any(|(role, own)| {
                    role == "user" && [role, own].iter().any(|name| name.eq_ignore_ascii_case(column))
                })
            };
            let (name, step) = match name.split_once(' ') {
                Some((option, _)) if !keep_ids && (option == "--exclude-user" || column.is_some_and(is_user)) => {
                    (format!("user named in {option}"), "Check the spelling; with --keep-ids this names the id.")
                }
                _ => (format!("value in {name}"), "Check its spelling."),
            };
            warn(true, Warning::new("no-match", format!("No session has a {name}.")).next(step));
        }
        for join in self.joins.iter().filter(|join| join.unmatched_sessions > 0 || !join.unmatched_lines.is_empty()) {
            let lines = Some(&join.unmatched_lines)
                .filter(|lines| !lines.is_empty())
                .map(|lines| format!(" (line {})", list(lines.iter().map(u32::to_string))));
            let shows_keys = !join.unmatched_keys.is_empty() && (keep_ids || join.on != "user");
            let keys = if shows_keys { format!(" Unmatched: {}.", list(&join.unmatched_keys)) } else { String::new() };
            let (sessions, rows) = (counted(join.unmatched_sessions, "session"), count(join.unmatched_lines.len()));
            let message = format!(
                "Joining {} on {}: {sessions} had no row in it, and {rows} of its rows had no session{}.{keys}",
                join.file,
                join.on,
                lines.unwrap_or_default()
            );
            warn(true, Warning::new("join-unmatched", message).next("Ids must match exactly: 007 is not 7."));
        }
        all
    }
}
