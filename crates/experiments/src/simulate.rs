//! Artificial users under several strategies, every strategy on the same tasks.

use critlab_recommender_core::task::{QUERY_SIZES, Task};
use critlab_recommender_core::user::{ArtificialUser, Turn};
use critlab_recommender_core::{Case, Catalogue, Critique, Feedback, Recommender, random};
use critlab_tables::Watch;
use foldhash::HashMap;
use rayon::prelude::*;

use crate::Result;
use crate::played::{Played, action_of};
use critlab_analysis::SimulatedGroup;
use critlab_analysis::stats::{Confidence, Jackknife, Scale};
use critlab_logs::{PlayedCycle, PlayedSession, Trial, TrialBuilder};

/// Sets the users' random streams apart from those that draw the tasks.
const USER_STREAM: u64 = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tasks {
    /// This many start-target pairs.
    Random(usize),
    /// A hard, a moderate and an easy query for each case.
    LeaveOneOut,
}

pub struct Simulation<'a> {
    pub catalogue: &'a Catalogue,
    pub recommenders: &'a [Recommender<'a>],
    pub user: ArtificialUser,
    pub tasks: Tasks,
    pub seed: u64,
    pub focus: &'a str,
    pub confidence: Confidence,
    pub keeps_log: bool,
}

pub struct Simulated {
    pub trial: Trial,
    pub groups: Vec<SimulatedGroup>,
    /// Empty unless it was asked for.
    pub log: Vec<Played>,
}

/// The sessions of one strategy on a run of tasks.
#[derive(Default)]
struct Run {
    cycles: Vec<PlayedCycle>,
    /// The critique of each cycle.
    critiques: Vec<Option<Critique>>,
    last_items: Vec<Case>,
    /// For each session, the sum of its cycles' overlaps, and their number.
    overlaps: Vec<[f64; 2]>,
    log: Vec<Played>,
}

impl Run {
    fn record(&mut self, turn: Turn) {
        let critique = if let Feedback::Critique(critique) = turn.response { Some(critique) } else { None };
        let taken = turn.offers.iter().position(|offer| Some(offer.critique) == critique).map(|place| place as u8);
        let offers = turn.offers.len().min(u8::MAX.into()) as u8;
        self.cycles.push(PlayedCycle { action: action_of(turn.response), critique: 0, offers, taken });
        self.critiques.push(critique);
        let pairs = turn
            .offers
            .iter()
            .enumerate()
            .flat_map(|(at, a)| turn.offers[..at].iter().map(|b| a.critique.overlap(&b.critique)));
        if let (Some([sum, cycles]), offers @ 2..) = (self.overlaps.last_mut(), turn.offers.len()) {
            (*sum, *cycles) = (*sum + pairs.sum::<f64>() / (offers * (offers - 1) / 2) as f64, *cycles + 1.0);
        }
        self.log.last_mut().into_iter().for_each(|played| played.record(turn));
    }
}

/// Runs short enough to share the work evenly, and long enough to reuse a session's buffers.
pub(crate) fn run_length(sessions: usize) -> usize {
    (sessions / (16 * rayon::current_num_threads())).clamp(1, 256)
}

impl Simulation<'_> {
    fn tasks(&self, watch: &Watch) -> Result<Vec<Task>> {
        let count = match self.tasks {
            Tasks::Random(count) => count,
            Tasks::LeaveOneOut => self.catalogue.size() * QUERY_SIZES.len(),
        };
        watch.begin("Setting tasks", count as u64);
        let task = |number: usize| match self.tasks {
            Tasks::Random(_) => Task::random(self.catalogue, self.seed, number as u64),
            Tasks::LeaveOneOut => Task::leave_one_out(
                self.catalogue,
                self.seed,
                number / QUERY_SIZES.len(),
                QUERY_SIZES[number % QUERY_SIZES.len()],
            ),
        };
        (0..count).into_par_iter().map(|number| Ok(watch.advance(1).map(|()| task(number))?)).collect()
    }

    fn play(
        &self,
        recommender: &Recommender,
        tasks: &[Task],
        first: usize,
        names: impl Fn(usize) -> [String; 2],
        watch: &Watch,
    ) -> Result<Run> {
        let (mut run, mut session) = (Run::default(), recommender.session(0));
        for (&task, number) in tasks.iter().zip(first..) {
            if self.keeps_log {
                let [id, user] = names(number);
                run.log.push(Played::new(id, user, &recommender.strategy().name, task.target));
            }
            run.overlaps.push([0.0; 2]);
            if recommender.strategy().is_outside() {
                session.set_name(&names(number)[0]);
            }
            let mut stream = random::stream([self.seed, number as u64, USER_STREAM]);
            self.user.try_play(&mut session, task, &mut stream, |turn| run.record(turn))?;
            run.last_items.push(session.current());
            watch.advance(1)?;
        }
        Ok(run)
    }

    pub fn run(&self, watch: &Watch) -> Result<Simulated> {
        let mut builder = TrialBuilder::new(self.focus)?;
        let mut numbers = HashMap::<Critique, u32>::default();
        let tasks = self.tasks(watch)?;
        let total = (tasks.len() * self.recommenders.len()) as u64;
        let (mut groups, mut log, length) = (Vec::new(), Vec::new(), run_length(tasks.len()));
        watch.begin("Simulating sessions", total);
        for (position, recommender) in self.recommenders.iter().enumerate() {
            let name = &recommender.strategy().name;
            let names =
                |number: usize| [format!("s{}", position * tasks.len() + number + 1), format!("task{}", number + 1)];
            let play = |(at, tasks): (usize, &[Task])| self.play(recommender, tasks, at * length, names, watch);
            let mut runs: Vec<Run> = tasks.par_chunks(length).enumerate().map(play).collect::<Result<_>>()?;
            for run in &mut runs {
                for (cycle, critique) in run.cycles.iter_mut().zip(&run.critiques) {
                    if let Some(critique) = *critique {
                        let number = || builder.critique(&self.catalogue.critique_text(critique));
                        cycle.critique = *numbers.entry(critique).or_insert_with(number);
                    }
                }
            }
            let sessions = runs
                .iter()
                .flat_map(|run| run.cycles.split_inclusive(|cycle| cycle.action.is_ending()).zip(&run.last_items));
            for (number, ((cycles, &last_item), task)) in sessions.zip(&tasks).enumerate() {
                let [id, user] = names(number);
                let [target, last_item] = [task.target, last_item].map(|case| self.catalogue.id(case));
                builder.add(PlayedSession { id: &id, user: &user, strategy: name, target, last_item, cycles });
            }
            let overlaps: Vec<[f64; 2]> = runs.iter().flat_map(|run| run.overlaps.iter().copied()).collect();
            let overlap =
                Jackknife::ratio(&(0..tasks.len() as u32).collect::<Vec<_>>(), &overlaps).map(|own| own.estimate);
            let overlap_ci = overlap.and_then(|own| own.interval(Scale::Within(0.0, 1.0), self.confidence));
            groups.push(SimulatedGroup {
                overlap: overlap.map(|own| own.value),
                overlap_ci,
                settings: recommender.strategy().clone(),
            });
            runs.iter_mut().for_each(|run| log.append(&mut run.log));
        }
        Ok(Simulated { trial: builder.finish()?, groups, log })
    }
}
