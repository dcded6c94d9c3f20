use critlab_recommender_core::Failure;
use critlab_tables::Problem;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    /// An input is faulty, the log cannot be written, or the job was cancelled.
    #[error(transparent)]
    Tables(#[from] critlab_tables::Error),
    /// An outside recommender could not answer.
    #[error(transparent)]
    Recommender(#[from] Failure),
}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        Self::Tables(problem.into())
    }
}
