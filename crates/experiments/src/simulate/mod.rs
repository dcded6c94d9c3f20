//! Simulated people under several strategies, every strategy on the same tasks.

mod crowd;
mod run;

use critlab_analysis::stats::{Confidence, Jackknife, Scale};
use critlab_analysis::{SimulatedGroup, SimulatedUser};
use critlab_logs::{PlayedSession, Trial, TrialBuilder};
use critlab_recommender_core::people::Terrain;
use critlab_recommender_core::task::{QUERY_SIZES, Task};
use critlab_recommender_core::{Catalogue, Critique, Recommender, Session, random};
use critlab_tables::Watch;
use foldhash::HashMap;
use rayon::prelude::*;

pub use crowd::{Crowd, HandMade};

use crate::parallel::{BATCH, in_runs};
use crate::{Played, PlayedLog, Result};
use crowd::Cast;
use run::Run;

/// Sets the users' random streams apart from those that draw the tasks.
const USER_STREAM: u64 = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tasks {
    /// This many start-target pairs.
    Random(usize),
    /// A hard, a moderate and an easy query for each case.
    LeaveOneOut,
}

impl Tasks {
    pub fn count(self, catalogue: &Catalogue) -> usize {
        match self {
            Self::Random(count) => count,
            Self::LeaveOneOut => catalogue.size() * QUERY_SIZES.len(),
        }
    }

    fn task(self, catalogue: &Catalogue, seed: u64, number: usize) -> Task {
        let (removed, query) = (number / QUERY_SIZES.len(), number % QUERY_SIZES.len());
        match self {
            Self::Random(_) => Task::random(catalogue, seed, number as u64),
            Self::LeaveOneOut => Task::leave_one_out(catalogue, seed, removed, QUERY_SIZES[query]),
        }
    }
}

pub struct Simulation<'a> {
    pub catalogue: &'a Catalogue,
    pub recommenders: &'a [Recommender<'a>],
    pub crowd: Crowd<'a>,
    /// What results say of the crowd, and how many people share the tasks.
    pub user: SimulatedUser,
    pub tasks: Tasks,
    pub seed: u64,
    pub focus: &'a str,
    pub confidence: Confidence,
}

pub struct Simulated {
    pub trial: Trial,
    pub groups: Vec<SimulatedGroup>,
}

/// The tasks of one strategy, and all that is needed to play them.
struct Arm<'a> {
    simulation: &'a Simulation<'a>,
    recommender: &'a Recommender<'a>,
    tasks: &'a [Task],
    terrain: Option<&'a Terrain<'a>>,
    /// The number of sessions under earlier strategies.
    sessions_before: usize,
    has_target: bool,
    watch: &'a Watch,
}

/// The trial so far, with the numbers that it has given to critiques.
struct Growing {
    builder: TrialBuilder,
    critique_numbers: HashMap<Critique, u32>,
}

impl Arm<'_> {
    fn session_name(&self, task: usize) -> String {
        format!("s{}", self.sessions_before + task + 1)
    }

    fn person(&self, task: usize) -> usize {
        task % self.simulation.user.people.unwrap_or(usize::MAX)
    }

    fn user_name(&self, task: usize) -> String {
        let noun = if self.simulation.user.people.is_some() { "person" } else { "task" };
        format!("{noun}{}", self.person(task) + 1)
    }

    fn play(&self, session: &mut Session, numbers: &[usize], keeps_log: bool) -> Result<Run> {
        let (seed, strategy) = (self.simulation.seed, self.recommender.strategy());
        let mut cast = Cast::new(&self.simulation.crowd, self.terrain, seed);
        let mut run = Run::default();
        for &number in numbers {
            let task = self.tasks[number];
            if keeps_log {
                let target = self.has_target.then_some(task.target);
                run.log.push(Played::new(self.session_name(number), self.user_name(number), &strategy.name, target));
            }
            if strategy.is_outside() {
                session.set_name(&self.session_name(number));
            }
            let mut stream = random::stream([seed, number as u64, USER_STREAM]);
            cast.play(self.person(number), session, task, &mut stream, |turn| run.record(turn))?;
            run.end_session(session);
            self.watch.advance(1)?;
        }
        Ok(run)
    }

    /// Adds a run whose first task has this number.
    fn add(&self, run: &mut Run, first: usize, trial: &mut Growing) {
        let catalogue = self.simulation.catalogue;
        for (cycle, &critique) in run.cycles.iter_mut().zip(&run.critiques) {
            if let Some(critique) = critique {
                let number = || trial.builder.critique(&catalogue.critique_text(critique));
                cycle.critique = *trial.critique_numbers.entry(critique).or_insert_with(number);
            }
        }
        let mut later_cycles = run.cycles.as_slice();
        for (number, ended) in (first..).zip(&run.sessions) {
            let cycles = later_cycles.split_off(..ended.cycles).expect("every cycle was recorded");
            trial.builder.add(PlayedSession {
                id: &self.session_name(number),
                user: &self.user_name(number),
                strategy: &self.recommender.strategy().name,
                target: if self.has_target { catalogue.id(self.tasks[number].target) } else { "" },
                last_item: catalogue.id(ended.last_item),
                cycles,
            });
        }
    }

    fn run(&self, trial: &mut Growing, mut log: Option<&mut PlayedLog>) -> Result<SimulatedGroup> {
        let simulation = self.simulation;
        let people = simulation.user.people.unwrap_or(usize::MAX).min(self.tasks.len());
        let mut overlaps = vec![[0.0; 2]; people];
        let mut group = SimulatedGroup::new(self.recommender.strategy(), &simulation.user);
        let mut added = 0;
        let keeps_log = log.is_some();
        while added < self.tasks.len() {
            let batch: Vec<usize> = (added..self.tasks.len().min(added + BATCH)).collect();
            let mut played = Vec::new();
            for mut run in in_runs(self.recommender, &batch, |session, numbers| self.play(session, numbers, keeps_log))?
            {
                self.add(&mut run, added, trial);
                for ended in &run.sessions {
                    let [sum, cycles] = &mut overlaps[self.person(added)];
                    *sum += ended.overlaps.sum;
                    *cycles += ended.overlaps.cycles;
                    group.repeated_items += ended.departures.repeated_item;
                    group.broken_critiques += ended.departures.broken_critique;
                    added += 1;
                }
                played.append(&mut run.log);
            }
            if let Some(log) = &mut log {
                log.write(&played, simulation.catalogue)?;
            }
        }
        if let Some(overlap) = Jackknife::ratio(&(0..people as u32).collect::<Vec<_>>(), &overlaps) {
            group.overlap = Some(overlap.estimate.value);
            group.overlap_ci = overlap.estimate.interval(Scale::Within(0.0, 1.0), simulation.confidence);
        }
        Ok(group)
    }
}

impl Simulation<'_> {
    fn set_tasks(&self, watch: &Watch) -> critlab_tables::Result<Vec<Task>> {
        let count = self.tasks.count(self.catalogue);
        watch.begin("Setting tasks", count as u64);
        let task = |number| watch.advance(1).map(|()| self.tasks.task(self.catalogue, self.seed, number));
        (0..count).into_par_iter().map(task).collect()
    }

    pub fn run(&self, mut log: Option<&mut PlayedLog>, watch: &Watch) -> Result<Simulated> {
        let mut trial = Growing { builder: TrialBuilder::new(self.focus)?, critique_numbers: HashMap::default() };
        let tasks = self.set_tasks(watch)?;
        let terrain = self.crowd.terrain(self.catalogue);
        let mut groups = Vec::new();
        watch.begin("Simulating sessions", (tasks.len() * self.recommenders.len()) as u64);
        for (position, recommender) in self.recommenders.iter().enumerate() {
            let arm = Arm {
                simulation: self,
                recommender,
                tasks: &tasks,
                terrain: terrain.as_ref(),
                sessions_before: position * tasks.len(),
                has_target: self.crowd.has_target(),
                watch,
            };
            groups.push(arm.run(&mut trial, log.as_deref_mut())?);
        }
        Ok(Simulated { trial: trial.builder.finish()?, groups })
    }
}
