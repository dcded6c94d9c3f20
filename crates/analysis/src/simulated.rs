use critlab_recommender_core::Strategy;

use crate::stats::Interval;

/// Who played a simulation, with every setting.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct SimulatedUser {
    /// As `--user-kind` has it, or `fitted` for the people of a history.
    pub kind: String,
    /// `None` where each person has their own.
    pub slip: Option<f64>,
    pub compound: Option<f64>,
    pub limit: usize,
    /// How many people share the tasks. `None` if each task has its own.
    pub people: Option<usize>,
    pub tasks: usize,
    pub leave_one_out: bool,
    pub seed: u64,
}

/// What `simulate` adds to a strategy's results.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct SimulatedGroup {
    /// The mean pairwise Jaccard overlap of a cycle's offers, over cycles with two or more.
    pub overlap: Option<f64>,
    pub overlap_ci: Interval,
    pub settings: Strategy,
    pub user: SimulatedUser,
    /// Items that an outside recommender showed again, and that broke the critique.
    pub repeated_items: u64,
    pub broken_critiques: u64,
}

impl SimulatedGroup {
    /// Before any session is played.
    pub fn new(strategy: &Strategy, user: &SimulatedUser) -> Self {
        let (settings, user) = (strategy.clone(), user.clone());
        Self { overlap: None, overlap_ci: None, settings, user, repeated_items: 0, broken_critiques: 0 }
    }
}
