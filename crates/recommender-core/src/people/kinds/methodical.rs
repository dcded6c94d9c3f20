//! Settles one feature at a time, in their own order, and repeats a critique until it is met.

use rand::RngExt;
use rand::seq::IteratorRandom;

use super::Visitor;
use crate::people::{Choice, Page};
use crate::random::Stream;
use crate::{Critique, Unit};

pub(super) fn choose(person: &mut Visitor, page: &Page, stream: &mut Stream) -> Choice {
    if person.largest_gain() <= 0.0 {
        return Choice::Accept;
    }
    let mut in_order = person.character.order.iter().flat_map(|&feature| [0, 1].map(|side| Unit::new(feature, side)));
    let unmet = in_order.find(|&unit| person.gain(unit) > 0.0 && page.available[unit.index()]);
    let Some(next) = unmet.filter(|_| !stream.random_bool(person.character.slip)) else {
        return page.available_units().choose(stream).map_or(Choice::GiveUp, Choice::Unit);
    };
    let does_it_harmlessly =
        |offer: &Critique| offer.units().contains(&next) && person.part_gains(offer).all(|gain| gain >= 0.0);
    person.take_offer(page, 1.0, does_it_harmlessly, stream).unwrap_or(Choice::Unit(next))
}
