//! Who has taken part in a trial, and erasing someone who withdraws.

use std::path::Path;

use critlab_report::{Cell, Summary, Table};
use critlab_tables::Problem;
use critlab_tables::database::read_snapshot;
use critlab_trial_server::{Roster, RosterEntry, Status, erase, roster};
use serde_json::json;

use crate::{Answer, Error, Result, Study};

/// That of the JSON.
const FORMAT: u32 = 1;

fn row(entry: &RosterEntry) -> [Cell; 8] {
    let status = match entry.status {
        Status::Finished => "",
        Status::Active => " (active)",
        Status::Inactive => " (inactive)",
    };
    let to_the_minute: String = entry.last_seen.replace('T', " ").chars().take(16).collect();
    [
        Cell::text(&entry.code),
        Cell::text(format!("{}{status}", entry.stage)),
        Cell::count(entry.tasks_done),
        Cell::count(entry.given_up),
        Cell::count(entry.failed_checks),
        Cell::text(entry.completion_code.clone().unwrap_or_default()),
        Cell::text(entry.resume_code.clone().unwrap_or_default()),
        Cell::text(to_the_minute),
    ]
}

fn summary(roster: &Roster) -> Summary {
    let count = |status| roster.participants.iter().filter(|entry| entry.status == status).count();
    let [finished, active, inactive] = [Status::Finished, Status::Active, Status::Inactive].map(count);
    let mut summary = Summary::default();
    summary.heading(format!("Participants: {finished} finished, {active} active, {inactive} inactive"));
    let columns = [
        "code",
        "stage",
        "tasks done",
        "given up",
        "failed checks",
        "completion code",
        "resume code",
        "last seen (UTC)",
    ];
    summary.table(Table::new("", "", &columns).with(roster.participants.iter().map(row)), usize::MAX);
    if let Some(tasks) = roster.assumed_tasks {
        summary.gap();
        summary.text(format!(
            "This database is in format 1, which does not hold the number of tasks. It is taken to be {tasks}."
        ));
    }
    summary
}

impl Study {
    fn database(&self) -> Result<&Path> {
        let path = if let [only] = self.logs.as_slice() { only.file() } else { None };
        path.ok_or_else(|| Error::Usage("give the file of one trial's database".into()))
    }

    /// Lists the participants of the trial whose database is the study's log.
    pub fn participants(&self) -> Result<Answer> {
        let path = self.database()?;
        let design = self.given.contains_key("trial").then_some(&self.settings.trial);
        let roster = read_snapshot(path, |db| roster(db, design))?
            .map_err(|error| Problem::new(error).file(&path.display().to_string()))?;
        let json =
            json!({"format": FORMAT, "participants": roster.participants, "assumed_tasks": roster.assumed_tasks});
        Ok(Answer::new(&json, summary(&roster)))
    }

    /// Erases all that the database holds under a participant's code.
    pub fn forget(&self, code: &str) -> Result<Answer> {
        let path = self.database()?;
        let in_file = |problem: Problem| problem.file(&path.display().to_string());
        let records = erase(path, code.trim()).map_err(|error| in_file(Problem::new(error)))?;
        if records == 0 {
            let problem = Problem::new(format!("no participant has the code `{code}`"));
            return Err(in_file(problem.remedy("Run the command without --forget to see the codes.")).into());
        }
        let mut summary = Summary::default();
        summary.text(format!(
            "Erased `{code}` from the database. Copies and exports that were made earlier still have them."
        ));
        Ok(Answer::new(&json!({"format": FORMAT, "forgotten": code, "records": records}), summary))
    }
}
