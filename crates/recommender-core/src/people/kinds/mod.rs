//! Hand-made people, who choose by rules that the [artificial user](crate::user) does not have.
//!
//! Each differs from the next in their [`Character`], and each kind's [`Rule`] is in its own file.

mod impatient;
mod methodical;
mod satisficer;
mod shopper;
mod tolerant;
mod wanderer;

use rand::RngExt;
use rand::seq::{IteratorRandom, SliceRandom};
use rand_distr::{Beta, Gamma};

use super::terrain::Progress;
use super::{Choice, Page, Terrain};
use crate::play::draw_weighted;
use crate::random::Stream;
use crate::user::UserKind;
use crate::{Case, Critique, Unit};

/// To these people, two different names are as far apart as this share of a number's range.
pub const NAME_GAP: f32 = 0.3;
/// The cycle at which they give up, unless another is set.
pub const LIMIT: usize = 60;
const FEATURES_CARED_FOR: usize = 4;

/// How one kind of person answers a page.
pub type Rule = fn(&mut Visitor, &Page, &mut Stream) -> Choice;

/// `None` for the kinds of the artificial user.
pub fn rule(kind: UserKind) -> Option<Rule> {
    match kind {
        UserKind::Shopper => Some(shopper::choose),
        UserKind::Tolerant => Some(tolerant::choose),
        UserKind::Impatient => Some(impatient::choose),
        UserKind::Methodical => Some(methodical::choose),
        UserKind::Satisficer => Some(satisficer::choose),
        UserKind::Wanderer => Some(wanderer::choose),
        UserKind::Exact | UserKind::LargestFirst | UserKind::Content | UserKind::Changing => None,
    }
}

/// Whether people of this kind look for one case, which a log can then name.
pub fn has_target(kind: UserKind) -> bool {
    !matches!(kind, UserKind::Shopper | UserKind::Satisficer)
}

/// What stays the same over one person's sessions.
#[derive(Clone, Debug)]
pub struct Character {
    /// The chance of reading an offer.
    pub reads: f64,
    /// The chance of a unit critique picked at random.
    pub slip: f64,
    /// The features, from the one that matters most.
    order: Vec<usize>,
    /// Each feature's share of their interest.
    cares: Vec<f32>,
}

impl Character {
    pub fn draw(features: usize, stream: &mut Stream) -> Self {
        let beta = |a, b| Beta::new(a, b).expect("the shapes are positive");
        let gamma = Gamma::new(2.0, 1.0).expect("the shape is positive");
        let mut order: Vec<usize> = (0..features).collect();
        order.shuffle(stream);
        let mut cares = vec![0.0f32; features];
        for &feature in order.iter().take(FEATURES_CARED_FOR) {
            cares[feature] = stream.sample(gamma);
        }
        let total: f32 = cares.iter().sum();
        let cares = cares.iter().map(|care| care / total).collect();
        Self { reads: stream.sample(beta(3.0, 2.0)), slip: stream.sample(beta(2.0, 18.0)), order, cares }
    }
}

/// A person in the course of one session.
pub struct Visitor<'a> {
    terrain: &'a Terrain<'a>,
    character: &'a Character,
    rule: Rule,
    wish: Case,
    cycle: usize,
    progress: Progress,
    /// For each unit critique of the current item, how far the wish lies its way.
    gains: Vec<f32>,
    /// Every case's distance from the wish, once a rule has asked for it.
    distances: Vec<f32>,
    last_item: Option<Case>,
    /// The features that they no longer mind.
    conceded: Vec<usize>,
}

impl<'a> Visitor<'a> {
    pub fn new(terrain: &'a Terrain, character: &'a Character, rule: Rule, wish: Case) -> Self {
        let progress = Progress::default();
        Self {
            terrain,
            character,
            rule,
            wish,
            cycle: 0,
            progress,
            gains: Vec::new(),
            distances: Vec::new(),
            last_item: None,
            conceded: Vec::new(),
        }
    }

    pub fn choose(&mut self, page: &Page, stream: &mut Stream) -> Choice {
        let (terrain, wish) = (self.terrain, self.wish);
        self.cycle += 1;
        self.gains.clear();
        let gain = |unit: Unit| terrain.gain(unit, terrain.gap(unit.feature(), wish, page.item));
        self.gains.extend(terrain.catalogue.units().map(gain));
        let choice = (self.rule)(self, page, stream);
        self.last_item = Some(page.item);
        choice
    }

    fn gain(&self, unit: Unit) -> f32 {
        self.gains[unit.index()]
    }

    fn part_gains(&self, offer: &Critique) -> impl Iterator<Item = f32> {
        offer.units().iter().map(|&unit| self.gain(unit))
    }

    fn largest_gain(&self) -> f32 {
        self.gains.iter().copied().fold(0.0, f32::max)
    }

    /// The first offer that they read and like. Each is read `fade` times as often as the one above it.
    fn take_offer(
        &self,
        page: &Page,
        fade: f64,
        likes: impl Fn(&Critique) -> bool,
        stream: &mut Stream,
    ) -> Option<Choice> {
        let is_taken = |&place: &usize| {
            stream.random_bool(self.character.reads * fade.powi(place as i32)) && likes(&page.offers[place])
        };
        (0..page.offers.len()).find(is_taken).map(Choice::Offer)
    }

    /// A unit critique drawn by weight, unless they slip or none has any.
    fn pick_unit(&self, page: &Page, weight: impl Fn(Unit) -> f32, stream: &mut Stream) -> Choice {
        let weighted = page.available_units().map(|unit| (unit, f64::from(weight(unit))));
        let meant = if stream.random_bool(self.character.slip) { None } else { draw_weighted(weighted, stream) };
        meant.or_else(|| page.available_units().choose(stream)).map_or(Choice::GiveUp, Choice::Unit)
    }
}
