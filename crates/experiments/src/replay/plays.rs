//! Plays the fitted people again, in the sessions that they were fitted to.

use critlab_logs::CleanSession;
use critlab_recommender_core::people::{self, FittedSession, Player, Terrain};
use critlab_recommender_core::random::{self, Stream};
use critlab_recommender_core::task::Task;
use critlab_recommender_core::user::Turn;
use critlab_recommender_core::{Feedback, Recommender, Session};
use critlab_tables::Watch;
use rand::seq::IndexedRandom;
use serde::{Deserialize, Serialize};

use super::Replayer;
use super::courses::{Courses, Lengths};
use super::fitting::{FittedGroup, HALVES};
use crate::parallel::{BATCH, in_runs};
use crate::{Played, PlayedLog, Result};

/// Set the streams of the refits' plays and of the strangers' apart from those of the plays that are reported.
const REFIT_STREAM: u64 = 1 << 32;
const STRANGER_STREAM: u64 = 2 << 32;

/// One logged strategy's people under one strategy.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Plays {
    pub courses: Courses,
    /// One more play of each session, with the weights fitted to each half of the users.
    pub refits: [Lengths; HALVES],
    pub repeated_items: u64,
    pub broken_critiques: u64,
}

impl Plays {
    pub fn merge(&mut self, other: &Self) {
        self.courses.merge(&other.courses);
        for (lengths, more) in self.refits.iter_mut().zip(&other.refits) {
            lengths.merge(more);
        }
        self.repeated_items += other.repeated_items;
        self.broken_critiques += other.broken_critiques;
    }
}

/// A logged session, with what the fit made of it.
#[derive(Clone, Copy)]
pub(super) struct Pair<'a> {
    pub logged: &'a CleanSession,
    pub fitted: &'a FittedSession,
}

/// The fitted sessions of one logged strategy that are held here, and all that is needed to play them.
pub(super) struct Stage<'a> {
    pub replayer: &'a Replayer<'a>,
    pub fitted: &'a FittedGroup,
    pub terrain: &'a Terrain<'a>,
    pub pairs: Vec<Pair<'a>>,
    pub watch: &'a Watch,
}

impl Stage<'_> {
    pub fn as_logged(&self) -> Courses {
        let log = self.replayer.log;
        let mut courses = Courses::default();
        for pair in &self.pairs {
            let logged = log.session(pair.logged);
            for (number, cycle) in (1..).zip(&logged.cycles).filter(|(_, cycle)| !cycle.act.is_ending()) {
                courses.count_feedback(number, matches!(cycle.act, Feedback::Critique(made) if made.is_compound()));
            }
            courses.count_session(log.owner(pair.logged), logged.cycles.len(), logged.is_accepted());
        }
        courses
    }

    /// Plays whoever `player` has begun as.
    fn play(
        &self,
        engine: &mut Session,
        player: &mut Player,
        pair: Pair,
        mut stream: Stream,
        courses: &mut Courses,
        mut played: Option<&mut Played>,
    ) -> Result<Lengths> {
        let mut cycle = 0;
        let record = |turn: Turn| {
            cycle += 1;
            if !turn.response.is_ending() {
                courses.count_feedback(cycle, matches!(turn.response, Feedback::Critique(made) if made.is_compound()));
            }
            if let Some(played) = &mut played {
                played.record(turn);
            }
        };
        // The player has the wish, so the task's target is not read.
        let task = Task::new(pair.fitted.start, pair.fitted.start);
        let is_accepted =
            people::play(engine, task, self.fitted.people.limit(), |page| player.choose(page, &mut stream), record)?;
        courses.count_session(self.replayer.log.owner(pair.logged), engine.cycle(), is_accepted);
        self.watch.advance(0)?;
        Ok(Lengths::of(engine.cycle(), is_accepted))
    }

    /// The same under every strategy, so that their differences are paired.
    fn stream(&self, pair: Pair, number: u64) -> Stream {
        random::stream([self.replayer.seed, pair.fitted.identity, number])
    }

    fn play_run(&self, engine: &mut Session, run: &[Pair], keeps_log: bool) -> Result<(Plays, Vec<Played>)> {
        let (log, people, strategy) = (self.replayer.log, &self.fitted.people, &engine.strategy().name);
        let mut player = people.player(self.terrain);
        let mut plays = Plays::default();
        let mut kept = Vec::new();
        for &pair in run {
            log.introduce(pair.logged, engine);
            for number in 1..=self.replayer.plays as usize {
                let wishes = pair.fitted.wishes(number);
                if keeps_log {
                    let id = format!("{}/{strategy}/{number}", log.session_name(pair.logged));
                    let target = pair.fitted.has_target.then_some(wishes.wish);
                    kept.push(Played::new(id, log.user_name(pair.logged), strategy, target));
                }
                player.begin(people.person(pair.fitted.user, number), wishes);
                let stream = self.stream(pair, number as u64);
                self.play(engine, &mut player, pair, stream, &mut plays.courses, kept.last_mut())?;
                plays.repeated_items += engine.departures().repeated_item;
                plays.broken_critiques += engine.departures().broken_critique;
            }
        }
        Ok((plays, kept))
    }

    /// The two halves of a split play with the same people and the same streams, so that only their weights differ.
    fn refit_run(&self, engine: &mut Session, run: &[Pair]) -> Result<Plays> {
        let people = &self.fitted.people;
        let mut player = people.player(self.terrain);
        let mut plays = Plays::default();
        let mut unreported = Courses::default();
        for &pair in run {
            self.replayer.log.introduce(pair.logged, engine);
            for (number, half) in self.fitted.halves.iter().enumerate() {
                let split = number / 2;
                player.refit(half);
                player.begin(people.person(pair.fitted.user, split), pair.fitted.wishes(split));
                let stream = self.stream(pair, REFIT_STREAM + split as u64);
                plays.refits[number].merge(&self.play(engine, &mut player, pair, stream, &mut unreported, None)?);
            }
        }
        self.watch.advance(run.len() as u64)?;
        Ok(plays)
    }

    /// Each session as its own user would play it. Without `is_reported`, it serves only a check, and needs no refits.
    pub fn under(
        &self,
        recommender: &Recommender,
        is_reported: bool,
        mut log: Option<&mut PlayedLog>,
    ) -> Result<Plays> {
        let keeps_log = log.is_some();
        let mut all = Plays::default();
        for batch in self.pairs.chunks((BATCH / self.replayer.plays as usize).max(1)) {
            let mut played = Vec::new();
            for (plays, mut kept) in in_runs(recommender, batch, |engine, run| self.play_run(engine, run, keeps_log))? {
                all.merge(&plays);
                played.append(&mut kept);
            }
            if let Some(log) = &mut log {
                log.write(&played, self.replayer.log.catalogue)?;
            }
            if is_reported {
                for plays in in_runs(recommender, batch, |engine, run| self.refit_run(engine, run))? {
                    all.merge(&plays);
                }
            }
        }
        Ok(all)
    }

    /// Each session as played by a stranger, with weights that were fitted without its user.
    pub fn held_out(&self, recommender: &Recommender) -> Result<Courses> {
        let people = &self.fitted.people;
        let runs = in_runs(recommender, &self.pairs, |engine, run| {
            let mut player = people.player(self.terrain);
            let mut courses = Courses::default();
            for &pair in run {
                self.replayer.log.introduce(pair.logged, engine);
                let halves = self.fitted.halves.iter().enumerate();
                for (number, half) in
                    halves.filter(|(_, half)| half.fitted_to.binary_search(&pair.fitted.user).is_err())
                {
                    let mut stream = self.stream(pair, STRANGER_STREAM + number as u64);
                    let stranger = *half.fitted_to.choose(&mut stream).expect("a half has users");
                    player.refit(half);
                    player.begin(people.person(stranger, number), pair.fitted.wishes(number));
                    self.play(engine, &mut player, pair, stream, &mut courses, None)?;
                }
            }
            Ok(courses)
        })?;
        let mut all = Courses::default();
        for courses in &runs {
            all.merge(courses);
        }
        Ok(all)
    }
}
