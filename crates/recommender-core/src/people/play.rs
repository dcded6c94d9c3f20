//! Takes a person through one session, a [`Page`] at a time.

use super::{Choice, Page};
use crate::play::{Turn, play_out};
use crate::task::Task;
use crate::{Failure, Session};

impl Page {
    /// Becomes the session's current cycle, but for the offers. `repeats` is how many items it had shown twice before.
    pub(super) fn turn_to(&mut self, session: &mut Session, repeats: &mut u64) {
        self.item = session.current();
        self.is_repeat = session.departures().repeated_item > *repeats;
        *repeats = session.departures().repeated_item;
        self.available.clear();
        self.available.extend(session.catalogue().units().map(|unit| session.matches(unit) > 0));
    }
}

/// Plays a task to its end, where a person who has not accepted by cycle `limit` gives up. Each cycle is passed to
/// `record`. Returns whether they accepted a case; the session's [`cycle`](Session::cycle) is then its length.
pub fn play(
    session: &mut Session,
    task: Task,
    limit: usize,
    mut choose: impl FnMut(&Page) -> Choice,
    record: impl FnMut(Turn),
) -> Result<bool, Failure> {
    let mut page = Page::default();
    let mut repeats = 0;
    let respond = |session: &mut Session| {
        page.turn_to(session, &mut repeats);
        page.offers.clear();
        page.offers.extend(session.try_offers()?.iter().map(|offer| offer.critique));
        let choice = choose(&page);
        let is_cut_off = choice != Choice::Accept && session.cycle() >= limit;
        Ok(if is_cut_off { Choice::GiveUp } else { choice }.feedback(&page))
    };
    play_out(session, task, respond, record)
}
