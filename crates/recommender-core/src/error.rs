use std::sync::Arc;

use crate::{CANDIDATE_BUDGET, MAX_CASES, MAX_FEATURES};

/// Why a policy could not answer.
pub type Cause = Arc<dyn std::error::Error + Send + Sync>;

/// A cause that is only a sentence.
pub fn cause(sentence: impl Into<String>) -> Cause {
    Box::<dyn std::error::Error + Send + Sync>::from(sentence.into()).into()
}

/// An outside recommender could not answer.
#[derive(Debug, Clone, thiserror::Error)]
#[error("strategy `{strategy}` failed in session {session}, cycle {cycle}: {cause}")]
pub struct Failure {
    pub strategy: String,
    pub session: String,
    /// The cycle whose case or offers were wanted, from 1.
    pub cycle: usize,
    pub cause: Cause,
}

/// Why a catalogue or a strategy cannot be used.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("a catalogue needs at least two cases and one feature")]
    TooSmall,
    #[error("the catalogue is past the limit of {MAX_CASES} cases")]
    TooManyCases,
    #[error("the catalogue has {0} features, past the limit of {MAX_FEATURES}")]
    TooManyFeatures(usize),
    #[error("two cases have the id `{0}`")]
    RepeatedId(String),
    #[error("feature `{0}` does not have one value for each case")]
    UnevenFeature(String),
    #[error("weights must be numbers of 0 or more, and not all 0")]
    BadWeights,
    #[error("feature `{feature}` has the value `{value}`, which is not among its levels")]
    UnknownLevel { feature: String, value: String },
    #[error("feature `{feature}`: {cause}")]
    BadFeature { feature: String, cause: &'static str },
    #[error("strategy `{strategy}`: {setting} must be {allowed}")]
    BadSetting { strategy: String, setting: &'static str, allowed: &'static str },
    #[error(
        "{features} features with a max-size of {max_size} allow {candidates:.0} candidate critiques a cycle, \
         past the limit of {CANDIDATE_BUDGET}; lower max-size or leave features out"
    )]
    OverBudget { features: usize, max_size: usize, candidates: f64 },
}
