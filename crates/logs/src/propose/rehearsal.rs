//! Reads a log as a proposal says, and mends the proposal by the faults that come of it.

use critlab_tables::{Result, Source, Watch};

use super::sample::some_files;
use super::{Certainty, Change, Extent, Proposal, Tried};
use crate::action::ANY_WORD;
use crate::sessions::FaultKind;
use crate::words::counted;
use crate::{Action, Log, LogOptions, Role, SessionTable};

/// Each mends one thing, and no log needs more.
const MOST_ROUNDS: usize = 8;

pub(super) fn open_sample(sources: &[Source], options: &LogOptions, watch: &Watch) -> Result<Log> {
    let mut options = options.clone();
    options.read.sample = true;
    Log::open_without_hints(&some_files(sources), options, watch)
}

pub(super) fn rehearse(mut proposal: Proposal, sources: &[Source], extent: Extent, watch: &Watch) -> Result<Tried> {
    let mut rounds = 0;
    loop {
        let table = match extent {
            Extent::Sample => read_sample(sources, &proposal.options, watch)?,
            Extent::Whole => Log::open_without_hints(sources, proposal.options.clone(), watch)?.sessions(watch)?,
        };
        // Gaps may be the sample's own.
        proposal.is_cut_short &= extent == Extent::Sample;
        let mut tried = Tried { proposal, table };
        rounds += 1;
        if rounds == MOST_ROUNDS || !tried.mend() {
            tried.table.ingest.judge_shape()?;
            tried.offer_to_skip();
            return Ok(tried);
        }
        proposal = tried.proposal;
    }
}

pub(crate) fn read_sample(sources: &[Source], options: &LogOptions, watch: &Watch) -> Result<SessionTable> {
    open_sample(sources, options, watch)?.sessions(watch)
}

impl Tried {
    /// How many sessions have a fault that `is_meant`.
    fn sessions_with(&self, is_meant: impl Fn(FaultKind) -> bool) -> u64 {
        let counts = |kind: FaultKind| is_meant(kind) && !(kind == FaultKind::Gap && self.proposal.is_cut_short);
        let invalid = self.table.ingest.invalid.iter();
        invalid.filter(|session| session.faults.iter().any(|fault| counts(fault.kind))).count() as u64
    }

    fn is_common(&self, sessions: u64) -> bool {
        sessions * 5 > self.table.ingest.accounting.read
    }

    /// Whether it reads the log, but for faults so few that they are the log's own.
    pub(crate) fn works(&self) -> bool {
        self.table.ingest.accounting.kept > 0 && !self.is_common(self.sessions_with(|_| true))
    }

    /// Returns whether it changed the proposal.
    fn mend(&mut self) -> bool {
        use FaultKind::*;
        let [after_ending, empty] = [AfterEnding, EmptyAction].map(|kind| self.sessions_with(|found| found == kind));
        let misnumbered = self.sessions_with(|kind| matches!(kind, Gap | BadCycle | CycleZero | TwoRows));
        let misended = self.sessions_with(|kind| matches!(kind, UnknownEnding | TwoEndings));
        if misnumbered > 0 && self.drop_cycles(misnumbered) {
            return true;
        }
        for (kind, role) in [(BadTime, Role::Time), (TwoStrategies, Role::Strategy), (BadCritique, Role::Critique)] {
            if self.is_common(self.sessions_with(|found| found == kind)) && self.drop_column(role, kind) {
                return true;
            }
        }
        let proposal = &mut self.proposal;
        if after_ending > 0 && !proposal.options.stop_at_ending {
            let reason =
                "rows follow an accept or abandon, and are no cycles; if they are new sessions, correct `session`";
            proposal.add(Certainty::Guess, Change::StopAtEnding, reason);
        } else if empty > 0 && !proposal.options.actions.contains_key(ANY_WORD) {
            proposal.add(
                Certainty::Guess,
                Change::Action(ANY_WORD.into(), Action::Other),
                "rows with no action, and every other word",
            );
        } else if misended > 0
            && let Some(name) = proposal.withdraw(Role::Ending)
        {
            proposal.doubts.push(format!(
                "`{name}` seems to say how sessions ended, but is at odds with their rows, and is not used."
            ));
        } else {
            return false;
        }
        true
    }

    /// Takes back a guess at the column of cycles. It can still put shuffled rows in order.
    fn drop_cycles(&mut self, sessions: u64) -> bool {
        let proposal = &mut self.proposal;
        let Some(name) = proposal.withdraw(Role::Cycle) else { return false };
        let sessions = counted(sessions, "session");
        proposal.doubts.push(format!(
            "`{name}` seems to number the cycles, but skips or repeats numbers in {sessions}, so rows are counted \
             instead. Check that none is missing, and that no two sessions share an id."
        ));
        if proposal.sides.is_none() && proposal.options.parts && !proposal.given.parts {
            proposal.settings.retain(|setting| setting.change != Change::Parts);
            proposal.options.parts = false;
        }
        if proposal.is_shuffled
            && !self.table.layout.has(Role::Time)
            && !proposal.options.columns.contains_key(&Role::Time)
        {
            proposal.add(Certainty::Guess, Change::Column(Role::Time, name), "only to put the rows in order");
        }
        true
    }

    fn drop_column(&mut self, role: Role, kind: FaultKind) -> bool {
        let proposal = &mut self.proposal;
        let Some(name) = proposal.options.column(role).map(String::from) else { return false };
        if proposal.given.columns.contains_key(&role) || !self.table.layout.has(role) {
            return false;
        }
        proposal.withdraw(role);
        let reason = format!("`{name}` is not used, since in many sessions {}", kind.summary());
        proposal.add(Certainty::Guess, Change::Column(role, String::new()), reason);
        true
    }

    fn offer_to_skip(&mut self) {
        let proposal = &mut self.proposal;
        let is_needed = !self.table.ingest.invalid.is_empty() && !proposal.options.skip_invalid;
        if is_needed && !proposal.is_cut_short && self.table.ingest.judge(true).is_ok() {
            proposal.add(Certainty::Offer, Change::SkipInvalid, "leaves out the sessions with faults, and lists them");
        }
    }
}
