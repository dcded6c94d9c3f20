//! The sessions that each logged strategy's people are fitted to.

use std::collections::BTreeMap;

use critlab_logs::CleanSession;
use critlab_recommender_core::people::Visit;
use critlab_recommender_core::{Ranking, Recommender, Selector, Strategy, random};
use critlab_tables::Watch;
use serde::{Deserialize, Serialize};

use super::{Group, Mode, Replayer};
use crate::Result;
use crate::parallel::in_runs;

/// The most that one fit takes in. More would cost time, and gain less than the model's own error.
pub const MOST_SESSIONS: usize = 5000;
pub const MOST_CYCLES: usize = 40_000;
/// A catalogue with more features than this gets fewer cycles, in proportion.
const USUAL_FEATURES: usize = 16;
/// A user's sessions are sampled this many together, since it takes several to tell one person from another.
const CLUSTER: usize = 32;

/// A session's place in the queue for the sample: its cluster's lot, and then its identity.
type Lot = (u64, u64);

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Sample {
    /// `None` if critlab does not know it.
    pub strategy: Option<Strategy>,
    /// In the order of their lots, wherever they were held.
    visits: Vec<(Lot, Visit)>,
}

/// Says when a sample is full.
struct Room {
    sessions: usize,
    cycles: usize,
}

impl Room {
    fn new(features: usize) -> Self {
        Self { sessions: MOST_SESSIONS, cycles: MOST_CYCLES * USUAL_FEATURES / features.max(USUAL_FEATURES) }
    }

    /// Whether there was room left for a session of this length, which may then overfill it.
    fn takes(&mut self, cycles: usize) -> bool {
        let has_room = self.sessions > 0 && self.cycles > 0;
        self.sessions = self.sessions.saturating_sub(1);
        self.cycles = self.cycles.saturating_sub(cycles);
        has_room
    }
}

impl Sample {
    pub fn merge(&mut self, other: Self, features: usize) {
        let mut room = Room::new(features);
        self.strategy = other.strategy;
        self.visits.extend(other.visits);
        self.visits.sort_by_key(|&(lot, _)| lot);
        self.visits.retain(|(_, visit)| room.takes(visit.cycles.len()));
    }

    pub fn into_visits(self) -> Vec<Visit> {
        self.visits.into_iter().map(|(_, visit)| visit).collect()
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Fitting {
    pub(super) features: usize,
    pub(super) limit: Option<usize>,
    pub(super) seed: u64,
    pub(super) samples: BTreeMap<String, Sample>,
}

impl Fitting {
    pub fn merge(&mut self, other: Self) {
        (self.features, self.limit, self.seed) = (other.features, other.limit, other.seed);
        for (name, more) in other.samples {
            self.samples.entry(name).or_default().merge(more, self.features);
        }
    }
}

impl Replayer<'_> {
    /// Every session has the same chance of being chosen.
    fn choose<'s>(&self, sessions: &[&'s CleanSession]) -> Vec<(Lot, &'s CleanSession)> {
        let log = self.log;
        let mut by_user: Vec<_> =
            sessions.iter().map(|&session| ((log.owner(session), log.identity(session)), session)).collect();
        by_user.sort_by_key(|&(key, _)| key);
        let mut queue = Vec::with_capacity(sessions.len());
        for of_user in by_user.chunk_by(|((a, _), _), ((b, _), _)| a == b) {
            for (position, &((user, identity), session)) in of_user.iter().enumerate() {
                queue.push(((random::mix([user, (position / CLUSTER) as u64]), identity), session));
            }
        }
        queue.sort_by_key(|&(lot, _)| lot);
        let mut room = Room::new(log.catalogue.features().len());
        let from_first_item =
            |session| log.session(session).cycles.iter().skip_while(|cycle| cycle.item.is_none()).count();
        let lengths = queue.into_iter().map(|(lot, session)| (lot, session, from_first_item(session)));
        let playable = lengths.filter(|&(_, _, cycles)| cycles > 0);
        playable.take_while(|&(_, _, cycles)| room.takes(cycles)).map(|(lot, session, _)| (lot, session)).collect()
    }

    fn sample_group(&self, group: Group, stand_in: &Recommender, watch: &Watch) -> Result<Sample> {
        let log = self.log;
        let runs = in_runs(group.recommender.unwrap_or(stand_in), &self.choose(group.sessions), |engine, run| {
            let mut visits = Vec::new();
            for &(lot, session) in run {
                log.introduce(session, engine);
                let visit = Visit::gather(engine, &log.session(session), log.owner(session), log.identity(session))?;
                visits.extend(visit.map(|visit| (lot, visit)));
                watch.advance(1)?;
            }
            Ok(visits)
        })?;
        let strategy = group.recommender.map(|known| known.strategy().clone());
        Ok(Sample { strategy, visits: runs.into_iter().flatten().collect() })
    }

    pub fn sample(&self, watch: &Watch) -> Result<Fitting> {
        let catalogue = self.log.catalogue;
        let mut samples = BTreeMap::new();
        if self.mode != Some(Mode::Steps) {
            // Where neither the log nor its strategy says what was offered, the usual offers stand in.
            let usual = Strategy::new("", Ranking::SIMILARITY, Selector::LOW_SUPPORT);
            let stand_in = Recommender::new(catalogue, usual).unwrap_or_else(|_| self.plain_recommender());
            watch.begin("Following sessions", 0);
            for group in self.groups() {
                samples.insert(group.name.into(), self.sample_group(group, &stand_in, watch)?);
            }
        }
        Ok(Fitting { features: catalogue.features().len(), limit: self.limit, seed: self.seed, samples })
    }
}
