//! What can be wrong with a session.

use critlab_tables::Problem;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub(crate) enum FaultKind {
    Damaged,
    NoId,
    BadCycle,
    Gap,
    CycleZero,
    BadTime,
    TwoStrategies,
    TwoRows,
    BadCritique,
    AfterEnding,
    EmptyAction,
    UnknownEnding,
    TwoEndings,
    BadCount,
}

impl FaultKind {
    /// Its cause with none of the log's text, for a report that holds no identities.
    pub fn summary(self) -> &'static str {
        match self {
            Self::Damaged => "the row is damaged, or has the wrong number of fields",
            Self::NoId => "the row has no session id",
            Self::BadCycle => "the row has no cycle number that can be read",
            Self::Gap => "there is a gap in its cycles",
            Self::CycleZero => "it has a cycle 0, though the log counts from 1",
            Self::BadTime => "the row has no usable time, and the order of cycles depends on it",
            Self::TwoStrategies => "it has two strategies",
            Self::TwoRows => "a cycle has two different rows",
            Self::BadCritique => "a critique does not parse",
            Self::AfterEnding => "the row comes after the ending",
            Self::EmptyAction => "the action is empty, and this is not the last row",
            Self::UnknownEnding => "its ending is not known",
            Self::TwoEndings => "its last row and its given ending disagree",
            Self::BadCount => "its counts of cycles do not make sense",
        }
    }

    fn remedy(self) -> &'static str {
        match self {
            Self::Damaged => "Complete or remove the row.",
            Self::NoId => "Fill it in, or remove the row.",
            Self::BadCycle => "Number the cycles from 1; with --column cycle= they go by time, then by row.",
            Self::Gap => "Add the missing rows, or the file that has them.",
            Self::CycleZero => "Number every session alike.",
            Self::BadTime => {
                "Write it as 2024-03-05T10:00:10, or give --time-format; with --column time= cycles go by row order."
            }
            Self::TwoStrategies => "Give each session its own id; if ids restart for each user, name the user column.",
            Self::TwoRows => "Keep the right one. If each row is one part of a critique or a turn, add --parts.",
            Self::BadCritique => "Write it as `price< & zoom>`, or give its meaning under [words] in critlab.toml.",
            Self::AfterEnding => {
                "If talk goes on after the ending, add --stop-at-ending; or give what follows its own session id."
            }
            Self::EmptyAction => "Fill it in.",
            Self::UnknownEnding => "Say what it means with --action WORD=accept or --action WORD=abandon.",
            Self::TwoEndings => "Correct one of the two.",
            Self::BadCount => "A length is a whole number from 1 to 10,000, and no count of critiques is above it.",
        }
    }
}

#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Fault {
    pub kind: FaultKind,
    /// Its cause may quote the log.
    pub problem: Problem,
}

impl Fault {
    pub fn new(kind: FaultKind, cause: impl std::fmt::Display) -> Self {
        Self { kind, problem: Problem::new(cause).remedy(kind.remedy()) }
    }
}

pub(crate) fn too_long(session: &str) -> Problem {
    Problem::new(format!("session `{session}` is past the limit of 10,000 cycles"))
        .remedy("If it is really several sessions, check which columns name the session and the user.")
}
