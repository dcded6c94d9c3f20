//! How often a critique is named as a cause of leaving, when none is one and when one is.
//!
//! Users differ in activity, in patience and in their taste for each critique. The impatient favour `weight<`,
//! and each user finds some critiques more tiring than others, so that leaving clusters by user and by critique.

use std::fmt::Write;

use critlab_analysis::{AnalysisOptions, Trial, analyse};
use critlab_logs::LogOptions;
use critlab_recommender_core::random::{self, Stream};
use critlab_tables::{Source, Watch};
use rand::RngExt;
use rand_distr::StandardNormal;
use rand_distr::weighted::WeightedIndex;
use rayon::prelude::*;

const FEATURES: [&str; 6] = ["weight", "price", "zoom", "screen", "battery", "storage"];
const CRITIQUES: usize = 2 * FEATURES.len();
/// The first critique, in the first group.
const PLANTED: (&str, &str) = ("g0", "weight<");

#[derive(Clone, Copy, Debug)]
pub struct Leaving {
    pub groups: usize,
    /// In each group.
    pub users: usize,
    /// Each user meets every group.
    pub is_within: bool,
    /// The first group's odds of leaving after every critique, over the others'.
    pub general_odds: f64,
    /// The first group's chance of leaving after `weight<`, if that is a cause. It is about 6% otherwise.
    pub planted: Option<f64>,
}

/// Shares of the trials.
pub struct Claims {
    pub found: f64,
    /// With any claim but the planted one.
    pub false_alarms: f64,
}

struct Person {
    sessions: usize,
    taste: WeightedIndex<f64>,
    /// Of leaving after each critique.
    odds: [f64; CRITIQUES],
}

impl Person {
    fn new(stream: &mut Stream) -> Self {
        let mut normal = || stream.sample::<f64, _>(StandardNormal);
        let impatience = normal();
        let mut taste: [f64; CRITIQUES] = std::array::from_fn(|rank| (0.8 * normal()).exp() / (rank + 2) as f64);
        taste[0] *= (0.5 * impatience).exp();
        Self {
            sessions: (4.0 * (0.6 * normal()).exp()).ceil() as usize,
            taste: WeightedIndex::new(taste).unwrap(),
            odds: std::array::from_fn(|_| 0.05 * (0.8 * impatience + 0.6 * normal()).exp()),
        }
    }
}

impl Leaving {
    pub fn null(groups: usize, users: usize) -> Self {
        Self { groups, users, is_within: false, general_odds: 1.0, planted: None }
    }

    /// The action and critique of each cycle.
    fn session(&self, person: &Person, group: usize, stream: &mut Stream) -> Vec<String> {
        let mut cycles = Vec::new();
        loop {
            let critique = stream.sample(&person.taste);
            cycles.push(format!("unit,{}{}", FEATURES[critique / 2], ["<", ">"][critique % 2]));
            let odds = person.odds[critique] * if group == 0 { self.general_odds } else { 1.0 };
            let chance = self.planted.filter(|_| group == 0 && critique == 0).unwrap_or(odds / (1.0 + odds));
            for (ending, chance) in [("abandon,", chance), ("accept,", 0.15)] {
                if stream.random_bool(chance) {
                    cycles.push(ending.into());
                    return cycles;
                }
            }
        }
    }

    fn log(&self, seed: u64) -> String {
        let mut stream = random::stream([seed, self.users as u64, self.groups as u64]);
        let mut log = String::from("session,user,strategy,cycle,action,critique\n");
        for user in 0..if self.is_within { self.users } else { self.users * self.groups } {
            let person = Person::new(&mut stream);
            for group in (0..self.groups).filter(|group| self.is_within || user % self.groups == *group) {
                for session in 0..person.sessions {
                    for (deed, cycle) in self.session(&person, group, &mut stream).iter().zip(1..) {
                        writeln!(log, "{user}-{group}-{session},{user},g{group},{cycle},{deed}").unwrap();
                    }
                }
            }
        }
        log
    }

    pub fn claims(&self, trials: u64) -> Claims {
        let is_planted_of_each_cause = |seed: u64| -> Vec<bool> {
            let log = [Source::bytes("trial", self.log(seed))];
            let trial = Trial::read(&log, LogOptions::default(), &Watch::default()).unwrap();
            let causes = analyse(&trial, &AnalysisOptions::default()).unwrap().why.causes;
            causes.iter().map(|cause| self.planted.is_some() && (&*cause.group, &*cause.critique) == PLANTED).collect()
        };
        let outcomes: Vec<Vec<bool>> = (0..trials).into_par_iter().map(is_planted_of_each_cause).collect();
        let share_with =
            |kind: bool| outcomes.iter().filter(|causes| causes.contains(&kind)).count() as f64 / trials as f64;
        Claims { found: share_with(true), false_alarms: share_with(false) }
    }
}

/// Prints the table of docs/report.md.
pub fn print_table(trials: u64) {
    println!("\nCauses of leaving, in percent of {trials} trials");
    println!(
        "\n| groups | users in each | false alarms | the same, within users | the same, odds ×3 in one group | found: 65% | found: 30% |"
    );
    println!("|--:|--:|--:|--:|--:|--:|--:|");
    for (groups, users) in [(2, 8), (2, 20), (4, 20), (9, 20), (3, 100)] {
        let null = Leaving::null(groups, users);
        let nulls = [null, Leaving { is_within: true, ..null }, Leaving { general_odds: 3.0, ..null }];
        let false_alarms = nulls.map(|model| model.claims(trials).false_alarms);
        let found = [0.65, 0.3].map(|chance| Leaving { planted: Some(chance), ..null }.claims(trials).found);
        let cells: String = false_alarms.iter().chain(&found).map(|share| format!(" {:.1} |", 100.0 * share)).collect();
        println!("| {groups} | {users} |{cells}");
    }
}
