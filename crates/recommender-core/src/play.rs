//! The loop that takes any simulated person through a session.

use rand::RngExt;

use crate::random::Stream;
use crate::task::Task;
use crate::{Case, Failure, Feedback, Offer, Session};

/// One cycle of a played session.
#[derive(Clone, Copy, Debug)]
pub struct Turn<'a> {
    pub item: Case,
    pub offers: &'a [Offer],
    pub response: Feedback,
}

/// Plays a task until `respond` ends it, passing each cycle to `record`. Returns whether a case was accepted.
#[inline]
pub(crate) fn play_out(
    session: &mut Session,
    task: Task,
    mut respond: impl FnMut(&mut Session) -> Result<Feedback, Failure>,
    mut record: impl FnMut(Turn),
) -> Result<bool, Failure> {
    session.restart(task.start);
    if let Some(removed) = task.removed {
        session.exclude(removed);
    }
    loop {
        let item = session.current();
        let response = respond(session)?;
        record(Turn { item, offers: session.try_offers()?, response });
        if response.is_ending() {
            return Ok(response == Feedback::Accept);
        }
        session.tell(response)?;
        // An outside recommender may offer a critique that no remaining case satisfies. The item then stays.
        let next = session.try_best()?.unwrap_or(item);
        session.show(next);
    }
}

/// A weighted draw in one pass: each option replaces the one held with its share of the weight so far.
pub(crate) fn draw_weighted<T>(options: impl Iterator<Item = (T, f64)>, stream: &mut Stream) -> Option<T> {
    let mut held = None;
    let mut total = 0.0;
    for (option, weight) in options {
        total += weight;
        if stream.random::<f64>() * total < weight {
            held = Some(option);
        }
    }
    held
}
