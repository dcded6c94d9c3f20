//! What follows what: the most used moves by name, and the rest together.

use super::moves::Moves;

pub const START: &str = "(start)";
pub const ACCEPT: &str = "(accept)";
/// Any other end of a session.
pub const LEAVE: &str = "(leave)";
const OTHERS: &str = "(any other)";

/// Moves are numbered from the most used, and those from this number on count as one.
const COMMON: usize = 10;
/// The row of a session's start, and the column of its acceptance. That of leaving comes next.
const EDGE: usize = COMMON + 1;

#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Follow {
    pub after: String,
    pub next: String,
    pub count: u64,
    /// Of all that came after `after`.
    pub share: f64,
}

/// By the earlier move, then by the later.
#[derive(Default)]
pub(super) struct FollowCounts([[u64; EDGE + 2]; EDGE + 1]);

impl FollowCounts {
    #[inline]
    fn row(&mut self, after: Option<usize>) -> &mut [u64; EDGE + 2] {
        &mut self.0[after.map_or(EDGE, |after| after.min(COMMON))]
    }

    #[inline]
    pub fn count(&mut self, after: Option<usize>, next: usize) {
        self.row(after)[next.min(COMMON)] += 1;
    }

    #[inline]
    pub fn count_ending(&mut self, after: Option<usize>, is_accepted: bool) {
        self.row(after)[EDGE + usize::from(!is_accepted)] += 1;
    }
}

/// The names of the rows and columns that are moves.
fn names(moves: &Moves) -> Vec<&str> {
    moves.names.iter().take(COMMON).map(String::as_str).chain([OTHERS]).collect()
}

/// Those of them that any group used.
pub(super) fn common_moves<'a>(counts: impl Iterator<Item = &'a FollowCounts> + Clone, moves: &Moves) -> Vec<String> {
    let is_used = |row: usize| counts.clone().any(|counts| counts.0[row].iter().any(|&count| count > 0));
    names(moves).into_iter().enumerate().filter(|&(row, _)| is_used(row)).map(|(_, name)| name.into()).collect()
}

/// The pairs that came about.
pub(super) fn listed(counts: &FollowCounts, moves: &Moves) -> Vec<Follow> {
    let names = names(moves);
    let named = || names.iter().copied().enumerate();
    let mut follows = Vec::new();
    for (row, after) in [(EDGE, START)].into_iter().chain(named()) {
        let total: u64 = counts.0[row].iter().sum();
        for (column, next) in named().chain([(EDGE, ACCEPT), (EDGE + 1, LEAVE)]) {
            let count = counts.0[row][column];
            if count > 0 {
                follows.push(Follow {
                    after: after.into(),
                    next: next.into(),
                    count,
                    share: count as f64 / total as f64,
                });
            }
        }
    }
    follows
}
