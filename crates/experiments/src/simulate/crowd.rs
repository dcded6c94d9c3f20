//! Who plays a simulation's tasks.

use critlab_recommender_core::people::kinds::{self, Character, Rule, Visitor};
use critlab_recommender_core::people::{self, People, Player, Terrain};
use critlab_recommender_core::random::{self, Stream};
use critlab_recommender_core::task::Task;
use critlab_recommender_core::user::{ArtificialUser, Turn};
use critlab_recommender_core::{Catalogue, Failure, Session};
use rand::RngExt;

/// Sets the draws of people apart from those of tasks and choices.
const PERSON_STREAM: u64 = 2;

/// People of one of the hand-made [`kinds`].
#[derive(Clone, Copy, Debug)]
pub struct HandMade {
    pub rule: Rule,
    pub has_target: bool,
    /// Everyone's chance of slipping and of reading an offer, in place of their own.
    pub slip: Option<f64>,
    pub reads: Option<f64>,
    pub limit: usize,
}

pub enum Crowd<'a> {
    Artificial(ArtificialUser),
    HandMade(HandMade),
    Fitted { people: &'a People, limit: usize },
}

impl Crowd<'_> {
    /// Whether a task's target is what they look for, and not merely what would suit them best.
    pub(super) fn has_target(&self) -> bool {
        match self {
            Self::Artificial(_) => true,
            Self::HandMade(kind) => kind.has_target,
            Self::Fitted { people, .. } => people.sessions.iter().any(|session| session.has_target),
        }
    }

    pub(super) fn terrain<'c>(&self, catalogue: &'c Catalogue) -> Option<Terrain<'c>> {
        match self {
            Self::Artificial(_) => None,
            Self::HandMade(_) => Some(Terrain::new(catalogue, kinds::NAME_GAP)),
            Self::Fitted { .. } => Some(Terrain::new(catalogue, people::NAME_GAP)),
        }
    }
}

/// Plays the people of a crowd, one after another.
pub(super) struct Cast<'a> {
    crowd: &'a Crowd<'a>,
    terrain: Option<&'a Terrain<'a>>,
    player: Option<Player<'a>>,
    seed: u64,
}

impl<'a> Cast<'a> {
    /// `terrain` is the crowd's own.
    pub fn new(crowd: &'a Crowd, terrain: Option<&'a Terrain>, seed: u64) -> Self {
        Self { crowd, terrain, player: None, seed }
    }

    /// The same `person` is the same in every task and under every strategy.
    pub fn play(
        &mut self,
        person: usize,
        session: &mut Session,
        task: Task,
        stream: &mut Stream,
        record: impl FnMut(Turn),
    ) -> Result<bool, Failure> {
        let terrain = || self.terrain.expect("only the artificial user has no terrain");
        let person_stream = || random::stream([self.seed, person as u64, PERSON_STREAM]);
        match *self.crowd {
            Crowd::Artificial(ref user) => user.try_play(session, task, stream, record),
            Crowd::HandMade(kind) => {
                let mut character = Character::draw(terrain().features(), &mut person_stream());
                character.slip = kind.slip.unwrap_or(character.slip);
                character.reads = kind.reads.unwrap_or(character.reads);
                let mut visitor = Visitor::new(terrain(), &character, kind.rule, task.target);
                people::play(session, task, kind.limit, |page| visitor.choose(page, stream), record)
            }
            Crowd::Fitted { people, limit } => {
                let model = &people.sessions[person_stream().random_range(0..people.sessions.len())];
                let like = &people.sessions[stream.random_range(0..people.sessions.len())];
                let wishes = like.wishes(person).toward(task.target, session.catalogue(), stream);
                let player = self.player.get_or_insert_with(|| people.player(terrain()));
                player.begin(people.person(model.user, person), wishes);
                people::play(session, task, limit, |page| player.choose(page, stream), record)
            }
        }
    }
}
