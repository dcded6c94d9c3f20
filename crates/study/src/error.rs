use critlab_tables::Problem;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    /// A file is missing, unreadable or faulty.
    #[error("{0}")]
    Input(critlab_tables::Error),
    /// An option is wrong, whatever the files hold.
    #[error("{0}")]
    Usage(String),
    #[error("{0}")]
    Output(String),
    /// An outside recommender could not answer.
    #[error(transparent)]
    Recommender(#[from] critlab_recommender_core::Failure),
    #[error("cancelled")]
    Cancelled,
}

impl From<critlab_tables::Error> for Error {
    fn from(error: critlab_tables::Error) -> Self {
        match error {
            critlab_tables::Error::Cancelled => Self::Cancelled,
            other => Self::Input(other),
        }
    }
}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        Self::Input(problem.into())
    }
}

impl From<critlab_report::RenderError> for Error {
    fn from(error: critlab_report::RenderError) -> Self {
        Self::Output(error.to_string())
    }
}

impl From<critlab_trial_server::Error> for Error {
    fn from(error: critlab_trial_server::Error) -> Self {
        Problem::new(error).into()
    }
}

/// Fails with `--option must be …` unless the rule holds.
pub(crate) fn require(holds: bool, option: &str, allowed: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::Usage(format!("--{option} must be {allowed}"))) }
}
