//! Whether a log can be accepted as it was read.

use critlab_tables::{Error, Problem, Result};

use crate::ingest::Chosen;
use crate::sessions::FaultKind;
use crate::words::{Style, counted};
use crate::{IngestReport, Role};

/// Up to this many sessions, or a fifth of all, may be skipped as invalid.
const FEW_INVALID: u64 = 5;
/// Skipping may move completion by this much.
const TOLERATED_BIAS: f64 = 0.03;

impl IngestReport {
    /// Refuses a log that has no cycles, and no counts of them either.
    pub fn judge_shape(&self) -> Result<()> {
        if let Some(empty) = self.files.iter().find(|file| file.rows == 0) {
            return Err(Problem::new("the file has no rows").file(&empty.file).into());
        } else if !self.has_longer_sessions
            && !self.may_be_session_table
            && !self.has(Role::Cycle)
            && self.accounting.read > self.accounting.no_cycles
            && self.invalid.is_empty()
        {
            let problem =
                Problem::new("every session has one row, so this looks like a table of sessions, not of cycles");
            let remedy = "Check which column names the session. For a table of sessions, name its counts of cycles with --column length=NAME.";
            return Err(problem.remedy(remedy).into());
        }
        Ok(())
    }

    /// Refuses a log that cannot be trusted.
    pub fn judge_faults(&self, skip_invalid: bool) -> Result<()> {
        self.judge_shape()?;
        let (read, skipped) = (self.accounting.read, self.invalid.len() as u64);
        if skipped > 0 && !skip_invalid {
            return Err(Error::Faults(self.faults()));
        }
        self.refuse_biased_skipping()?;
        if skipped > FEW_INVALID && skipped * 5 > read + skipped - self.accounting.invalid {
            let cause =
                format!("{skipped} of {read} sessions have faults: more than a fifth, which is too many to skip");
            let first = self.faults().into_iter().take(20).map(|fault| format!("\n{fault}")).collect::<String>();
            return Err(Problem::new(format!("{cause}; `critlab check` lists them all{first}")).into());
        }
        Ok(())
    }

    /// Faults may strike mostly the sessions that were accepted. A row after the ending always does.
    fn refuse_biased_skipping(&self) -> Result<()> {
        let (kept, invalid) = (self.accounting.kept as f64, self.accounting.invalid as f64);
        let buyers: Vec<_> = self.invalid.iter().filter(|session| session.was_accepted).collect();
        let with_all = (self.accepted as f64 + buyers.len() as f64) / (kept + invalid);
        let as_skipped = self.accepted as f64 / kept.max(1.0);
        let talks_on =
            buyers.iter().any(|session| session.faults.iter().any(|fault| fault.kind == FaultKind::AfterEnding));
        let is_beyond_chance =
            buyers.len() as f64 > invalid * with_all + 3.0 * (invalid * with_all * (1.0 - with_all)).sqrt();
        if kept == 0.0 || with_all - as_skipped <= TOLERATED_BIAS || !(talks_on || is_beyond_chance) {
            return Ok(());
        }
        let [from, to] = [with_all, as_skipped].map(|share| Style::Percent(0).write(share));
        let cause = format!(
            "skipping would drop {}, and so lower completion from {from} to {to}",
            counted(buyers.len(), "accepted session")
        );
        Err(Problem::new(cause)
            .remedy(match talks_on {
                true => "They have rows after the ending: add --stop-at-ending to keep them.",
                false => "Mend their faults, which `critlab check` lists, or leave them out with --exclude-session.",
            })
            .into())
    }

    /// The same, and also one of which nothing is left.
    pub fn judge(&self, skip_invalid: bool) -> Result<()> {
        self.judge_faults(skip_invalid)?;
        if self.accounting.kept > 0 {
            return Ok(());
        }
        let reasons: String = self
            .accounting
            .left_out()
            .iter()
            .map(|(reason, sessions)| format!("; {sessions} left out: {reason}"))
            .collect();
        let problem = Problem::new(format!("no session is left of the {} read{reasons}", self.accounting.read));
        let unmatched =
            self.choices.iter().find(|choice| !choice.is_found && matches!(choice.chosen, Chosen::Sessions(_)));
        let remedy = unmatched.map(|choice| {
            format!(
                "No session has the value in --where {}; --by with that column lists its values.",
                choice.describe(true)
            )
        });
        Err(Problem { remedy, ..problem }.into())
    }
}
