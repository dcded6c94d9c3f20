//! The one order of sessions: by their user's shard and name, then by start, then by id.

use critlab_tables::time::is_time;
use critlab_tables::{Result, Texts};
use polars_core::prelude::IdxCa;

use super::frame::with_polars;
use super::{Columns, SessionTable, column};
use crate::rows::{Key, SHARDS, shard_of};
use crate::text_list::TextList;

pub(super) struct Ordered {
    /// The sessions as they were given, in their new order.
    pub sessions: Vec<u32>,
    /// For each of those, its user's number, from 0; and each user's name.
    pub user_numbers: Vec<u32>,
    pub users: TextList,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Placed {
    start: i64,
    session: u32,
}

/// A queue for each user, after one for the sessions of their shard that name none.
struct Queues {
    of_user: Vec<u32>,
    of_unnamed: [u32; SHARDS],
    /// The user of each queue.
    users: Vec<u32>,
}

impl Queues {
    fn new(users: &Texts) -> Self {
        let shard = |user: u32| shard_of(Key { user: users.bytes(user), id: &[] });
        let mut named: Vec<(usize, &[u8], u32)> =
            (1..users.count() as u32).map(|user| (shard(user), users.bytes(user), user)).collect();
        named.sort_unstable();
        let mut queues = Self { of_user: vec![0; users.count()], of_unnamed: [0; SHARDS], users: Vec::new() };
        let mut named = named.into_iter().peekable();
        for shard in 0..SHARDS {
            queues.of_unnamed[shard] = queues.users.len() as u32;
            queues.users.push(0);
            while let Some((_, _, user)) = named.next_if(|next| next.0 == shard) {
                queues.of_user[user as usize] = queues.users.len() as u32;
                queues.users.push(user);
            }
        }
        queues
    }
}

/// `user_of` gives each session's user among `users`. A session with no start comes last.
pub(super) fn order<'a>(
    users: &Texts,
    user_of: &[u32],
    start: impl Fn(u32) -> i64,
    id: impl Fn(u32) -> &'a str,
) -> Ordered {
    let queues = Queues::new(users);
    let queue_of = |(&user, session): (&u32, u32)| match user {
        0 => queues.of_unnamed[shard_of(Key { user: &[], id: id(session).as_bytes() })],
        _ => queues.of_user[user as usize],
    };
    let queue_of: Vec<u32> = user_of.iter().zip(0..).map(queue_of).collect();
    let mut next = vec![0; queues.users.len() + 1];
    for &queue in &queue_of {
        next[queue as usize + 1] += 1;
    }
    for queue in 1..next.len() {
        next[queue] += next[queue - 1];
    }
    let mut placed = vec![Placed::default(); user_of.len()];
    for (&queue, session) in queue_of.iter().zip(0..) {
        let start = Some(start(session)).filter(|&start| is_time(start)).unwrap_or(i64::MAX);
        placed[next[queue as usize]] = Placed { start, session };
        next[queue as usize] += 1;
    }

    let mut ordered = Ordered {
        sessions: Vec::with_capacity(placed.len()),
        user_numbers: Vec::with_capacity(placed.len()),
        users: TextList::default(),
    };
    let mut begin = 0;
    for (&user, &end) in queues.users.iter().zip(&next) {
        let queue = &mut placed[std::mem::replace(&mut begin, end)..end];
        queue.sort_unstable_by_key(|place| place.start);
        for tied in queue.chunk_by_mut(|a, b| a.start == b.start).filter(|tied| tied.len() > 1) {
            tied.sort_unstable_by_key(|place| (id(place.session).len(), id(place.session)));
        }
        for (position, place) in queue.iter().enumerate() {
            if position == 0 || user == 0 {
                ordered.users.push(users.get(user));
            }
            ordered.sessions.push(place.session);
            ordered.user_numbers.push(ordered.users.len() as u32 - 1);
        }
    }
    ordered
}

impl SessionTable {
    /// Gives each session the user whose name is `name_of` its row, and puts the rows in order again.
    pub(super) fn rename_users<'a>(&mut self, name_of: impl Fn(usize) -> Option<&'a str>) -> Result<()> {
        let mut users = Texts::default();
        let numbers = self.frame.codes(column::USER).into_iter().enumerate();
        let user_of: Vec<u32> =
            numbers.map(|(row, user)| users.intern(name_of(row).unwrap_or(self.users.get(user)).as_bytes())).collect();
        let (starts, ids): (_, Vec<&str>) = (self.frame.times(column::START), self.ids().collect());
        let start = |row: u32| if self.ingest.dates_unsettled { 0 } else { starts[row as usize] };
        let ordered = order(&users, &user_of, start, |row| ids[row as usize]);
        self.frame = with_polars(|| self.frame.take(&IdxCa::from_vec("".into(), ordered.sessions)))?;
        self.frame.set_codes(column::USER, ordered.user_numbers);
        self.frame.set_codes(column::NUMBER, (0..self.frame.height() as u32).collect());
        self.users = ordered.users;
        Ok(())
    }
}
