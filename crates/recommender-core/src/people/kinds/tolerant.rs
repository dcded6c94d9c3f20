//! Does not notice small differences, and takes an offer whose parts help on balance.

use super::Visitor;
use crate::Critique;
use crate::people::{Choice, Page};
use crate::random::Stream;

const SMALLEST_NOTICED: f32 = 0.06;

pub(super) fn choose(person: &mut Visitor, page: &Page, stream: &mut Stream) -> Choice {
    for gain in person.gains.iter_mut().filter(|gain| gain.abs() < SMALLEST_NOTICED) {
        *gain = 0.0;
    }
    if person.largest_gain() <= 0.0 {
        return Choice::Accept;
    }
    let vote = |gain: f32| i32::from(gain > 0.0) - i32::from(gain < 0.0);
    let helps_on_balance = |offer: &Critique| person.part_gains(offer).map(vote).sum::<i32>() >= 1;
    let offer = person.take_offer(page, 0.8, helps_on_balance, stream);
    offer.unwrap_or_else(|| person.pick_unit(page, |unit| person.gain(unit).max(0.0), stream))
}
