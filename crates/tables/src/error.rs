use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};

pub type Result<T> = std::result::Result<T, Error>;

/// Something wrong with the input: where, why, and what to do.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub struct Problem {
    pub file: Option<String>,
    pub line: Option<u64>,
    pub cause: String,
    pub remedy: Option<String>,
}

impl Problem {
    pub fn new(cause: impl fmt::Display) -> Self {
        Self { cause: cause.to_string(), ..Self::default() }
    }

    pub fn file(self, file: &str) -> Self {
        Self { file: Some(file.into()), ..self }
    }

    pub fn line(self, line: u64) -> Self {
        Self { line: Some(line), ..self }
    }

    pub fn remedy(self, remedy: impl Into<String>) -> Self {
        Self { remedy: Some(remedy.into()), ..self }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.file, self.line) {
            (Some(file), Some(line)) => write!(f, "{file}, line {line}: ")?,
            (Some(file), None) => write!(f, "{file}: ")?,
            (None, _) => {}
        }
        f.write_str(&self.cause)?;
        if let Some(remedy) = &self.remedy {
            write!(f, "\n  {remedy}")?;
        }
        Ok(())
    }
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Input(Problem),
    /// Never empty.
    #[error("{}", list_faults(.0))]
    Faults(Vec<Problem>),
    #[error("cancelled")]
    Cancelled,
}

const FAULTS_SHOWN: usize = 20;

fn list_faults(faults: &[Problem]) -> String {
    let mut lines = vec![match faults.len() {
        1 => "the log has a fault".to_owned(),
        count => format!("the log has {count} faults"),
    }];
    lines.extend(faults.iter().take(FAULTS_SHOWN).map(Problem::to_string));
    if faults.len() > FAULTS_SHOWN {
        lines.push(format!("... and {} more; `critlab check` lists them all.", faults.len() - FAULTS_SHOWN));
    }
    lines.push("With --skip-invalid, the sessions that have a fault are left out and listed.".into());
    lines.join("\n")
}

impl Error {
    /// Names the file, unless one is named already.
    pub(crate) fn in_file(self, file: &str) -> Self {
        match self {
            Self::Input(problem) if problem.file.is_none() => problem.file(file).into(),
            other => other,
        }
    }

    /// A library's complaint about a file.
    pub(crate) fn unreadable(error: impl fmt::Display) -> Self {
        Problem::new(format!("cannot be read: {error}")).into()
    }
}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        Self::Input(problem)
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::unreadable(error)
    }
}

/// The binary formats' libraries can panic on a damaged file.
pub(crate) fn guarded<T>(read: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(read)).unwrap_or_else(|_| Err(Error::unreadable("the file is damaged")))
}

/// Users' names in a message: the first 30, each cut to 60 characters.
pub fn quoted_list<T: AsRef<str>>(names: impl IntoIterator<Item = T>) -> String {
    let mut names = names.into_iter();
    let quote = |name: T| format!("`{}`", name.as_ref().chars().take(60).collect::<String>());
    let shown = names.by_ref().take(30).map(quote).collect::<Vec<_>>().join(", ");
    match names.count() {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}
