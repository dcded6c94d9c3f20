//! Gives rows their users, in a log where some rows name none, or name one such as `NA`.

use std::collections::{BTreeMap, BTreeSet};

use critlab_tables::{Missing, Result};

use super::block::{Block, SHARDS};
use super::{Key, PackedShard, Rows, ShardRows, each_shard};
use crate::Action;

/// What a log shows of whether users such as `NA` are people.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct UserEvidence {
    /// For each user.
    sessions: BTreeMap<String, u64>,
    /// The doubtful users who have part of a named user's session.
    sharing: BTreeSet<String>,
    /// Two named users have the same session id, so sharing one means nothing.
    ids_restart: bool,
}

fn is_doubtful(user: &str) -> bool {
    Missing::is_in_values(user.as_bytes())
}

impl UserEvidence {
    pub fn merge(&mut self, other: Self) {
        for (user, sessions) in other.sessions {
            *self.sessions.entry(user).or_default() += sessions;
        }
        self.sharing.extend(other.sharing);
        self.ids_restart |= other.ids_restart;
    }

    /// Each doubtful user, and whether the log shows that it stands for a missing one.
    pub fn verdicts(&self) -> Vec<(String, bool)> {
        let named = || self.sessions.iter().filter(|(user, _)| !is_doubtful(user));
        let doubtful: Vec<(&String, &u64)> = self.sessions.iter().filter(|(user, _)| is_doubtful(user)).collect();
        let most_sessions = named().map(|(_, &sessions)| sessions).max();
        let are_numbers = named().all(|(user, _)| user.bytes().all(|byte| byte.is_ascii_digit()));
        let is_missing = |user: &String, sessions: u64| match most_sessions {
            None => doubtful.len() == 1,
            Some(most) => are_numbers || (self.sharing.contains(user) && !self.ids_restart) || sessions > 2 * most + 2,
        };
        doubtful.iter().map(|&(user, &sessions)| (user.clone(), is_missing(user, sessions))).collect()
    }
}

/// The rows that give one user for one session id.
struct Claim<'a> {
    session: u32,
    user: &'a str,
    is_damaged: bool,
    first_cycle: Option<u32>,
    has_ending: bool,
}

impl Claim<'_> {
    /// Two claims that both start a session are two sessions.
    fn starts_as(&self, other: &Self) -> bool {
        self.first_cycle.is_some() && self.first_cycle == other.first_cycle
    }
}

/// Calls `visit` with the claims on each session id.
fn each_id(shard: &ShardRows, mut visit: impl FnMut(&[Claim])) {
    let mut sessions: Vec<u32> = shard.sessions().collect();
    sessions.sort_unstable_by_key(|&session| shard.key(session).id);
    let claim = |&session: &u32| {
        let rows = || shard.runs(session).flatten();
        let actions = || rows().map(|row| shard.columns.meaning(row).action);
        Claim {
            session,
            user: str::from_utf8(shard.key(session).user).unwrap_or_default(),
            is_damaged: actions().all(|action| action == Action::Damaged),
            first_cycle: rows().filter_map(|row| shard.columns.cycle(row).number()).min(),
            has_ending: actions().any(Action::is_ending),
        }
    };
    for same_id in sessions.chunk_by(|&a, &b| shard.key(a).id == shard.key(b).id) {
        visit(&same_id.iter().map(claim).collect::<Vec<_>>());
    }
}

fn weigh(shard: &ShardRows) -> UserEvidence {
    let mut evidence = UserEvidence::default();
    each_id(shard, |claims| {
        let sound = || claims.iter().filter(|claim| !claim.is_damaged && !claim.user.is_empty());
        let named: Vec<&Claim> = sound().filter(|claim| !is_doubtful(claim.user)).collect();
        evidence.ids_restart |= named.len() > 1;
        for claim in sound() {
            *evidence.sessions.entry(claim.user.into()).or_default() += 1;
            if let [other] = named[..]
                && is_doubtful(claim.user)
                && !claim.starts_as(other)
                && !(claim.has_ending && other.has_ending)
            {
                evidence.sharing.insert(claim.user.into());
            }
        }
    });
    evidence
}

/// A row cut short goes to the one user whose name starts as its own does. Rows with no user go to the only user,
/// unless they start a session too.
fn settled_user<'a>(claim: &Claim<'a>, named: &[&Claim<'a>], missing: &[String]) -> &'a str {
    let user = if missing.iter().any(|word| word == claim.user) { "" } else { claim.user };
    if claim.is_damaged {
        let mut longer = named.iter().filter(|other| other.user.starts_with(user));
        return longer.next().filter(|_| longer.next().is_none()).map_or(user, |only| only.user);
    }
    match named {
        [only] if user.is_empty() && !claim.starts_as(only) => only.user,
        _ => user,
    }
}

fn copy_session(shard: &ShardRows, session: u32, user: &[u8], block: &mut Block) {
    for rows in shard.runs(session) {
        block.add_run(Key { user, id: shard.key(session).id }, rows.len() as u32);
        for row in rows {
            block.columns.copy_row(&shard.columns, row);
        }
    }
    if block.is_full() {
        block.flush();
    }
}

impl Rows {
    /// Sorts the rows into new shards. `copy` adds those of one old shard to a block.
    fn reshard(&mut self, by_id: bool, copy: impl Fn(&ShardRows, &mut Block) + Sync) -> Result<()> {
        let parts = each_shard(std::mem::take(&mut self.shards), |shard: &mut ShardRows, packed| {
            shard.unpack(&packed);
            let (mut block, mut shards) = (Block::new(by_id), vec![PackedShard::default(); SHARDS]);
            copy(shard, &mut block);
            block.finish(&mut shards);
            Ok(shards)
        })?;
        self.shards = vec![PackedShard::default(); SHARDS];
        for (number, part) in parts.into_iter().flat_map(|shards| shards.into_iter().enumerate()) {
            self.shards[number].append(part);
        }
        Ok(())
    }

    fn shard_by_id(&mut self) -> Result<()> {
        self.reshard(true, |shard, block| {
            for session in shard.sessions() {
                copy_session(shard, session, shard.key(session).user, block);
            }
        })
    }

    fn weigh_users(&mut self) -> Result<()> {
        let parts = each_shard(self.shards.iter().collect(), |shard: &mut ShardRows, packed| {
            shard.unpack(packed);
            Ok(weigh(shard))
        })?;
        for part in parts {
            self.survey.users.merge(part);
        }
        Ok(())
    }

    /// Completes the survey of rows that are one part of a log.
    pub fn survey_users(&mut self) -> Result<()> {
        self.shard_by_id()?;
        self.weigh_users()
    }

    /// `whole` is the evidence of the whole log, if these rows are only part of it.
    pub fn settle_users(&mut self, whole: Option<&UserEvidence>) -> Result<()> {
        let has_doubts = !self.keys.doubtful_users.is_empty();
        let has_gaps = self.keys.has_named_rows && (self.keys.has_unnamed_rows || !self.origins.flaws.is_empty());
        if !has_doubts && !has_gaps {
            return Ok(());
        }
        self.shard_by_id()?;
        if has_doubts && whole.is_none() {
            self.weigh_users()?;
        }
        let verdicts = whole.unwrap_or(&self.survey.users).verdicts().into_iter();
        let missing: Vec<String> = verdicts.filter_map(|(user, is_missing)| is_missing.then_some(user)).collect();
        let is_named = |claim: &&Claim| {
            !claim.is_damaged && !claim.user.is_empty() && !missing.iter().any(|word| word == claim.user)
        };
        self.reshard(false, |shard, block| {
            each_id(shard, |claims| {
                let named: Vec<&Claim> = claims.iter().filter(is_named).collect();
                for claim in claims {
                    copy_session(shard, claim.session, settled_user(claim, &named, &missing).as_bytes(), block);
                }
            })
        })
    }
}
