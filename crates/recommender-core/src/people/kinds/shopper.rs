//! Has no target: cares about four features, trades them off, and settles for less as time passes.

use rand::RngExt;

use super::Visitor;
use crate::people::{Choice, Page};
use crate::random::Stream;
use crate::{Critique, Unit};

pub(super) fn choose(person: &mut Visitor, page: &Page, stream: &mut Stream) -> Choice {
    let (terrain, cares, wish) = (person.terrain, &person.character.cares, person.wish);
    if person.distances.is_empty() {
        person.distances.extend((0..terrain.catalogue.size()).map(|case| terrain.distance(cares, wish, case)));
    }
    let distance = person.distances[page.item];
    let better_cases = person.distances.iter().filter(|&&other| other < distance).count();
    if better_cases as f64 / person.distances.len() as f64 <= 0.01 + 0.004 * person.cycle as f64 {
        return Choice::Accept;
    }
    person.progress.note(distance);
    if person.progress.stalled >= 5 && stream.random_bool(0.15) {
        return Choice::GiveUp;
    }
    let pull = |unit: Unit| person.gain(unit) * cares[unit.feature()];
    let strongest = terrain.catalogue.units().map(pull).fold(0.0, f32::max);
    let rivals_the_best_unit = |offer: &Critique| {
        strongest > 0.0 && offer.units().iter().map(|&unit| pull(unit)).sum::<f32>() > 0.8 * strongest
    };
    let offer = person.take_offer(page, 0.8, rivals_the_best_unit, stream);
    offer.unwrap_or_else(|| person.pick_unit(page, |unit| pull(unit).max(0.0).powi(2), stream))
}
