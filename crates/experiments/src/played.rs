//! Sessions of artificial users, kept to be written as an ordinary log.

use critlab_recommender_core::user::Turn;
use critlab_recommender_core::{Case, Catalogue, Critique, Feedback};
use critlab_tables::Frame;
use foldhash::HashMap;

use critlab_logs::{Action, SIMULATED};

pub(crate) fn action_of(response: Feedback) -> Action {
    match response {
        Feedback::Critique(critique) => Action::of_parts(critique.units().len()),
        Feedback::Other | Feedback::UnknownCritique => Action::Other,
        Feedback::Accept => Action::Accept,
        Feedback::Abandon => Action::Abandon,
    }
}

#[derive(Clone, Debug, Default)]
pub struct Played {
    pub id: String,
    pub user: String,
    pub strategy: String,
    pub target: Case,
    /// Each cycle's item, response and number of offers.
    turns: Vec<(Case, Feedback, usize)>,
    offers: Vec<Critique>,
}

impl Played {
    pub fn new(id: String, user: String, strategy: &str, target: Case) -> Self {
        Self { id, user, strategy: strategy.into(), target, ..Self::default() }
    }

    pub fn record(&mut self, turn: Turn) {
        self.turns.push((turn.item, turn.response, turn.offers.len()));
        self.offers.extend(turn.offers.iter().map(|offer| offer.critique));
    }

    pub fn actions(&self) -> impl ExactSizeIterator<Item = Action> {
        self.turns.iter().map(|turn| action_of(turn.1))
    }
}

/// Every row is marked as simulated, and results from the log then say so.
pub fn played_frame(sessions: &[Played], catalogue: &Catalogue) -> Frame {
    let rows = || sessions.iter().flat_map(|session| session.turns.iter().map(move |turn| (session, turn)));
    let made =
        |response: Feedback| if let Feedback::Critique(critique) = response { critique } else { Critique::default() };
    let mut texts = HashMap::default();
    for critique in
        rows().map(|(_, turn)| made(turn.1)).chain(sessions.iter().flat_map(|session| session.offers.iter().copied()))
    {
        texts.entry(critique).or_insert_with(|| catalogue.critique_text(critique));
    }
    let mut offers = sessions.iter().flat_map(|session| &session.offers).map(|offer| texts[offer].as_str());
    let mut frame = Frame::default();
    frame.text("session", rows().map(|(session, _)| &session.id));
    frame.text("user", rows().map(|(session, _)| &session.user));
    frame.text("strategy", rows().map(|(session, _)| &session.strategy));
    frame.integers("cycle", sessions.iter().flat_map(|session| 1..=session.turns.len() as i64));
    frame.text("item", rows().map(|(_, turn)| catalogue.id(turn.0)));
    frame.text("action", sessions.iter().flat_map(Played::actions).map(Action::word));
    frame.text("critique", rows().map(|(_, turn)| &texts[&made(turn.1)]));
    frame.text("offered", rows().map(|(_, turn)| offers.by_ref().take(turn.2).collect::<Vec<_>>().join(" | ")));
    frame.text("target", rows().map(|(session, _)| catalogue.id(session.target)));
    frame.flags(SIMULATED, rows().map(|_| true));
    frame
}
