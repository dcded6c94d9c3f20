//! A log held in memory as checked sessions with all their cycles, for replay and for conversion.

use critlab_tables::time::TimeScale;
use critlab_tables::{Problem, Result, Texts, plain_id, quoted_list};
use rayon::prelude::*;

use crate::rows::Origins;
use crate::sessions::HeldCycle;
use crate::table::{Columns, Fate, column};
use crate::{ALL, Action, BLANK, Identity, IngestReport, Role, SessionTable};

/// What the cycles of a log refer to by number, besides what the session table has.
pub(crate) struct CycleTexts {
    pub critiques: Vec<String>,
    pub offered: Texts,
    /// The cells of the `action` column.
    pub action_words: Texts,
    pub other_words: Vec<String>,
    pub unreadable: Texts,
    pub scale: TimeScale,
    pub origins: Origins,
}

#[derive(Clone, Debug)]
pub struct CleanSession {
    pub(crate) row: u32,
    pub(crate) part: u32,
    pub(crate) entry: u32,
    number: u32,
    user: u32,
    /// One more than it has rows for, if its `ending` implies a last cycle.
    pub(crate) length: u16,
    closing: Action,
    is_kept: bool,
}

/// Texts are given by their numbers, and 0 is empty.
#[derive(Clone, Copy, Debug)]
pub struct CleanCycle {
    pub action: Action,
    pub item: u32,
    pub critique: u32,
    pub offered: u32,
    /// It has no row of its own: the session's `ending` implies it.
    pub is_implied: bool,
    pub(crate) held: HeldCycle,
}

pub struct CleanLog {
    pub ingest: IngestReport,
    /// In the order of the input. Those in training or in progress are among them.
    pub sessions: Vec<CleanSession>,
    pub(crate) table: SessionTable,
    pub(crate) texts: CycleTexts,
    /// For each attribute, its value in each row of the table.
    values: Vec<Vec<u32>>,
}

impl CleanLog {
    pub(crate) fn new(table: SessionTable, texts: CycleTexts) -> Self {
        use column::*;
        let names = [PART, ENTRY, NUMBER, USER, LENGTH, CLOSING, FATE];
        let [parts, entries, numbers, users, lengths, closings, fates] = names.map(|name| table.frame.codes(name));
        let session = |row: usize| {
            let cycles = table.parts[parts[row] as usize].cycles.get(entries[row]);
            let session = CleanSession {
                row: row as u32,
                part: parts[row],
                entry: entries[row],
                number: numbers[row],
                user: users[row],
                length: if table.has_cycles { lengths[row] as u16 } else { 1 },
                closing: Action::from_bits(closings[row]),
                is_kept: fates[row] == Fate::Kept as u32,
            };
            (cycles.iter().map(|cycle| cycle.position).min(), session)
        };
        let mut sessions: Vec<_> = (0..table.frame.height()).into_par_iter().map(session).collect();
        sessions.par_sort_unstable_by_key(|&(first_row, _)| first_row);
        let values_of = |slot: usize| {
            if table.attributes[slot].is_present { table.frame.codes(&attribute(slot)) } else { Vec::new() }
        };
        Self {
            ingest: table.ingest.clone(),
            sessions: sessions.into_iter().map(|(_, session)| session).collect(),
            values: (0..table.attributes.len()).map(values_of).collect(),
            table,
            texts,
        }
    }

    pub fn kept(&self) -> impl Iterator<Item = &CleanSession> + Clone {
        self.sessions.iter().filter(|session| session.is_kept)
    }

    pub fn id(&self, session: &CleanSession) -> &str {
        self.table.parts[session.part as usize].ids.get(session.entry)
    }

    /// Empty if the log names none.
    pub fn user(&self, session: &CleanSession) -> &str {
        self.table.users.get(session.user)
    }

    pub fn session_identity(&self, session: &CleanSession) -> Identity {
        self.table.session_pseudonyms().identity(session.number, self.id(session))
    }

    /// A session that names no user is its own.
    pub fn user_identity(&self, session: &CleanSession) -> Identity {
        let name = Some(self.user(session)).filter(|name| !name.is_empty()).unwrap_or(self.id(session));
        self.table.user_pseudonyms().identity(session.user, name)
    }

    pub fn keeps_ids(&self) -> bool {
        self.table.options.keep_ids
    }

    /// The one session kept that has this id, or else this pseudonym.
    pub fn find(&self, id: &str) -> Result<&CleanSession> {
        let plain = plain_id(id.as_bytes());
        let mut found: Vec<_> = self.kept().filter(|session| self.id(session).as_bytes() == &*plain).collect();
        if found.is_empty() && id.starts_with("session-") {
            found.extend(self.kept().filter(|session| self.session_identity(session).pseudonym == id));
        }
        match found.as_slice() {
            [only] => Ok(only),
            [] => {
                let ids = quoted_list(self.kept().take(5).map(|session| self.id(session)));
                Err(Problem::new(format!("`{id}` is not among the sessions kept, which start with {ids}")).into())
            }
            several => {
                let users = quoted_list(several.iter().map(|session| self.user(session)));
                let cause = format!("the users {users} each have a session `{id}`");
                Err(Problem::new(cause).remedy("Pick one with --where user=NAME.").into())
            }
        }
    }

    pub fn strategy(&self, session: &CleanSession) -> &str {
        match self.table.slot(Role::Strategy.name()) {
            Some(slot) => Some(self.value(session, slot)).filter(|name| !name.is_empty()).unwrap_or(BLANK),
            None => ALL,
        }
    }

    /// Empty if it has none.
    pub fn target(&self, session: &CleanSession) -> &str {
        self.table.slot(Role::Target.name()).map_or("", |slot| self.value(session, slot))
    }

    pub(crate) fn value(&self, session: &CleanSession, slot: usize) -> &str {
        self.table.texts(slot).get(self.code(session, slot))
    }

    pub(crate) fn code(&self, session: &CleanSession, slot: usize) -> u32 {
        self.values[slot][session.row as usize]
    }

    #[inline]
    pub fn cycles(&self, session: &CleanSession) -> impl ExactSizeIterator<Item = CleanCycle> + Clone {
        let rows = self.table.parts[session.part as usize].cycles.get(session.entry);
        let (length, closing) = (usize::from(session.length), session.closing);
        (0..length).map(move |position| {
            let is_implied = position == rows.len();
            let held = rows[position - usize::from(is_implied)];
            let unless_implied = |code: u32| if is_implied { 0 } else { code };
            CleanCycle {
                action: if position + 1 == length && closing.is_ending() { closing } else { held.meaning.action },
                item: unless_implied(held.item),
                critique: unless_implied(held.critique),
                offered: unless_implied(held.offered),
                is_implied,
                held,
            }
        })
    }

    /// A cycle's action in critlab's words, or in the log's for other feedback.
    pub fn word(&self, cycle: &CleanCycle) -> &str {
        if cycle.action == Action::Other {
            &self.texts.other_words[usize::from(cycle.held.meaning.word)]
        } else {
            cycle.action.word()
        }
    }

    pub fn items(&self) -> &Texts {
        &self.table.items
    }

    pub fn critiques(&self) -> &[String] {
        &self.texts.critiques
    }

    pub fn offered(&self) -> &Texts {
        &self.texts.offered
    }

    pub fn has(&self, role: Role) -> bool {
        if role == Role::Critique { self.table.layout.has_critiques() } else { self.table.layout.has(role) }
    }

    /// How to give a column a role that the log lacks.
    pub fn how_to_name(&self, role: Role) -> String {
        self.table.layout.how_to_name(role)
    }

    /// Sets a problem's file and line to those of a cycle.
    pub fn locate(&self, cycle: &CleanCycle, problem: Problem) -> Problem {
        let place = self.texts.origins.place(cycle.held.position);
        problem.file(&self.ingest.files[place.table as usize].file).line(place.line.into())
    }
}
