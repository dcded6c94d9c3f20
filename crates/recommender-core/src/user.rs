//! The artificial user, who critiques toward a target.

use rand::RngExt;

pub use crate::play::Turn;

use crate::play::{draw_weighted, play_out};
use crate::random::Stream;
use crate::task::{Task, other_than};
use crate::{Case, Catalogue, Failure, Feedback, Session, Unit};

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
    /// This and the rest are the hand-made [people](crate::people::kinds), who follow rules of their own.
    Shopper,
    Tolerant,
    Impatient,
    Methodical,
    Satisficer,
    Wanderer,
}

impl UserKind {
    pub const ALL: [Self; 10] = [
        Self::Exact,
        Self::LargestFirst,
        Self::Content,
        Self::Changing,
        Self::Shopper,
        Self::Tolerant,
        Self::Impatient,
        Self::Methodical,
        Self::Satisficer,
        Self::Wanderer,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Exact => "exact",
            Self::LargestFirst => "largest-first",
            Self::Content => "content",
            Self::Changing => "changing",
            Self::Shopper => "shopper",
            Self::Tolerant => "tolerant",
            Self::Impatient => "impatient",
            Self::Methodical => "methodical",
            Self::Satisficer => "satisficer",
            Self::Wanderer => "wanderer",
        }
    }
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

fn at_cycle(by_cycle: &[f64], cycle: usize) -> f64 {
    by_cycle.get(cycle - 1).or(by_cycle.last()).copied().unwrap_or(0.0)
}

/// Of the unit critiques that lead to `target`, the first with the largest difference.
fn largest_difference(catalogue: &Catalogue, target: Case, current: Case) -> Option<Unit> {
    let difference = |unit: Unit| catalogue.difference(unit.feature(), target, current);
    let sized = catalogue.pattern(target, current).map(|unit| (unit, difference(unit)));
    let largest =
        sized.reduce(|(held, largest), (unit, size)| if size > largest { (unit, size) } else { (held, largest) });
    largest.map(|(unit, _)| unit)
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
    pub fn try_play(
        &self,
        session: &mut Session,
        task: Task,
        stream: &mut Stream,
        record: impl FnMut(Turn),
    ) -> Result<bool, Failure> {
        let catalogue = session.catalogue();
        let change = self.change_of_mind.filter(|change| stream.random::<f64>() < change.share);
        let last_cycle_elsewhere = change.map_or(0, |change| change.cycle - 1);
        let mut first_wish = change.map(|_| other_than(task.target, catalogue, stream));
        let respond = |session: &mut Session| {
            let item = session.current();
            first_wish = first_wish.filter(|&wish| {
                session.cycle() <= last_cycle_elsewhere
                    && session.is_remaining(wish)
                    && !self.is_content(catalogue, wish, item)
            });
            if self.is_content(catalogue, task.target, item) {
                return Ok(Feedback::Accept);
            }
            self.respond(session, first_wish.unwrap_or(task.target), stream)
        };
        play_out(session, task, respond, record)
    }

    /// [`Self::try_play`] for the built-in strategies. It panics if an outside recommender fails.
    pub fn play(&self, session: &mut Session, task: Task, stream: &mut Stream, record: impl FnMut(Turn)) -> bool {
        self.try_play(session, task, stream, record).expect("a built-in strategy cannot fail")
    }

    fn is_content(&self, catalogue: &Catalogue, target: Case, item: Case) -> bool {
        item == target
            || catalogue.pattern(target, item).next().is_none()
            || self.close_enough.is_some_and(|enough| catalogue.similarity(target, item) >= enough)
    }

    fn respond(&self, session: &mut Session, wish: Case, stream: &mut Stream) -> Result<Feedback, Failure> {
        let catalogue = session.catalogue();
        let current = session.current();
        let cycle = session.cycle();
        let mut happens = |chance: f64| stream.random::<f64>() < chance;
        if cycle >= self.limit || happens(at_cycle(&self.giving_up, cycle)) {
            return Ok(Feedback::Abandon);
        }
        let slips = happens(self.slip);
        let is_ready = happens(at_cycle(&self.readiness, cycle));
        let takes_largest = happens(self.largest_first);
        if is_ready && !slips {
            let mut offers = session.try_offers()?.iter().map(|offer| offer.critique);
            if let Some(fitting) = offers.find(|&critique| catalogue.fits(wish, critique, current)) {
                return Ok(Feedback::Critique(fitting));
            }
        }
        let unit = if slips {
            let possible = catalogue.units().filter(|&unit| session.matches(unit) > 0);
            draw_weighted(possible.map(|unit| (unit, 1.0)), stream)
        } else if takes_largest {
            largest_difference(catalogue, wish, current)
        } else {
            let weight = |unit: Unit| self.feature_weights.get(unit.feature()).map_or(1.0, |weight| weight.max(1e-12));
            draw_weighted(catalogue.pattern(wish, current).map(|unit| (unit, weight(unit))), stream)
        };
        Ok(unit.map_or(Feedback::Abandon, |unit| Feedback::Critique(unit.into())))
    }
}
