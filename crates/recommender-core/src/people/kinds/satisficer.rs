//! Has no target, but a bar to clear in each of four features. Going past a bar costs nothing, and the first is firm.

use rand::RngExt;

use super::{FEATURES_CARED_FOR, Visitor};
use crate::people::{Choice, Page};
use crate::random::Stream;
use crate::{Critique, Unit};

/// From this cycle on they let one of the softer bars go, and may give up.
const WEARY_FROM: usize = 8;

/// The wish sets the bars. Everyone wants less of the even-numbered features, and more of the odd.
fn improving(person: &Visitor, feature: usize) -> Unit {
    Unit::new(feature, if person.terrain.is_ordered(feature) { feature % 2 } else { 1 })
}

pub(super) fn choose(person: &mut Visitor, page: &Page, stream: &mut Stream) -> Choice {
    let minded = person.character.order.iter().take(FEATURES_CARED_FOR);
    let bars: Vec<Unit> = minded.map(|&feature| improving(person, feature)).collect();
    let unmet: Vec<Unit> = bars.iter().copied().filter(|&unit| person.gain(unit) > 0.0).collect();
    let is_firm_bar_unmet = unmet.contains(&bars[0]);
    let is_weary = person.cycle >= WEARY_FROM;
    if !is_firm_bar_unmet && unmet.len() <= usize::from(is_weary) {
        return Choice::Accept;
    }
    if is_weary && stream.random_bool(0.04) {
        return Choice::GiveUp;
    }
    let worsens = |unit: &Unit| bars.iter().any(|bar| bar.feature() == unit.feature() && bar != unit);
    let only_improves =
        |offer: &Critique| offer.units().iter().any(|unit| unmet.contains(unit)) && !offer.units().iter().any(worsens);
    let urgency = |unit: Unit| f32::from(unmet.contains(&unit)) * if unit == bars[0] { 5.0 } else { 1.0 };
    person.take_offer(page, 0.6, only_improves, stream).unwrap_or_else(|| person.pick_unit(page, urgency, stream))
}
