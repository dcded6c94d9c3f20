//! Where a session came among its user's, as terms of a regression.

use critlab_logs::{Group, Session, Trial};

use crate::columns::MetricLevel;

/// Later positions count as this one.
const LAST_POSITION: u16 = 1000;
/// A steady drift, such as tiring, is taken to stop here, so that one very active user cannot set its slope.
const LAST_DRIFT: f64 = 50.0;
/// With more groups, blocks get no terms of their own.
const MOST_BLOCKS: usize = 8;
/// A trial ran in blocks if this share of the users who met several groups finished each before the next.
const BLOCKED_SHARE: f64 = 0.8;

/// Both count from 0.
#[derive(Clone, Copy)]
pub(super) struct Place {
    position: u16,
    block: u8,
}

pub(super) struct Order {
    positions: u16,
    /// 1 if the trial did not run in blocks.
    blocks: u8,
    /// If it did: for each group and each of its users, how many groups the user had met before.
    block_of: Vec<Vec<u8>>,
}

fn first_and_last(sessions: &[Session]) -> [u16; 2] {
    let ordinals = sessions.iter().map(|session| session.ordinal);
    [ordinals.clone().min().unwrap_or(0), ordinals.max().unwrap_or(0)]
}

fn ran_in_blocks(trial: &Trial) -> bool {
    if trial.groups.len() > MOST_BLOCKS || trial.groups.iter().all(|group| group.size() == group.users.len()) {
        return false;
    }
    let mut groups_met = vec![0u8; trial.users];
    let mut went_back = vec![false; trial.users];
    let mut returns = 0.0;
    for (user, sessions) in trial.groups.iter().flat_map(Group::by_user) {
        let [first, last] = first_and_last(sessions);
        groups_met[user as usize] += 1;
        if usize::from(last - first) >= sessions.len() && !went_back[user as usize] {
            went_back[user as usize] = true;
            returns += 1.0;
        }
        if returns > (1.0 - BLOCKED_SHARE) * trial.users as f64 + 1.0 {
            return false;
        }
    }
    let met_several = || groups_met.iter().zip(&went_back).filter(|(groups, _)| **groups > 1);
    met_several().filter(|(_, went_back)| !**went_back).count() as f64 >= BLOCKED_SHARE * met_several().count() as f64
}

fn number_blocks(trial: &Trial) -> Vec<Vec<u8>> {
    let mut starts = vec![[u16::MAX; MOST_BLOCKS]; trial.users];
    for (position, group) in trial.groups.iter().enumerate() {
        for (user, sessions) in group.by_user() {
            let [first, _] = first_and_last(sessions);
            starts[user as usize][position] = first;
        }
    }
    let of_group = |(position, group): (usize, &Group)| {
        let starts = group.users.iter().map(|&user| starts[user as usize]);
        starts.map(|starts| starts.iter().filter(|&&start| start < starts[position]).count() as u8).collect()
    };
    trial.groups.iter().enumerate().map(of_group).collect()
}

impl Order {
    pub fn new(trial: &Trial) -> Self {
        let last = trial.sessions().map(|session| session.ordinal).max().unwrap_or(0);
        let block_of = if ran_in_blocks(trial) { number_blocks(trial) } else { Vec::new() };
        let blocks = block_of.iter().flatten().max().map_or(1, |last| last + 1);
        Self { positions: last.min(LAST_POSITION) + 1, blocks, block_of }
    }

    pub fn width(&self) -> usize {
        3 + usize::from(self.blocks) - 1
    }

    #[inline]
    pub fn place(&self, group: usize, session: &Session, level: MetricLevel) -> Place {
        let position = session.ordinal.min(LAST_POSITION);
        match self.block_of.get(group).map(|blocks| blocks[session.member as usize]) {
            // An answer about a whole block has no position within it.
            Some(block) if level != MetricLevel::Session => Place { position: 0, block },
            block => Place { position, block: block.unwrap_or(0) },
        }
    }

    /// Every place, in the order of [`Self::number`].
    pub fn places(&self) -> impl Iterator<Item = Place> {
        (0..self.blocks).flat_map(|block| (0..self.positions).map(move |position| Place { position, block }))
    }

    #[inline]
    pub fn number(&self, place: Place) -> u32 {
        u32::from(place.block) * u32::from(self.positions) + u32::from(place.position)
    }

    /// A step for each later block. Then a step after the first session, a learning curve and a drift, which
    /// between them fit any four positions exactly.
    pub fn write_terms(&self, place: Place, row: &mut Vec<f64>) {
        row.extend((1..self.blocks).map(|block| f64::from(place.block == block)));
        let before = f64::from(place.position);
        row.extend([f64::from(place.position > 0), before.ln_1p(), before.min(LAST_DRIFT) / 10.0]);
    }
}
