//! The sessions themselves: how many had each length, and a sample of them cycle by cycle. Nothing names one.

use critlab_logs::{Action, Group, Session, Trial};

const MOST_STRIPS: usize = 50;
const MOST_STRIP_CYCLES: usize = 100;
/// Strips are chosen by length from at most this many of a group's sessions, evenly spread.
const MOST_CANDIDATES: usize = 5000;

#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize)]
pub struct LengthCount {
    pub length: usize,
    pub accepted: u64,
    pub others: u64,
}

/// What was done in a cycle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Deed {
    Unit,
    Compound,
    Other,
    Accept,
    Abandon,
    Nothing,
}

impl Deed {
    pub const ALL: [Self; 6] = [Self::Unit, Self::Compound, Self::Other, Self::Accept, Self::Abandon, Self::Nothing];

    fn of(action: Action) -> Self {
        match action {
            Action::Unit => Self::Unit,
            Action::Compound => Self::Compound,
            Action::Other => Self::Other,
            Action::Accept => Self::Accept,
            Action::Abandon => Self::Abandon,
            _ => Self::Nothing,
        }
    }

    fn letter(self) -> char {
        ['u', 'c', 'o', 'A', 'X', '.'][self as usize]
    }
}

#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Strip {
    pub length: usize,
    /// Those of its first cycles. In JSON, a letter for each.
    #[serde(serialize_with = "as_letters")]
    pub deeds: Vec<Deed>,
}

fn as_letters<S: serde::Serializer>(deeds: &[Deed], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&String::from_iter(deeds.iter().map(|deed| deed.letter())))
}

/// The lengths that came about, rising.
pub(super) fn lengths(group: &Group) -> Vec<LengthCount> {
    let mut counts: Vec<LengthCount> = Vec::new();
    for session in group.sessions() {
        let length = usize::from(session.length);
        if length >= counts.len() {
            counts.resize(length + 1, LengthCount::default());
        }
        counts[length].length = length;
        counts[length].accepted += u64::from(session.is_accepted());
        counts[length].others += u64::from(!session.is_accepted());
    }
    counts.retain(|count| count.length > 0);
    counts
}

fn strip(trial: &Trial, session: &Session) -> Strip {
    let feedback = trial.steps(session).iter().map(|step| step.action());
    let deeds = feedback.chain([session.closing]).take(MOST_STRIP_CYCLES.min(session.length.into()));
    Strip { length: session.length.into(), deeds: deeds.map(Deed::of).collect() }
}

/// Every session of a small group, or those at evenly spaced ranks of length. Shortest first.
pub(super) fn strips(trial: &Trial, group: &Group) -> Vec<Strip> {
    if !trial.has_cycles {
        return Vec::new();
    }
    let mut candidates: Vec<&Session> =
        group.sessions().step_by(group.size().div_ceil(MOST_CANDIDATES).max(1)).collect();
    candidates.sort_by_key(|session| (session.length, !session.is_accepted()));
    let strips = candidates.len().min(MOST_STRIPS);
    (0..strips).map(|index| strip(trial, candidates[(2 * index + 1) * candidates.len() / (2 * strips)])).collect()
}
