//! Browses, misjudges gaps, compares all the offers, comes round to what they are shown, and dislikes sudden jumps.

use rand::RngExt;
use rand_distr::StandardNormal;

use super::Visitor;
use crate::people::{Choice, Page};
use crate::random::Stream;

/// The chance in each cycle of no longer minding one feature.
const CONCEDES: f64 = 0.35;
/// The standard deviation of their error in judging a gap.
const BLUR: f32 = 0.05;

pub(super) fn choose(person: &mut Visitor, page: &Page, stream: &mut Stream) -> Choice {
    if stream.random_bool(CONCEDES) {
        person.conceded.push(stream.random_range(0..person.terrain.features()));
    }
    for &feature in &person.conceded {
        person.gains[2 * feature..][..2].fill(0.0);
    }
    let shortfall: f32 = person.gains.iter().map(|gain| gain.max(0.0)).sum();
    if stream.random::<f32>() < (-shortfall / 0.12).exp() {
        return Choice::Accept;
    }
    let likeness = person.last_item.map_or(1.0, |last| person.terrain.catalogue.similarity(last, page.item));
    if stream.random_bool(if likeness < 0.75 { 0.06 } else { 0.005 }) {
        return Choice::GiveUp;
    }
    if stream.random_bool(if shortfall < 0.5 { 0.35 } else { 0.1 }) {
        return Choice::Other;
    }
    for gain in &mut person.gains {
        *gain += BLUR * stream.sample::<f32, _>(StandardNormal);
    }
    let helps = page.offers.iter().map(|offer| person.part_gains(offer).sum::<f32>());
    let best = helps.enumerate().max_by(|(_, a), (_, b)| a.total_cmp(b));
    match best {
        Some((place, help)) if help > 0.2 && stream.random_bool(person.character.reads) => Choice::Offer(place),
        _ => person.pick_unit(page, |unit| (8.0 * person.gain(unit)).exp(), stream),
    }
}
