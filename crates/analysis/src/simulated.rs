use critlab_recommender_core::Strategy;

use crate::stats::Interval;

/// What `simulate` adds to a strategy's results.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct SimulatedGroup {
    /// The mean pairwise Jaccard overlap of a cycle's offers, over cycles with two or more.
    pub overlap: Option<f64>,
    pub overlap_ci: Interval,
    pub settings: Strategy,
}
