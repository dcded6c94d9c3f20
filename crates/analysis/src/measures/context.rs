//! What every measure needs to know of the trial as a whole.

use critlab_logs::{Population, Session, Trial};

use crate::stats::Confidence;

#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub trial: &'a Trial,
    pub population: Population,
    pub has_accepts: bool,
    /// Whether the log tells how often a session used the focus, and whether it has single cycles.
    pub has_use: bool,
    pub has_cycles: bool,
    pub confidence: Confidence,
}

impl<'a> Context<'a> {
    pub fn new(trial: &'a Trial, asked: Option<Population>, confidence: Confidence) -> Self {
        let has_accepts = trial.has_accepts();
        let population = if has_accepts { asked.unwrap_or(Population::Accepted) } else { Population::All };
        Self { trial, population, has_accepts, has_use: trial.has_use, has_cycles: trial.has_cycles, confidence }
    }

    /// The focus in a sentence: `compound critiques`, or `browse actions`.
    pub fn focus_words(&self) -> String {
        let focus = self.trial.ingest.focus.as_str();
        let is_critique = self.trial.focus_is_critique || ["unit", "compound"].contains(&focus);
        format!("{focus} {}", if is_critique { "critiques" } else { "actions" })
    }

    /// Whether any user met more than one group.
    pub fn shares_users(&self) -> bool {
        self.trial.groups.iter().map(|group| group.users.len()).sum::<usize>() > self.trial.users
    }

    /// Whether a session with this ending is in the population.
    #[inline]
    pub fn counts(&self, is_accepted: bool) -> bool {
        is_accepted | (self.population == Population::All)
    }

    /// A session's length, if it is in the population.
    #[inline]
    pub fn length(&self, session: &Session) -> Option<f64> {
        self.counts(session.is_accepted()).then_some(f64::from(session.length))
    }
}
