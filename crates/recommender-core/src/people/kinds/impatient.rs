//! Gives up when the items stop getting closer, and not by the clock.

use rand::RngExt;

use super::Visitor;
use crate::people::{Choice, Page};
use crate::random::Stream;

pub(super) fn choose(person: &mut Visitor, page: &Page, stream: &mut Stream) -> Choice {
    if person.largest_gain() <= 0.0 {
        return Choice::Accept;
    }
    person.progress.note(person.gains.iter().map(|gain| gain.max(0.0)).sum());
    if person.progress.stalled >= 3 && stream.random_bool(0.3) {
        return Choice::GiveUp;
    }
    let offer = person.take_offer(page, 1.0, |offer| person.part_gains(offer).all(|gain| gain > 0.0), stream);
    offer.unwrap_or_else(|| person.pick_unit(page, |unit| f32::from(person.gain(unit) > 0.0), stream))
}
