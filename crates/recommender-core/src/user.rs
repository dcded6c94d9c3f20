//! The artificial user, who critiques toward a target.

use rand::RngExt;

use crate::random::Stream;
use crate::task::{Task, other_than};
use crate::{Case, Catalogue, Critique, Offer, Session, Unit};

/// Kinds of user that differ in more than their settings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum UserKind {
    /// Critiques any feature in which the target differs, and accepts only the target.
    #[default]
    Exact,
    /// Critiques the feature that differs most from the target.
    LargestFirst,
    /// Accepts any case with a similarity of 0.95 to the target.
    Content,
    /// Wants another case for the first three cycles.
    Changing,
}

/// A user who first wants some other case.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct ChangeOfMind {
    /// The share of sessions in which it happens.
    pub share: f64,
    /// The first cycle aimed at the real target, unless the other case is shown sooner.
    pub cycle: usize,
}

/// Lists by cycle start at cycle 1, and their last value holds from there on.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct ArtificialUser {
    /// The chance of picking any unit critique that some remaining case satisfies.
    pub slip: f64,
    /// By cycle, the chance of taking an offer when one fits and the user does not slip.
    pub readiness: Vec<f64>,
    /// The chance that a unit critique goes to the largest difference.
    pub largest_first: f64,
    /// Otherwise, each feature's weight in the draw. Empty means equal weights.
    pub feature_weights: Vec<f64>,
    /// A similarity to the target at which the user is content.
    pub close_enough: Option<f64>,
    pub change_of_mind: Option<ChangeOfMind>,
    /// By cycle, the chance of giving up.
    pub giving_up: Vec<f64>,
    /// The cycle at which the user always gives up.
    pub limit: usize,
}

impl Default for ArtificialUser {
    fn default() -> Self {
        Self::new(UserKind::Exact)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Response {
    Critique(Critique),
    Accept,
    Abandon,
}

/// One cycle of a played session.
#[derive(Clone, Copy, Debug)]
pub struct Turn<'a> {
    pub item: Case,
    pub offers: &'a [Offer],
    pub response: Response,
}

fn at_cycle(by_cycle: &[f64], cycle: usize) -> f64 {
    by_cycle.get(cycle - 1).or(by_cycle.last()).copied().unwrap_or(0.0)
}

/// Of the unit critiques that lead to `target`, the first with the largest difference.
pub(crate) fn largest_difference(catalogue: &Catalogue, target: Case, current: Case) -> Option<Unit> {
    let sized =
        catalogue.pattern(target, current).map(|unit| (unit, catalogue.difference(unit.feature(), target, current)));
    sized.reduce(|a, b| if b.1 > a.1 { b } else { a }).map(|(unit, _)| unit)
}

impl ArtificialUser {
    pub fn new(kind: UserKind) -> Self {
        Self {
            slip: 0.0,
            readiness: vec![1.0],
            largest_first: f64::from(kind == UserKind::LargestFirst),
            feature_weights: Vec::new(),
            close_enough: (kind == UserKind::Content).then_some(0.95),
            change_of_mind: (kind == UserKind::Changing).then_some(ChangeOfMind { share: 1.0, cycle: 4 }),
            giving_up: Vec::new(),
            limit: 200,
        }
    }

    /// Plays a task to its end, passing each cycle to `record`. Returns whether the user accepted a case;
    /// the session's [`cycle`](Session::cycle) is then its length.
    pub fn play(&self, session: &mut Session, task: Task, stream: &mut Stream, mut record: impl FnMut(Turn)) -> bool {
        session.restart(task.start);
        task.removed.inspect(|&removed| session.exclude(removed));
        let catalogue = session.catalogue();
        let change = self.change_of_mind.filter(|change| stream.random::<f64>() < change.share);
        let mut first_wish = change.map(|change| (other_than(task.target, catalogue, stream), change.cycle));
        loop {
            let item = session.current();
            first_wish = first_wish.filter(|&(wish, until)| {
                session.cycle() < until && session.is_remaining(wish) && !self.is_content(catalogue, wish, item)
            });
            let response = match self.is_content(catalogue, task.target, item) {
                true => Response::Accept,
                false => self.respond(session, first_wish.map_or(task.target, |(wish, _)| wish), stream),
            };
            record(Turn { item, offers: session.offers(), response });
            let Response::Critique(critique) = response else { return response == Response::Accept };
            session.critique(critique);
            let next = session.best().expect("the user picks a critique that a remaining case satisfies");
            session.show(next);
        }
    }

    fn is_content(&self, catalogue: &Catalogue, target: Case, item: Case) -> bool {
        item == target
            || catalogue.pattern(target, item).next().is_none()
            || self.close_enough.is_some_and(|enough| catalogue.similarity(target, item) >= enough)
    }

    fn respond(&self, session: &mut Session, wish: Case, stream: &mut Stream) -> Response {
        let (catalogue, current, cycle) = (session.catalogue(), session.current(), session.cycle());
        let mut happens = |chance: f64| stream.random::<f64>() < chance;
        if cycle >= self.limit || happens(at_cycle(&self.giving_up, cycle)) {
            return Response::Abandon;
        }
        let (slips, ready) = (happens(self.slip), happens(at_cycle(&self.readiness, cycle)));
        let largest_first = happens(self.largest_first);
        if ready && !slips {
            let mut offers = session.offers().iter().map(|offer| offer.critique);
            if let Some(fitting) = offers.find(|&critique| catalogue.fits(wish, critique, current)) {
                return Response::Critique(fitting);
            }
        }
        let unit = if slips {
            draw(catalogue.units().filter(|&unit| session.matches(unit) > 0).map(|unit| (unit, 1.0)), stream)
        } else if largest_first {
            largest_difference(catalogue, wish, current)
        } else {
            let weight = |unit: Unit| self.feature_weights.get(unit.feature()).map_or(1.0, |weight| weight.max(1e-12));
            draw(catalogue.pattern(wish, current).map(|unit| (unit, weight(unit))), stream)
        };
        unit.map_or(Response::Abandon, |unit| Response::Critique(unit.into()))
    }
}

/// A weighted draw in one pass: each unit replaces the one held with its share of the weight so far.
fn draw(weighted: impl Iterator<Item = (Unit, f64)>, stream: &mut Stream) -> Option<Unit> {
    let (mut held, mut total) = (None, 0.0);
    for (unit, weight) in weighted {
        total += weight;
        held = if stream.random::<f64>() * total < weight { Some(unit) } else { held };
    }
    held
}
