//! Studies as they are really run: in an order, with questionnaires, pauses and people who drop out.
//!
//! Learning has shapes that the analysis does not assume. Effects add to an outcome, so that their true size is known.

use std::fmt::Write;

use critlab_analysis::{AnalysisOptions, Column, ColumnOptions, Metric, Summary, Trial};
use critlab_logs::LogOptions;
use critlab_recommender_core::random::{self, Stream};
use critlab_tables::{Source, Watch};
use rand::RngExt;
use rand_distr::{Gamma, StandardNormal};

#[derive(Clone, Copy, Debug)]
pub enum Order {
    /// Each user meets one of this many strategies.
    Separate(usize),
    /// Each user finishes one strategy and then meets the other. This share meets the first one first.
    Blocks(f64),
    /// Everyone alternates, from the first strategy.
    Alternating,
}

#[derive(Clone, Copy, Debug)]
pub enum Learning {
    None,
    /// The second block's sessions are 26% shorter.
    Step,
    /// Sessions fall quickly toward 60% of the first one's length.
    Curve,
}

/// How the second strategy differs from the first.
#[derive(Clone, Copy, Debug, Default)]
pub struct Effects {
    /// Cycles added to each session.
    pub cycles: f64,
    /// More cycles for each point of `skill`, and on a phone.
    pub moderated_cycles: f64,
    /// Added to each rating: one point, with this chance.
    pub rating: f64,
    /// The share taken from the time of each cycle.
    pub speed: f64,
    /// Added to the chance of accepting.
    pub completion: f64,
}

#[derive(Clone, Copy, Debug)]
pub struct Study {
    /// In all.
    pub users: usize,
    pub order: Order,
    pub learning: Learning,
    /// The fewest and the most with one strategy.
    pub sessions: [usize; 2],
    /// The chance that a session has a pause of minutes or hours.
    pub pauses: f64,
    /// Half of the slower users leave after their first block.
    pub dropouts: bool,
    /// Under the second strategy, those who like it do more sessions.
    pub happy_users_stay: bool,
    pub effects: Effects,
}

struct Person {
    /// The logarithm of their pace. `skill` explains half of its variance.
    slowness: f64,
    skill: f64,
    is_on_phone: bool,
    mood: f64,
    patience: f64,
}

fn normal(stream: &mut Stream) -> f64 {
    stream.sample(StandardNormal)
}

impl Person {
    fn new(stream: &mut Stream) -> Self {
        let skill = normal(stream);
        Self {
            slowness: 0.25 * (normal(stream) - skill),
            skill,
            is_on_phone: stream.random_bool(0.4),
            mood: normal(stream),
            patience: stream.random_range(-0.15..0.15),
        }
    }
}

/// One session, as its rows will show it.
struct Visit<'a> {
    person: &'a Person,
    strategy: usize,
    block: usize,
    position: usize,
}

const HEADER: &str = "session,user,strategy,liking,ease,skill,device,cycle,time,action,effort\n";

impl Study {
    pub const PLAIN: Self = Self {
        users: 40,
        order: Order::Blocks(0.5),
        learning: Learning::None,
        sessions: [2, 5],
        pauses: 0.0,
        dropouts: false,
        happy_users_stay: false,
        effects: Effects { cycles: 0.0, moderated_cycles: 0.0, rating: 0.0, speed: 0.0, completion: 0.0 },
    };

    fn strategies_of(&self, user: usize) -> Vec<usize> {
        match self.order {
            Order::Separate(strategies) => vec![user % strategies],
            Order::Blocks(share) if (user as f64) < (share * self.users as f64).round() => vec![0, 1],
            Order::Blocks(_) => vec![1, 0],
            Order::Alternating => [0, 1].repeat(self.sessions[1]),
        }
    }

    fn length(&self, visit: &Visit, stream: &mut Stream) -> usize {
        let practice = match self.learning {
            Learning::Step if visit.block > 0 => 0.74,
            Learning::Curve => 0.6 + 0.4 * (-(visit.position as f64) / 1.5).exp(),
            Learning::None | Learning::Step => 1.0,
        };
        let Person { slowness, skill, is_on_phone, .. } = *visit.person;
        let usual = slowness.exp() * practice * (2.0 + stream.sample(Gamma::new(4.0, 2.0).unwrap()));
        let moderated = self.effects.moderated_cycles * (skill.clamp(-3.0, 3.0) + 3.0 + f64::from(is_on_phone));
        let added = if visit.strategy == 1 { self.effects.cycles + moderated } else { 0.0 };
        // Rounding at random keeps the mean.
        (1.0 + usual + added + stream.random::<f64>()) as usize
    }

    /// From 1 to 6, and then the effect.
    fn rating(&self, level: f64, strategy: usize, stream: &mut Stream) -> f64 {
        (3.5 + level).round().clamp(1.0, 6.0) + f64::from(strategy == 1 && stream.random_bool(self.effects.rating))
    }

    /// `start` is the first cells of each row, and `clock` the user's time in seconds.
    fn write_session(&self, visit: &Visit, start: &str, clock: &mut f64, stream: &mut Stream, log: &mut String) {
        let is_second = f64::from(visit.strategy == 1);
        let length = self.length(visit, stream);
        let is_accepted = stream.random_bool(0.7 + visit.person.patience + is_second * self.effects.completion);
        let paused_cycle = if stream.random_bool(self.pauses) { stream.random_range(1..=length) } else { 0 };
        for cycle in 1..=length {
            *clock +=
                8.0 * (visit.person.slowness + 0.5 * normal(stream)).exp() * (1.0 - is_second * self.effects.speed);
            if cycle == paused_cycle {
                *clock += stream.random_range(60f64.ln()..10_800f64.ln()).exp();
            }
            let action = match (cycle < length, is_accepted) {
                (true, _) => "unit",
                (false, true) => "accept",
                (false, false) => "abandon",
            };
            let effort = self.rating(visit.person.mood + normal(stream), visit.strategy, stream);
            writeln!(log, "{start},{cycle},{},{action},{effort}", (*clock * 1e3) as u64).unwrap();
        }
    }

    fn write_user(&self, user: usize, stream: &mut Stream, log: &mut String) {
        let person = &Person::new(stream);
        let strategies = self.strategies_of(user);
        let liking = self.rating(1.2 * person.mood, strategies[0], stream);
        let device = if person.is_on_phone { "phone" } else { "desk" };
        let mut clock = 1.7e9;
        let mut position = 0;
        for (block, &strategy) in strategies.iter().enumerate() {
            let fondness = if block > 0 && !matches!(self.learning, Learning::None) { 0.6 } else { 0.0 };
            let ease = self.rating(person.mood + 0.8 * normal(stream) + fondness, strategy, stream);
            let sessions = match self.order {
                Order::Alternating => 1,
                _ if self.happy_users_stay && strategy == 1 && person.mood > 0.0 => 2 * self.sessions[1],
                _ => stream.random_range(self.sessions[0]..=self.sessions[1]),
            };
            for _ in 0..sessions {
                let start = format!("{user}-{position},{user},{strategy},{liking},{ease},{:.4},{device}", person.skill);
                self.write_session(&Visit { person, strategy, block, position }, &start, &mut clock, stream, log);
                position += 1;
            }
            if self.dropouts && person.slowness > 0.0 && stream.random_bool(0.5) {
                break;
            }
        }
    }

    /// Through a log and its reader, as a real trial goes.
    pub fn trial(&self, seed: u64, columns: &ColumnOptions) -> Trial {
        let mut stream = random::stream([seed, self.users as u64, 16]);
        let mut log = String::from(HEADER);
        for user in 0..self.users {
            self.write_user(user, &mut stream, &mut log);
        }
        let metrics = columns.metrics.iter().map(|metric| &metric.column);
        let kept = metrics.chain(&columns.covariates).chain(&columns.moderators).map(|column| column.name.clone());
        let options = LogOptions { metrics: kept.collect(), ..LogOptions::default() };
        Trial::read(&[Source::bytes("study", log)], options, &Watch::default()).unwrap()
    }
}

pub fn column(name: &str) -> Column {
    Column { name: name.into(), key: name.into() }
}

/// The options under which `measure` is compared, if it is one of the study's ratings.
pub fn measuring(measure: &str) -> AnalysisOptions {
    let mut options = AnalysisOptions::default();
    if ["liking", "ease", "effort"].contains(&measure) {
        options.columns.metrics.push(Metric { name: measure.into(), column: column(measure), summary: Summary::Mean });
    }
    options
}
