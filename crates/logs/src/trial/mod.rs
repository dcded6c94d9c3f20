//! A log's sessions in groups, in an order that does not depend on the input's, so that sums of floats do not either.

mod sort;

use critlab_tables::Texts;
use rayon::prelude::*;

use crate::ingest::marks::Tails;
use crate::ingest::store::Names;
use crate::ingest::{Action, CROSSED, Intake, Role, Usage};

/// The sessions whose lengths count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Population {
    Accepted,
    All,
}

#[derive(Clone, Copy, Debug)]
pub struct Session {
    focus: u64,
    /// In milliseconds since 1970.
    pub start: i64,
    /// In milliseconds from the first row to the last. Negative if it is not known.
    pub duration: i64,
    row: u32,
    tail: u32,
    /// Its user's position among the group's users.
    pub member: u32,
    pub length: u16,
    /// The number of cycles that used the focus.
    pub used: u16,
    /// How many sessions its user had before it: by time, or else by id.
    pub ordinal: u16,
    /// The action of its last cycle; any feedback counts as `Other`.
    pub closing: Action,
    shard: u8,
}

impl Session {
    #[inline]
    pub fn feedback(&self) -> u16 {
        self.length - u16::from(self.closing != Action::Other)
    }

    /// From its first cycle to its last, if that is known.
    #[inline]
    pub fn seconds(&self) -> Option<f64> {
        (self.duration >= 0).then_some(self.duration as f64 / 1e3)
    }

    /// How many gaps between cycles those seconds are made of.
    #[inline]
    pub fn timed_cycles(&self) -> u16 {
        self.length - 1
    }

    #[inline]
    pub fn is_accepted(&self) -> bool {
        self.closing == Action::Accept
    }
}

#[derive(Clone, Debug, Default)]
pub struct Group {
    pub name: String,
    /// Their numbers, rising.
    pub users: Vec<u32>,
    /// Its sessions in the order of their users. No part is empty, and none splits a user's.
    pub parts: Vec<Vec<Session>>,
    pub usage: Usage,
}

impl Group {
    pub fn size(&self) -> usize {
        self.parts.iter().map(Vec::len).sum()
    }

    pub fn sessions(&self) -> impl Iterator<Item = &Session> + Clone {
        self.parts.iter().flatten()
    }

    pub fn first(&self) -> &Session {
        &self.parts[0][0]
    }

    pub fn by_user(&self) -> impl Iterator<Item = (u32, &[Session])> {
        self.users.iter().copied().zip(self.parts.iter().flat_map(|part| part.chunk_by(|a, b| a.member == b.member)))
    }

    /// For each user, the sums of what `parts` gives for their sessions.
    #[inline]
    pub fn sums(&self, parts: impl Fn(&Session) -> [f64; 2]) -> Vec<[f64; 2]> {
        let mut sums = vec![[0.0; 2]; self.users.len()];
        self.sessions().for_each(|session| {
            let (sum, own) = (&mut sums[session.member as usize], parts(session));
            *sum = [sum[0] + own[0], sum[1] + own[1]];
        });
        sums
    }
}

pub struct Trial {
    /// In the order of their names.
    pub groups: Vec<Group>,
    pub users: usize,
    pub intake: Intake,
    /// The decimal mark that the files' formats imply.
    pub decimal: Option<critlab_tables::number::Decimal>,
    /// Spellings that differ from a group's name only in letter case, and were counted with it.
    pub respelt: Vec<(String, String)>,
    /// Sessions that span two dates and have no duration, since day and month cannot be told apart.
    pub undated: u64,
    pub attributes: Vec<String>,
    shards: Vec<(Names, Tails)>,
    values: Texts,
    first_cycle: u16,
}

/// One attribute of every session, as numbers that follow the order of its texts.
pub struct Coded<'a> {
    trial: &'a Trial,
    slot: usize,
    /// The first is empty.
    pub texts: Vec<&'a str>,
    codes: Vec<u32>,
}

impl Coded<'_> {
    #[inline]
    pub fn of(&self, session: &Session) -> usize {
        self.codes[self.trial.code(session, self.slot) as usize] as usize
    }
}

impl Trial {
    /// Reads a log, and refuses it if it has faults that may not be skipped.
    pub fn read(
        sources: &[critlab_tables::Source],
        options: crate::LogOptions,
        watch: &critlab_tables::Watch,
    ) -> critlab_tables::Result<Self> {
        let skip_invalid = options.skip_invalid;
        let gathered = crate::Log::open(sources, options, watch)?.gather(None, watch)?;
        gathered.intake.judge(skip_invalid)?;
        Self::new(gathered, false)
    }

    /// Renames groups that were made by the attributes `keys`, one of them the user, so that no name shows an id.
    pub fn number_users_in_names<'k>(&mut self, keys: impl Iterator<Item = &'k str> + Clone) {
        let name = |group: &Group| {
            let part = |key: &str| match self.slot(key).filter(|_| key != Role::User.name()) {
                Some(slot) => self.value(group.first(), slot).into(),
                None => format!("user {:0digits$}", group.users[0] + 1, digits = self.users.to_string().len()),
            };
            keys.clone().map(part).collect::<Vec<_>>().join(CROSSED)
        };
        let names: Vec<String> = self.groups.iter().map(name).collect();
        self.groups.iter_mut().zip(names).for_each(|(group, name)| group.name = name);
        self.groups.sort_by(|a, b| a.name.cmp(&b.name));
    }

    /// Where every accepted session was filtered out, the others are still not complete.
    pub fn has_accepts(&self) -> bool {
        self.intake.survey.has(Action::Accept) || self.sessions().any(Session::is_accepted)
    }

    pub fn sessions(&self) -> impl Iterator<Item = &Session> {
        self.groups.iter().flat_map(Group::sessions)
    }

    /// A bit for each of 64 cycles, from the `64 * word`th, in which a session used the focus.
    #[inline(always)]
    pub fn uses(&self, session: &Session, word: usize) -> u64 {
        let tail = |word: usize| match session.tail {
            0 => 0,
            tail => self.shards[usize::from(session.shard)].1[tail as usize - 1].get(word).map_or(0, |own| own.focus),
        };
        let [own, next] = [if word == 0 { session.focus } else { tail(word - 1) }, tail(word)];
        ((u128::from(next) << 64 | u128::from(own)) >> (self.first_cycle & 1)) as u64
    }

    fn names(&self, session: &Session) -> &Names {
        &self.shards[usize::from(session.shard)].0
    }

    pub fn id(&self, session: &Session) -> &str {
        self.names(session).id(session.row as usize)
    }

    /// Empty if the log names none.
    pub fn user(&self, session: &Session) -> &str {
        self.names(session).user(session.row as usize)
    }

    pub fn slot(&self, key: &str) -> Option<usize> {
        self.attributes.iter().position(|attribute| attribute == key)
    }

    pub fn value(&self, session: &Session, slot: usize) -> &str {
        self.values.get(self.code(session, slot))
    }

    #[inline]
    fn code(&self, session: &Session, slot: usize) -> u32 {
        self.names(session).code(session.row as usize, slot)
    }

    pub fn coded(&self, key: &str) -> Option<Coded<'_>> {
        let slot = self.slot(key)?;
        let mut codes = vec![0; self.values.count()];
        self.sessions().for_each(|session| codes[self.code(session, slot) as usize] = 1);
        let mut used: Vec<(&str, usize)> =
            self.values.iter().zip(0..).filter(|&(_, value)| value == 0 || codes[value] == 1).collect();
        used.par_sort_unstable();
        used.iter().zip(0..).for_each(|(&(_, value), code)| codes[value] = code);
        let texts = used.into_iter().map(|(text, _)| text).collect();
        Some(Coded { trial: self, slot, texts, codes })
    }
}
