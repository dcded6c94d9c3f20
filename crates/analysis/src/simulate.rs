//! Artificial users under several strategies, every strategy on the same tasks.

use critlab_recommender_core::task::{QUERY_SIZES, Task};
use critlab_recommender_core::user::{ArtificialUser, Response, Turn};
use critlab_recommender_core::{Catalogue, Critique, Recommender, Strategy, random};
use critlab_tables::time::NO_TIME;
use critlab_tables::{Result, Watch};
use foldhash::HashMap;
use rayon::prelude::*;

use crate::ingest::{Accounting, Action, Gathered, Intake, Role, SIMULATED, Usage, Vocabulary, usage};
use crate::played::{Played, action_of};
use crate::stats::{Confidence, Interval, Jackknife, Scale};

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

/// What `simulate` adds to a strategy's results.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct SimulatedGroup {
    /// The mean pairwise Jaccard overlap of a cycle's offers, over cycles with two or more.
    pub overlap: Option<f64>,
    pub overlap_ci: Interval,
    pub settings: Strategy,
}

pub struct Simulated {
    pub gathered: Gathered,
    pub groups: Vec<SimulatedGroup>,
    /// Empty unless it was asked for.
    pub log: Vec<Played>,
}

/// The sessions of one strategy on a run of tasks.
#[derive(Default)]
struct Run {
    actions: Vec<Action>,
    /// For each session, the sum of its cycles' overlaps, and their number.
    overlaps: Vec<[f64; 2]>,
    critiques: HashMap<Critique, u64>,
    usage: Usage,
    log: Vec<Played>,
}

impl Run {
    fn record(&mut self, turn: Turn) {
        self.actions.push(action_of(turn.response));
        if let Response::Critique(critique) = turn.response {
            *self.critiques.entry(critique).or_default() += 1;
            self.usage.count_offers(turn.offers.len(), turn.offers.iter().position(|offer| offer.critique == critique));
        }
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
        (0..count).into_par_iter().map(|number| watch.advance(1).map(|()| task(number))).collect()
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
            let is_accepted = self.user.play(
                &mut session,
                task,
                &mut random::stream([self.seed, number as u64, USER_STREAM]),
                |turn| run.record(turn),
            );
            if is_accepted {
                run.usage.count_accept(
                    self.catalogue.id(session.current()).as_bytes(),
                    self.catalogue.id(task.target).as_bytes(),
                );
            }
            watch.advance(1)?;
        }
        Ok(run)
    }

    pub fn run(&self, watch: &Watch) -> Result<Simulated> {
        let vocabulary = Vocabulary::new(&Default::default(), self.focus);
        let (focus, tasks) = (vocabulary.focus()?.into(), self.tasks(watch)?);
        let total = (tasks.len() * self.recommenders.len()) as u64;
        let accounting = Accounting { read: total, kept: total, ..Accounting::default() };
        let intake = Intake::simulated(focus, accounting);
        let mut gathered =
            Gathered::new(intake, [Role::Strategy.name(), Role::Target.name(), SIMULATED].map(String::from).into());
        let (mut groups, mut log, length) = (Vec::new(), Vec::new(), run_length(tasks.len()));
        let [unit, compound] = [Action::Unit, Action::Compound].map(|action| vocabulary.step(action));
        let step = |&action: &Action| {
            [unit, compound]
                .into_iter()
                .find(|step| step.action == action)
                .unwrap_or(crate::ingest::Step { action, is_focus: false })
        };
        watch.begin("Simulating sessions", total);
        for (position, recommender) in self.recommenders.iter().enumerate() {
            let name = &recommender.strategy().name;
            let names =
                |number: usize| [format!("s{}", position * tasks.len() + number + 1), format!("task{}", number + 1)];
            let play = |(at, tasks): (usize, &[Task])| self.play(recommender, tasks, at * length, names, watch);
            let mut runs: Vec<Run> = tasks.par_chunks(length).enumerate().map(play).collect::<Result<_>>()?;
            let sessions = runs.iter().flat_map(|run| run.actions.split_inclusive(|action| action.is_ending()));
            for (number, (actions, task)) in sessions.zip(&tasks).enumerate() {
                let ([id, user], values) = (names(number), [name, self.catalogue.id(task.target), "true"]);
                gathered.add_session(
                    [&user, &id, name],
                    values.into_iter(),
                    actions.iter().map(|action| (step(action), NO_TIME)),
                );
            }
            gathered.usage.insert(name.clone(), self.usage(&runs));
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
        Ok(Simulated { gathered, groups, log })
    }

    fn usage(&self, runs: &[Run]) -> Usage {
        let (mut all, mut critiques) = (Usage::default(), HashMap::<Critique, u64>::default());
        for run in runs {
            all.merge(&run.usage);
            run.critiques.iter().for_each(|(&critique, count)| *critiques.entry(critique).or_default() += count);
        }
        let label = |critique| usage::label(&Default::default(), &self.catalogue.critique_text(critique)).0;
        all.critiques = critiques.into_iter().map(|(critique, count)| (label(critique), count)).collect();
        all
    }
}
