//! Replays every group under every strategy, and counts in integers.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use critlab_logs::IngestReport;
use critlab_recommender_core::people::{self, Description, NextChoice, Terrain};
use critlab_recommender_core::replay::{StepTally, Untidy};
use critlab_recommender_core::{Recommender, Strategy};
use critlab_tables::Watch;
use serde::{Deserialize, Serialize};

use super::courses::Courses;
use super::fitting::FittedGroup;
use super::plays::{Pair, Plays, Stage};
use super::{FittedUsers, Group, Mode, Replayer, rank_alike};
use crate::{PlayedLog, Result};

/// The most other logged strategies that one strategy's people are checked against.
const MOST_CROSS_CHECKS: usize = 3;

/// One logged strategy's people under a strategy that is reported.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Tried {
    pub name: String,
    pub plays: Plays,
    /// It makes offers, and the logged strategy made none, so nothing is known of how its people would take them.
    pub is_unfounded: bool,
}

/// What was fitted to one logged strategy's sampled sessions, and how they went as logged and as played.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct OutcomeTally {
    pub is_known: bool,
    pub description: Description,
    pub next_choice: NextChoice,
    pub horizon: Option<usize>,
    pub logged: Courses,
    pub held_out: Courses,
    /// The logged strategy comes first, if it is known.
    pub tried: Vec<Tried>,
    /// Under other logged strategies, to check against their logs.
    pub crossed: BTreeMap<String, Courses>,
}

impl OutcomeTally {
    fn merge(&mut self, other: &Self) {
        self.logged.merge(&other.logged);
        self.held_out.merge(&other.held_out);
        for (tried, more) in self.tried.iter_mut().zip(&other.tried) {
            tried.plays.merge(&more.plays);
        }
        for (name, more) in &other.crossed {
            self.crossed.entry(name.clone()).or_default().merge(more);
        }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct GroupTally {
    pub sessions: u64,
    pub accepted: u64,
    pub untidy: Untidy,
    pub steps: BTreeMap<String, StepTally>,
    pub outcomes: Option<OutcomeTally>,
}

impl GroupTally {
    fn merge(&mut self, other: Self) {
        self.sessions += other.sessions;
        self.accepted += other.accepted;
        self.untidy.merge(&other.untidy);
        for (name, more) in other.steps {
            self.steps.entry(name).or_default().merge(&more);
        }
        match (&mut self.outcomes, other.outcomes) {
            (Some(outcomes), Some(more)) => outcomes.merge(&more),
            (None, more) => self.outcomes = more,
            (Some(_), None) => {}
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Tallies {
    pub ingest: IngestReport,
    pub(super) groups: BTreeMap<String, GroupTally>,
    pub(super) features: Vec<String>,
    pub(super) plays: u32,
}

impl Tallies {
    pub fn merge(&mut self, other: Self) {
        self.ingest.merge(other.ingest);
        for (name, more) in other.groups {
            self.groups.entry(name).or_default().merge(more);
        }
    }
}

/// The known strategies of the largest other groups, whether or not this part of the log has any of their sessions.
fn other_strategies<'f>(users: &'f FittedUsers, name: &str) -> impl Iterator<Item = &'f Strategy> {
    let mut others: Vec<&FittedGroup> =
        users.iter().filter(|(other, _)| *other != name).map(|(_, group)| group).collect();
    others.sort_by_key(|group| Reverse(group.people.sessions.len()));
    others.into_iter().filter_map(|group| group.strategy.as_ref()).take(MOST_CROSS_CHECKS)
}

impl<'a> Replayer<'a> {
    /// The logged strategy if it is known, and then the others that are tried.
    fn reported(&self, group: Group<'a>) -> impl Iterator<Item = &'a Recommender<'a>> {
        group.recommender.into_iter().chain(self.tried.iter().filter(move |tried| tried.strategy().name != group.name))
    }

    fn play_reported(&self, group: Group<'a>, stage: &Stage, mut log: Option<&mut PlayedLog>) -> Result<Vec<Tried>> {
        let met_no_offers = group.recommender.is_some_and(|logged| !logged.strategy().makes_offers());
        // People who take no offers do the same under strategies that differ in nothing else.
        let can_share = !stage.fitted.people.take_offers() && log.is_none();
        let mut tried: Vec<Tried> = Vec::new();
        for recommender in self.reported(group) {
            let strategy = recommender.strategy();
            let mut earlier = self.reported(group).zip(&tried);
            let plays = match earlier.find(|(earlier, _)| can_share && rank_alike(earlier.strategy(), strategy)) {
                Some((_, alike)) => stage.watch.advance(stage.pairs.len() as u64).map(|()| alike.plays.clone())?,
                None => stage.under(recommender, true, log.as_deref_mut())?,
            };
            tried.push(Tried {
                name: strategy.name.clone(),
                plays,
                is_unfounded: met_no_offers && strategy.makes_offers(),
            });
        }
        Ok(tried)
    }

    fn outcomes(
        &self,
        group: Group<'a>,
        stage: &Stage,
        users: &FittedUsers,
        log: Option<&mut PlayedLog>,
    ) -> Result<OutcomeTally> {
        let tried = self.play_reported(group, stage, log)?;
        let mut held_out = Courses::default();
        let mut crossed = BTreeMap::new();
        if let Some(logged) = group.recommender {
            held_out = stage.held_out(logged)?;
            let is_founded = |other: &&Strategy| logged.strategy().makes_offers() || !other.makes_offers();
            for other in other_strategies(users, group.name).filter(is_founded) {
                if let Some(reported) = tried.iter().find(|tried| tried.name == other.name) {
                    crossed.insert(other.name.clone(), reported.plays.courses.clone());
                } else if let Ok(recommender) = Recommender::new(self.log.catalogue, other.clone()) {
                    let plays = stage.under(&recommender.with_history(self.history), false, None)?;
                    crossed.insert(other.name.clone(), plays.courses);
                }
            }
        }
        let FittedGroup { people, next_choice, horizon, .. } = stage.fitted;
        Ok(OutcomeTally {
            is_known: group.recommender.is_some(),
            description: people.description.clone(),
            next_choice: *next_choice,
            horizon: *horizon,
            logged: stage.as_logged(),
            held_out,
            tried,
            crossed,
        })
    }

    fn tally_outcomes(
        &self,
        users: &FittedUsers,
        groups: &mut BTreeMap<String, GroupTally>,
        mut log: Option<&mut PlayedLog>,
        watch: &Watch,
    ) -> Result<()> {
        let terrain = &Terrain::new(self.log.catalogue, people::NAME_GAP);
        let mut stages = Vec::new();
        for group in self.groups() {
            let Some(fitted) = users.get(group.name) else { continue };
            let pair = |&logged| Some(Pair { logged, fitted: fitted.people.session(self.log.identity(logged))? });
            let mut pairs: Vec<Pair> = group.sessions.iter().filter_map(pair).collect();
            pairs.sort_by_key(|pair| (pair.fitted.user, pair.fitted.identity));
            stages.push((group, Stage { replayer: self, fitted, terrain, pairs, watch }));
        }
        let work = stages.iter().map(|(group, stage)| stage.pairs.len() * self.reported(*group).count());
        watch.begin("Playing sessions again", work.sum::<usize>() as u64);
        for (group, stage) in &stages {
            let outcomes = self.outcomes(*group, stage, users, log.as_deref_mut())?;
            groups.entry(group.name.into()).or_default().outcomes = Some(outcomes);
        }
        Ok(())
    }

    /// The plays that are reported also go to `log`.
    pub fn tally(&self, users: FittedUsers, log: Option<&mut PlayedLog>, watch: &Watch) -> Result<Tallies> {
        let mut groups = BTreeMap::new();
        let sessions: usize = self.groups().map(|group| group.sessions.len()).sum();
        watch.begin("Following steps", (sessions * self.tried.len()) as u64);
        for group in self.groups() {
            let (untidy, accepted) = self.survey(group, watch)?;
            let steps = if self.mode == Some(Mode::Outcomes) { BTreeMap::new() } else { self.steps(group, watch)? };
            let sessions = group.sessions.len() as u64;
            groups.insert(group.name.into(), GroupTally { sessions, accepted, untidy, steps, outcomes: None });
        }
        if !users.is_empty() {
            self.tally_outcomes(&users, &mut groups, log, watch)?;
        }
        let features = self.log.catalogue.features().iter().map(|feature| feature.name.clone()).collect();
        Ok(Tallies { ingest: self.log.ingest().clone(), groups, features, plays: self.plays })
    }
}
