//! Replays every session under every strategy, and counts in integers.

use std::collections::BTreeMap;

use critlab_recommender_core::replay::{LoggedSession, StepTally, Untidy};
use critlab_recommender_core::task::Task;
use critlab_recommender_core::user::ArtificialUser;
use critlab_recommender_core::{Ranking, Recommender, Selector, Strategy, random};
use critlab_tables::Watch;
use rayon::prelude::*;

use super::{FittedUsers, Mode, Replayer};
use crate::Result;
use crate::played::Played;
use crate::simulate::run_length;
use critlab_logs::{CleanSession, Intake};

/// Sessions or plays: how many, how many were accepted, and the cycles of those and of all.
#[derive(Clone, Copy, Debug, Default, serde::Serialize, serde::Deserialize)]
pub(super) struct Lengths {
    pub count: u64,
    pub accepted: u64,
    pub accepted_cycles: u64,
    pub cycles: u64,
}

impl Lengths {
    fn of(length: usize, is_accepted: bool) -> Self {
        Self {
            count: 1,
            accepted: is_accepted.into(),
            accepted_cycles: u64::from(is_accepted) * length as u64,
            cycles: length as u64,
        }
    }

    pub fn merge(&mut self, other: &Self) {
        self.count += other.count;
        self.accepted += other.accepted;
        self.accepted_cycles += other.accepted_cycles;
        self.cycles += other.cycles;
    }
}

/// The tally of one logged strategy's sessions.
#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
pub(super) struct GroupTally {
    pub sessions: u64,
    pub accepted: u64,
    pub is_known: bool,
    pub untidy: Untidy,
    pub steps: BTreeMap<String, StepTally>,
    /// The strategies played.
    pub played: Vec<String>,
    /// For each user's number, their sessions that could be played: as logged, then under each strategy.
    pub users: Vec<(u64, Vec<Lengths>)>,
}

impl GroupTally {
    fn merge(&mut self, other: Self) {
        (self.is_known, self.played) = (other.is_known, other.played);
        self.sessions += other.sessions;
        self.accepted += other.accepted;
        self.untidy.merge(&other.untidy);
        other.steps.into_iter().for_each(|(name, more)| self.steps.entry(name).or_default().merge(&more));
        self.users.extend(other.users);
    }

    /// Leaves each user once, in order.
    fn settle(&mut self) {
        self.users.sort_by_key(|user| user.0);
        self.users.dedup_by(|next, kept| {
            (next.0 == kept.0).then(|| kept.1.iter_mut().zip(&next.1).for_each(|(sum, more)| sum.merge(more))).is_some()
        });
    }
}

#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Tallies {
    pub intake: Intake,
    pub(super) groups: BTreeMap<String, GroupTally>,
    pub(super) users: FittedUsers,
    pub(super) features: Vec<String>,
    pub(super) plays: u32,
}

impl Tallies {
    pub fn merge(&mut self, other: Self) {
        self.intake.merge(other.intake);
        for (name, more) in other.groups {
            let group = self.groups.entry(name).or_default();
            group.merge(more);
            group.settle();
        }
    }
}

/// Some sessions of one logged strategy, and all that is needed to replay them.
struct Run<'a> {
    replayer: &'a Replayer<'a>,
    logged_as: &'a str,
    sessions: Vec<(&'a CleanSession, LoggedSession<'a>)>,
    watch: &'a Watch,
}

impl Run<'_> {
    fn steps(&self, recommender: &Recommender) -> Result<StepTally> {
        let (mut engine, mut tally) = (recommender.session(0), StepTally::default());
        for (session, logged) in &self.sessions {
            self.replayer.log.introduce(session, &mut engine);
            tally.count(&mut engine, logged, recommender.strategy().name == self.logged_as)?;
            self.watch.advance(0)?;
        }
        Ok(tally)
    }

    fn tasks(&self, user: &ArtificialUser) -> impl Iterator<Item = (&CleanSession, &LoggedSession<'_>, Task)> {
        self.sessions.iter().filter_map(|(session, logged)| Some((*session, logged, logged.task(user)?)))
    }

    /// Adds a strategy's plays to each session's tally.
    fn outcomes(
        &self,
        recommender: &Recommender,
        user: &ArtificialUser,
        tallies: &mut [(u64, Vec<Lengths>)],
        log: &mut Vec<Played>,
    ) -> Result<()> {
        let (Replayer { log: resolved, plays, seed, keeps_log, .. }, name) =
            (self.replayer, &recommender.strategy().name);
        let mut engine = recommender.session(0);
        for ((session, _, task), (_, tally)) in self.tasks(user).zip(tallies) {
            let (mut lengths, identity) = (Lengths::default(), resolved.identity(session));
            resolved.introduce(session, &mut engine);
            for play in 1..=*plays {
                let mut played = keeps_log.then(|| {
                    let (id, user) = (resolved.session_name(session), resolved.user_name(session));
                    Played::new(format!("{id}/{name}/{play}"), user, name, task.target)
                });
                let mut stream = random::stream([*seed, identity, play.into()]);
                let is_accepted = user.try_play(&mut engine, task, &mut stream, |turn| {
                    played.iter_mut().for_each(|played| played.record(turn))
                })?;
                lengths.merge(&Lengths::of(engine.cycle(), is_accepted));
                log.extend(played);
                self.watch.advance(0)?;
            }
            tally.push(lengths);
        }
        Ok(())
    }

    fn tally(&self, user: Option<&ArtificialUser>) -> Result<(GroupTally, Vec<Played>)> {
        let (replayer, known) = (self.replayer, self.replayer.logged_as(self.logged_as));
        let mut tally =
            GroupTally { sessions: self.sessions.len() as u64, is_known: known.is_some(), ..GroupTally::default() };
        tally.accepted = self.sessions.iter().filter(|(_, logged)| logged.is_accepted()).count() as u64;
        let plain = Strategy::new("", Ranking::SIMILARITY, Selector::NONE);
        let plain = Recommender::new(replayer.log.catalogue, plain).expect("its settings are the defaults");
        let (mut engine, mut log) = (plain.session(0), Vec::new());
        for (_, logged) in &self.sessions {
            tally.untidy.count(&mut engine, logged)?;
        }
        for recommender in replayer.tried.iter().filter(|_| replayer.mode != Some(Mode::Outcomes)) {
            tally.steps.insert(recommender.strategy().name.clone(), self.steps(recommender)?);
        }
        if let Some(user) = user {
            let as_logged = |(session, logged, _): (_, &LoggedSession, _)| {
                (replayer.log.owner(session), vec![Lengths::of(logged.cycles.len(), logged.is_accepted())])
            };
            tally.users = self.tasks(user).map(as_logged).collect();
            for recommender in
                known.into_iter().chain(replayer.tried.iter().filter(|tried| tried.strategy().name != self.logged_as))
            {
                tally.played.push(recommender.strategy().name.clone());
                self.outcomes(recommender, user, &mut tally.users, &mut log)?;
            }
        }
        self.watch.advance(tally.sessions)?;
        Ok((tally, log))
    }
}

impl Replayer<'_> {
    /// The tallies, and the simulated sessions if they were asked for.
    pub fn tally(&self, users: FittedUsers, watch: &Watch) -> Result<(Tallies, Vec<Played>)> {
        let (mut groups, mut played) = (BTreeMap::<String, GroupTally>::new(), Vec::new());
        let total: usize = self.log.groups.values().map(Vec::len).sum();
        watch.begin("Replaying sessions", total as u64);
        let runs: Vec<_> = self
            .log
            .groups
            .iter()
            .flat_map(|(&name, sessions)| sessions.chunks(run_length(total)).map(move |run| (name, run)))
            .collect();
        let tally = |&(logged_as, sessions): &(&str, &[&CleanSession])| {
            let sessions = sessions.iter().map(|&session| (session, self.log.session(session))).collect();
            Run { replayer: self, logged_as, sessions, watch }.tally(users.get(logged_as))
        };
        for ((name, _), (tally, log)) in
            runs.iter().zip(runs.par_iter().with_max_len(1).map(tally).collect::<Result<Vec<_>>>()?)
        {
            groups.entry(name.to_string()).or_default().merge(tally);
            played.extend(log);
        }
        groups.values_mut().for_each(GroupTally::settle);
        played.par_sort_by(|a, b| (&a.strategy, &a.user, &a.id).cmp(&(&b.strategy, &b.user, &b.id)));
        let features = self.log.catalogue.features().iter().map(|feature| feature.name.clone()).collect();
        Ok((Tallies { intake: self.log.intake().clone(), groups, users, features, plays: self.plays }, played))
    }
}
