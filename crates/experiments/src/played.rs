//! Simulated sessions, written as an ordinary log.

use std::io::{self, Write};

use critlab_logs::{Action, SIMULATED};
use critlab_recommender_core::user::Turn;
use critlab_recommender_core::{Case, Catalogue, Critique, Feedback};
use critlab_tables::{Frame, OutputFormat, TableWriter};
use foldhash::HashMap;

use crate::Result;

pub(crate) fn action_of(response: Feedback) -> Action {
    match response {
        Feedback::Critique(critique) => Action::of_parts(critique.units().len()),
        Feedback::Other | Feedback::UnknownCritique => Action::Other,
        Feedback::Accept => Action::Accept,
        Feedback::Abandon => Action::Abandon,
    }
}

#[derive(Clone, Copy, Debug)]
struct Row {
    item: Case,
    response: Feedback,
    offers: usize,
}

impl Row {
    /// It has no parts if the user made none.
    fn critique(&self) -> Critique {
        if let Feedback::Critique(critique) = self.response { critique } else { Critique::default() }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Played {
    pub id: String,
    pub user: String,
    pub strategy: String,
    pub target: Option<Case>,
    rows: Vec<Row>,
    /// Those of all the rows, in order.
    offers: Vec<Critique>,
}

impl Played {
    pub fn new(id: String, user: String, strategy: &str, target: Option<Case>) -> Self {
        Self { id, user, strategy: strategy.into(), target, ..Self::default() }
    }

    pub fn record(&mut self, turn: Turn) {
        self.rows.push(Row { item: turn.item, response: turn.response, offers: turn.offers.len() });
        self.offers.extend(turn.offers.iter().map(|offer| offer.critique));
    }

    pub fn actions(&self) -> impl ExactSizeIterator<Item = Action> {
        self.rows.iter().map(|row| action_of(row.response))
    }
}

/// Every row is marked as simulated, and results from the log then say so.
pub fn played_frame(sessions: &[Played], catalogue: &Catalogue) -> Frame {
    let rows = || sessions.iter().flat_map(|session| &session.rows);
    let session_of_each_row = || sessions.iter().flat_map(|session| std::iter::repeat_n(session, session.rows.len()));
    let offers = || sessions.iter().flat_map(|session| session.offers.iter().copied());
    let mut texts = HashMap::default();
    for critique in rows().map(Row::critique).chain(offers()) {
        texts.entry(critique).or_insert_with(|| catalogue.critique_text(critique));
    }
    let mut offer_texts = offers().map(|offer| texts[&offer].as_str());
    let mut frame = Frame::default();
    frame.text("session", session_of_each_row().map(|session| &session.id));
    frame.text("user", session_of_each_row().map(|session| &session.user));
    frame.text("strategy", session_of_each_row().map(|session| &session.strategy));
    frame.integers("cycle", sessions.iter().flat_map(|session| 1..=session.rows.len() as i64));
    frame.text("item", rows().map(|row| catalogue.id(row.item)));
    frame.text("action", rows().map(|row| action_of(row.response).word()));
    frame.text("critique", rows().map(|row| &texts[&row.critique()]));
    frame.text("offered", rows().map(|row| offer_texts.by_ref().take(row.offers).collect::<Vec<_>>().join(" | ")));
    frame.text("target", session_of_each_row().map(|session| session.target.map_or("", |case| catalogue.id(case))));
    frame.flags(SIMULATED, rows().map(|_| true));
    frame
}

/// Takes sessions a batch at a time, so that a log of any size can be written.
pub struct PlayedLog<'a> {
    writer: TableWriter<'a>,
    failure: Option<io::Error>,
}

impl<'a> PlayedLog<'a> {
    pub fn new(format: OutputFormat, out: &'a mut (dyn Write + Send)) -> io::Result<Self> {
        Ok(Self { writer: TableWriter::new(format, out)?, failure: None })
    }

    /// A failure cancels the job, unless the log's reader has merely gone. [`Self::finish`] gives its cause.
    pub(crate) fn write(&mut self, sessions: &[Played], catalogue: &Catalogue) -> Result<()> {
        if self.failure.is_none() {
            self.failure = self.writer.write(&played_frame(sessions, catalogue)).err();
        }
        match &self.failure {
            Some(failure) if failure.kind() != io::ErrorKind::BrokenPipe => {
                Err(critlab_tables::Error::Cancelled.into())
            }
            _ => Ok(()),
        }
    }

    pub fn has_failed(&self) -> bool {
        self.failure.is_some()
    }

    pub fn finish(self) -> io::Result<()> {
        match self.failure {
            Some(failure) => Err(failure),
            None => self.writer.finish(),
        }
    }
}
