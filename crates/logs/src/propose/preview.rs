//! What a proposal makes of a log, for a person to check at a glance.

use std::collections::HashSet;

use critlab_tables::{Problem, Result, Source, Watch};

use super::Proposal;
use super::rehearsal::open_sample;
use crate::log::other_key;
use crate::table::{Columns, Fate, column};
use crate::{Action, CleanLog, CleanSession, Role, SessionTable, Warning};

/// These tell how the figures came about. Other warnings can wait for the analysis.
const WARNINGS_SHOWN: [&str; 9] = [
    "no-actions",
    "no-cycles",
    "training",
    "added-endings",
    "repeated-rows",
    "ignored-rows",
    "after-ending",
    "unreadable-times",
    "odd-times",
];

#[derive(Clone, Debug, Default)]
pub struct GroupPreview {
    pub name: String,
    pub sessions: u64,
    pub accepted: u64,
    /// Of all its sessions together.
    pub cycles: u64,
    pub users: usize,
}

#[derive(Clone, Debug)]
pub struct SessionPreview {
    pub id: String,
    /// For each cycle, a cell for each of [`Self::COLUMNS`].
    pub cycles: Vec<[String; 5]>,
}

pub struct Preview {
    pub groups: Vec<GroupPreview>,
    /// `None` if the log names none.
    pub users: Option<usize>,
    pub session: Option<SessionPreview>,
    pub warnings: Vec<Warning>,
    /// The sessions that have these are in no group.
    pub faults: Vec<Problem>,
}

impl Preview {
    pub(super) fn new(mut table: SessionTable, proposal: &Proposal, sources: &[Source], watch: &Watch) -> Result<Self> {
        let names = table.group()?.names;
        let mut groups: Vec<_> =
            names.into_iter().map(|name| GroupPreview { name, ..GroupPreview::default() }).collect();
        let [fates, numbers, users, lengths, closings] =
            [column::FATE, column::GROUP, column::USER, column::LENGTH, column::CLOSING]
                .map(|name| table.frame.codes(name));
        let (mut members, mut everyone) = (HashSet::new(), HashSet::new());
        for row in (0..fates.len()).filter(|&row| fates[row] == Fate::Kept as u32) {
            let group = &mut groups[numbers[row] as usize];
            group.sessions += 1;
            group.accepted += u64::from(closings[row] == Action::Accept as u32);
            group.cycles += u64::from(lengths[row]);
            group.users += usize::from(members.insert((numbers[row], users[row])));
            everyone.insert(users[row]);
        }
        let mut warnings = table.ingest.warnings(true);
        warnings.retain(|warning| WARNINGS_SHOWN.contains(&warning.code));
        Ok(Self {
            groups,
            users: table.ingest.has_users.then_some(everyone.len()),
            session: table.has_cycles.then(|| SessionPreview::find(proposal, sources, watch)).flatten(),
            warnings,
            faults: table.ingest.faults(),
        })
    }
}

impl SessionPreview {
    pub const COLUMNS: [&str; 5] = ["logged as", "action", "item", "critique", "text"];

    /// One of the first sessions: an accepted one of a few cycles, if there is one.
    fn find(proposal: &Proposal, sources: &[Source], watch: &Watch) -> Option<Self> {
        let log = open_sample(sources, &proposal.options, watch).ok()?;
        let log = log.cells(watch).ok()?;
        let is_accepted = |session: &CleanSession| log.cycles(session).any(|cycle| cycle.action == Action::Accept);
        let session =
            log.kept().take(50).min_by_key(|session| (!(3..=10).contains(&session.length), !is_accepted(session)))?;
        Some(Self::new(&log, session, proposal.talk.as_deref()))
    }

    fn new(log: &CleanLog, session: &CleanSession, talk: Option<&str>) -> Self {
        let part = &log.table.parts[session.part as usize];
        let rows = part.cycles.range(session.entry);
        let code = |slot: usize, position: usize| {
            let cell = rows.clone().nth(position).and_then(|row| part.cells.get(slot)?.get(row));
            cell.copied().unwrap_or(0)
        };
        let talk = talk.and_then(|name| log.table.slot(&other_key(name)));
        let mut cycles = Vec::new();
        for (position, cycle) in log.cycles(session).enumerate() {
            let logged = match log.has(Role::Action) {
                true => log.texts.action_words.get(code(log.table.attributes.len(), position)),
                false => "",
            };
            let action = cycle.action.word();
            let cells = [
                if logged == action { "" } else { logged },
                action,
                log.items().get(cycle.item),
                log.critiques().get(cycle.critique as usize).map_or("", String::as_str),
                talk.map_or("", |slot| log.table.texts(slot).get(code(slot, position))),
            ];
            cycles.push(cells.map(String::from));
        }
        Self { id: log.id(session).into(), cycles }
    }
}
