//! Gives a participant their order of strategies, and each of their sessions its strategy and its task.
//!
//! Orders are the rows of a balanced Latin square. A newcomer gets the row that has fewest participants who have
//! finished or are still active, so a dropout's place is filled.

use critlab_recommender_core::random::{self, Stream};
use critlab_recommender_core::task::Task;
use rand::RngExt;
use rand::seq::SliceRandom;
use rusqlite::Connection;

use crate::participant::Participant;
use crate::store::{participants, sessions};
use crate::{Assign, Result, Trial};

pub(crate) struct Assignment {
    pub strategy: String,
    /// The number of the start-target pair. Training has none.
    pub pair: Option<u32>,
    pub task: Task,
}

/// Williams's design: every number stands in every place, and follows every other, equally often.
/// For an odd size that takes a second square, the mirror of the first.
fn balanced_latin_rows(size: usize) -> Vec<Vec<usize>> {
    let first_row = (0..size).map(|place| if place % 2 == 1 { place.div_ceil(2) } else { size - place / 2 });
    let mut rows: Vec<Vec<usize>> =
        (0..size).map(|shift| first_row.clone().map(|number| (number + shift) % size).collect()).collect();
    if size % 2 == 1 && size > 1 {
        let mirrored: Vec<Vec<usize>> = rows.iter().map(|row| row.iter().rev().copied().collect()).collect();
        rows.extend(mirrored);
    }
    rows
}

fn least_used_order(db: &Connection, trial: &Trial, stream: &mut Stream) -> Result<Vec<String>> {
    let size = trial.strategies.len();
    let rows = match trial.design.assign {
        Assign::Session | Assign::Block => balanced_latin_rows(size),
        Assign::Participant => (0..size).map(|strategy| vec![strategy]).collect(),
    };
    let mut orders: Vec<Vec<String>> =
        rows.iter().map(|row| row.iter().map(|&strategy| trial.strategies[strategy].name.clone()).collect()).collect();
    // Of equals, the first is taken: any row, but one square is filled before its mirror is begun.
    for square in orders.chunks_mut(size) {
        square.shuffle(stream);
    }
    let usage = participants::order_usage(db, trial.design.active_minutes)?;
    Ok(orders.into_iter().min_by_key(|order| usage.get(order).copied().unwrap_or_default()).unwrap_or_default())
}

/// The participant's order, which is drawn and stored when it is first needed.
fn order_of(db: &Connection, trial: &Trial, participant: i64, stream: &mut Stream) -> Result<Vec<String>> {
    let mut order = participants::order(db, participant)?;
    if order.is_empty() {
        order = least_used_order(db, trial, stream)?;
    } else if trial.design.assign != Assign::Participant {
        // A record from format 1 has only the strategies met so far.
        let names = trial.strategies.iter().map(|strategy| strategy.name.clone());
        let mut unmet: Vec<String> = names.filter(|name| !order.contains(name)).collect();
        unmet.shuffle(stream);
        order.extend(unmet);
    }
    participants::set_order(db, participant, &order)?;
    Ok(order)
}

/// Any of the pairs that the participant has done least.
fn least_done_pair(db: &Connection, participant: i64, pairs: usize, stream: &mut Stream) -> Result<u32> {
    let done = sessions::pairs_done(db, participant)?;
    let times_done = |pair: u32| done.iter().filter(|&&earlier| earlier == pair).count();
    Ok((0..pairs as u32).min_by_key(|&pair| (times_done(pair), stream.random::<u64>())).unwrap_or_default())
}

/// The same each time for one participant and position, so that trying again after a failure changes nothing.
pub(crate) fn assign(
    db: &Connection,
    trial: &Trial,
    pairs: &[Task],
    participant: &Participant,
    position: u32,
) -> Result<Assignment> {
    let stream = |purpose| {
        random::stream(
            [participant.resume_code.as_str(), purpose].map(random::identity).into_iter().chain([position.into()]),
        )
    };
    let task_number = participant.plan.task_at(position);
    let strategy = if task_number.is_none() && trial.design.assign != Assign::Participant {
        trial.strategies[stream("strategy").random_range(0..trial.strategies.len())].name.clone()
    } else {
        let order = order_of(db, trial, participant.id, &mut stream("strategy"))?;
        let block = task_number.map_or(0, |number| (number - 1) / participant.plan.block_size);
        order[block as usize % order.len()].clone()
    };
    if task_number.is_none() {
        let task = Task::random(&trial.catalogue, stream("task").random(), 0);
        return Ok(Assignment { strategy, pair: None, task });
    }
    let pair = least_done_pair(db, participant.id, pairs.len(), &mut stream("task"))?;
    Ok(Assignment { strategy, pair: Some(pair), task: pairs[pair as usize] })
}

#[cfg(test)]
mod tests {
    use super::balanced_latin_rows;

    #[test]
    fn places_and_successions_are_balanced() {
        assert_eq!(balanced_latin_rows(4), [[0, 1, 3, 2], [1, 2, 0, 3], [2, 3, 1, 0], [3, 0, 2, 1]]);
        for size in 1..=9 {
            let rows = balanced_latin_rows(size);
            let each = rows.len() / size;
            for first in 0..size {
                for second in 0..size {
                    assert_eq!(rows.iter().filter(|row| row[second] == first).count(), each);
                    let successions =
                        rows.iter().flat_map(|row| row.windows(2)).filter(|pair| *pair == [first, second]);
                    assert_eq!(successions.count(), if first == second { 0 } else { each });
                }
            }
        }
    }
}
