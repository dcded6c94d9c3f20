//! Gives a new session its strategy and its task. Strategies are kept in balance as people arrive, so
//! that none belongs to a day or to a place in the order.

use critlab_recommender_core::random::{self, Stream};
use critlab_recommender_core::task::Task;
use rand::RngExt;
use rusqlite::Connection;

use crate::conversation::Conversation;
use crate::gate::random_number;
use crate::store::records::{self, NewSession, Participant};
use crate::{Assign, Result, Trial};

/// The position of the least of `keys`; of equals, any.
fn least<K: Ord>(keys: impl Iterator<Item = K>, stream: &mut Stream) -> usize {
    keys.enumerate().map(|(at, key)| (key, stream.random::<u64>(), at)).min().map_or(0, |least| least.2)
}

/// The one that this participant has met least, and of those the one assigned least.
fn balanced(db: &Connection, trial: &Trial, met: &[&String], stream: &mut Stream) -> Result<String> {
    let key = |name: &String| Ok((met.iter().filter(|&&own| own == name).count(), records::times_assigned(db, name)?));
    let keys = trial.strategies.iter().map(|strategy| key(&strategy.name)).collect::<Result<Vec<_>>>()?;
    let name = &trial.strategies[least(keys.into_iter(), stream)].name;
    records::count_assignment(db, name).map(|()| name.clone())
}

/// Starts a participant's session at `position`, unless it has been started.
pub(crate) fn start_session(
    db: &Connection,
    trial: &Trial,
    pairs: &[Task],
    participant: &Participant,
    position: u32,
) -> Result<()> {
    let (earlier, mut stream) = (records::sessions_of(db, participant.id)?, random::stream([random_number()?]));
    if earlier.len() + 1 != position as usize {
        return Ok(());
    }
    let is_training = position <= trial.design.training;
    let met: Vec<&String> = earlier.iter().filter(|session| session.1.is_some()).map(|session| &session.0).collect();
    let strategy = match trial.design.assign {
        Assign::Session if is_training => trial.strategies[stream.random_range(0..trial.strategies.len())].name.clone(),
        Assign::Session => balanced(db, trial, &met, &mut stream)?,
        Assign::Participant => {
            let strategy = records::strategy_of(db, &participant.code)?
                .map_or_else(|| balanced(db, trial, &[], &mut stream), Ok)?;
            records::set_strategy(db, participant.id, &strategy).map(|()| strategy)?
        }
    };
    let times_done =
        (0..pairs.len() as u32).map(|pair| earlier.iter().filter(|session| session.1 == Some(pair)).count());
    let pair = (!is_training).then(|| least(times_done, &mut stream));
    let task = pair.map_or_else(|| Task::random(&trial.catalogue, stream.random(), 0), |pair| pairs[pair]);
    let first = Conversation::new(trial, &strategy, &participant.code)?.first(task.start);
    let target = trial.design.targets.then(|| trial.catalogue.id(task.target).into());
    records::add_session(
        db,
        participant.id,
        &NewSession { position, is_training, strategy, pair: pair.map(|pair| pair as u32), target, first },
    )
}
