//! What can be read off a log directly, before anything is fitted.

use rand::RngExt;
use rand_distr::StandardNormal;

use super::hidden::{HiddenSession, HiddenUser};
use crate::people::model::{ByDecision, Decision, Model, Popularity, Scope, Weights};
use crate::people::{Choice, Person, Terrain, Visit};
use crate::random::Stream;

/// How often each unit critique was made on its own.
fn unit_uses<'a>(visits: impl Iterator<Item = &'a Visit>, features: usize) -> Vec<usize> {
    let mut uses = vec![0; 2 * features];
    for choice in visits.flat_map(Visit::choices) {
        if let Choice::Unit(unit) = choice {
            uses[unit.index()] += 1;
        }
    }
    uses
}

pub(super) fn scope(visits: &[Visit], features: usize, limit: usize) -> Scope {
    let mut cycles = visits.iter().flat_map(|visit| &visit.cycles);
    Scope {
        popularity: Popularity::from_uses(&unit_uses(visits.iter(), features)),
        allows_unavailable: cycles
            .any(|(page, choice)| matches!(choice, Choice::Unit(unit) if !page.available[unit.index()])),
        knows_every_item: visits.iter().all(|visit| !visit.has_guessed_item),
        keeps_names: false,
        limit,
    }
}

/// Zeros for the decisions that someone took. The rest are never taken.
pub(super) fn weights(model: &Model, visits: &[Visit]) -> Weights {
    let mut is_taken = ByDecision([false; 5]);
    is_taken[Decision::Unit] = true;
    for visit in visits {
        for choice in visit.choices() {
            match choice {
                Choice::Accept => is_taken[Decision::Accept] = true,
                Choice::GiveUp => is_taken[Decision::GiveUp] |= visit.cycles.len() < model.scope.limit,
                Choice::Other => is_taken[Decision::Other] = true,
                Choice::Offer(_) => is_taken[Decision::Offer] = true,
                Choice::Unit(_) | Choice::Unknown => {}
            }
        }
    }
    let zeros = |decision| vec![0.0; if is_taken[decision] { model.layouts[decision].weights } else { 0 }];
    ByDecision(Decision::ALL.map(zeros))
}

/// People start out interested in the features that they critique more than others do.
pub(super) fn users<'a>(terrain: &Terrain, visits: &'a [Visit], stream: &mut Stream) -> Vec<HiddenUser<'a>> {
    let by_feature =
        |uses: Vec<usize>| -> Vec<f32> { uses.chunks(2).map(|sides| (sides[0] + sides[1]) as f32).collect() };
    let by_everyone = by_feature(unit_uses(visits.iter(), terrain.features()));
    let mut in_order: Vec<&Visit> = visits.iter().collect();
    in_order.sort_by_key(|visit| (visit.user, visit.identity));
    let user = |visits: &[&'a Visit]| {
        let by_user = by_feature(unit_uses(visits.iter().copied(), terrain.features()));
        let user_share = by_user.iter().sum::<f32>() / by_everyone.iter().sum::<f32>().max(1.0);
        let interest = |(made, by_all): (&f32, &f32)| {
            let expected = user_share * by_all;
            3.0 * ((made + 1.0) / (expected + 1.0)).ln()
                + 2.5 / (1.0 + expected).sqrt() * stream.sample::<f32, _>(StandardNormal)
        };
        let interests = by_user.iter().zip(&by_everyone).map(interest).collect();
        let leanings = ByDecision(std::array::from_fn(|_| stream.sample(StandardNormal)));
        let sessions = visits.iter().map(|visit| HiddenSession::new(terrain, visit, stream)).collect();
        HiddenUser { person: Person { interests, leanings }, sessions }
    };
    in_order.chunk_by(|a, b| a.user == b.user).map(user).collect()
}
