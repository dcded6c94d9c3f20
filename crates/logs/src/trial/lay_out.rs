//! Turns the rows of the session table into each group's sessions.

use std::ops::Range;

use critlab_tables::time::{NO_TIME, is_time};
use polars_core::prelude::Float32Type;
use rayon::prelude::*;

use super::session::use_bits;
use super::usage::{PartUsage, UsageCounter};
use super::{Group, Session, Usage};
use crate::table::{Columns, Fate, column};
use crate::{Action, CritiqueLabel, Role, SessionTable};

/// Rows are laid out about this many at a time, which stay in a core's cache.
const STRETCH_ROWS: usize = 1 << 13;

pub(super) struct LaidOut {
    pub groups: Vec<Group>,
    pub users: usize,
    pub is_order_known: bool,
}

/// Some users' sessions in each group, with `member` holding the user's number among those users.
struct Stretch {
    sessions: Vec<Vec<Session>>,
    usage: Vec<PartUsage>,
    users: u32,
    /// Sessions that time cannot place among their user's.
    unordered: usize,
}

/// Cuts the rows where one user's sessions end.
fn stretches(users: &[u32]) -> Vec<Range<usize>> {
    let (mut ranges, mut start) = (Vec::new(), 0);
    while start < users.len() {
        let least = (start + STRETCH_ROWS).min(users.len());
        let end = least + users[least..].partition_point(|&user| user == users[least - 1]);
        ranges.push(start..end);
        start = end;
    }
    ranges
}

/// Each session's `position`, if every one has a number that stays the same throughout it.
fn positions(table: &SessionTable) -> Option<Vec<f64>> {
    let slot = table.slot(Role::Position.name()).filter(|_| !table.parts.iter().any(|part| part.position_varies))?;
    let numbers: Vec<Option<f64>> = table.texts(slot).iter().map(|text| text.parse().ok()).collect();
    let has_several = numbers.iter().flatten().nth(1).is_some();
    let sessions = table.frame.codes(&column::attribute(slot)).into_iter().zip(table.frame.codes(column::FATE));
    let position = |(code, fate): (u32, u32)| numbers[code as usize].or((fate != Fate::Kept as u32).then_some(0.0));
    sessions.map(position).collect::<Option<_>>().filter(|_| has_several)
}

/// The sessions that are kept among `rows`, with the table's number for each one's user, and each one's group.
fn sessions_in(table: &SessionTable, rows: Range<usize>) -> (Vec<Session>, Vec<u32>) {
    use column::*;
    let frame = table.frame.slice(rows.start as i64, rows.len());
    let [parts, lists, users, fates, groups] = [PART, STEPS, USER, FATE, GROUP].map(|name| frame.codes(name));
    let [lengths, closings, given_uses, gaps, pauses] =
        [LENGTH, CLOSING, USED, GAPS, PAUSES].map(|name| frame.codes(name));
    let (starts, durations, pause_seconds) =
        (frame.times(START), frame.times(DURATION), frame.values::<Float32Type>(PAUSE_SECONDS));
    let session = |at: usize| {
        let all_steps = &table.parts[parts[at] as usize].steps;
        let range = if table.has_cycles { all_steps.range(lists[at]) } else { 0..0 };
        let steps = &all_steps.items[range.clone()];
        let first_uses = use_bits(steps);
        let later_uses = steps.iter().skip(64).filter(|step| step.is_focus()).count() as u32;
        let session = Session {
            first_uses,
            start: starts[at],
            duration: durations[at],
            pause_seconds: pause_seconds[at],
            row: (rows.start + at) as u32,
            part: parts[at],
            first_step: range.start as u32,
            member: users[at],
            length: lengths[at] as u16,
            used: (first_uses.count_ones() + later_uses + given_uses[at]) as u16,
            ordinal: 0,
            pauses: pauses[at] as u16,
            gaps: gaps[at] as u16,
            closing: Action::from_bits(closings[at]),
        };
        (session, groups[at])
    };
    let mut kept = (Vec::with_capacity(rows.len()), Vec::with_capacity(rows.len()));
    kept.extend((0..rows.len()).filter(|&at| fates[at] == Fate::Kept as u32).map(session));
    kept
}

/// Numbers one user's sessions, which are in the order of their starts. Returns how many those cannot place.
fn set_ordinals(sessions: &mut [Session], positions: Option<&[f64]>) -> usize {
    let ordinal = |before: usize| before.min(u16::MAX.into()) as u16;
    if let Some(positions) = positions {
        let mut order: Vec<usize> = (0..sessions.len()).collect();
        order.sort_by(|&a, &b| positions[sessions[a].row()].total_cmp(&positions[sessions[b].row()]));
        for (before, session) in order.into_iter().enumerate() {
            sessions[session].ordinal = ordinal(before);
        }
        return 0;
    }
    for (before, session) in sessions.iter_mut().enumerate() {
        session.ordinal = ordinal(before);
    }
    sessions.windows(2).filter(|pair| pair[0].start == pair[1].start || !is_time(pair[1].start)).count()
}

pub(super) fn lay_out(table: &SessionTable, names: Vec<String>, labels: &[CritiqueLabel]) -> LaidOut {
    let (positions, reached_targets) = (positions(table), table.reached_targets());
    let stretch = |counter: &mut UsageCounter, rows: Range<usize>| {
        let (mut sessions, groups) = sessions_in(table, rows);
        let (mut users, mut unordered) = (0, 0);
        for of_user in sessions.chunk_by_mut(|a, b| a.member == b.member) {
            unordered += set_ordinals(of_user, positions.as_deref());
            for session in of_user {
                session.member = users;
                let has_date = table.ingest.has_calendar_times && is_time(session.start);
                session.start = if has_date { session.start.div_euclid(1_000_000) } else { NO_TIME };
            }
            users += 1;
        }
        let mut sizes = vec![0; names.len()];
        for &group in &groups {
            sizes[group as usize] += 1;
        }
        let mut by_group: Vec<Vec<Session>> = sizes.into_iter().map(Vec::with_capacity).collect();
        for (session, group) in sessions.into_iter().zip(groups) {
            by_group[group as usize].push(session);
        }
        let usage = by_group.iter().map(|sessions| counter.count(sessions)).collect();
        Stretch { sessions: by_group, usage, users, unordered }
    };
    let new_counter = || UsageCounter::new(table, labels, reached_targets.as_deref());
    let mut stretches: Vec<Stretch> =
        stretches(&table.frame.codes(column::USER)).into_par_iter().map_init(new_counter, stretch).collect();

    let mut groups: Vec<Group> = names.into_iter().map(|name| Group { name, ..Group::default() }).collect();
    for stretch in &mut stretches {
        for (group, sessions) in groups.iter_mut().zip(stretch.sessions.drain(..)) {
            group.parts.push(sessions);
        }
    }
    groups.par_iter_mut().enumerate().for_each(|(position, group)| {
        number_members(group, &stretches);
        group.usage = Usage::of_parts(stretches.iter().map(|stretch| &stretch.usage[position]), labels);
    });
    let unordered: usize = stretches.iter().map(|stretch| stretch.unordered).sum();
    let is_timed = table.ingest.times_order_sessions && unordered * 20 <= table.frame.height();
    LaidOut {
        groups,
        users: stretches.iter().map(|stretch| stretch.users as usize).sum(),
        is_order_known: positions.is_some() || is_timed,
    }
}

/// Lists a group's users, whose parts are one from each stretch, and gives each session its user's position among them.
fn number_members(group: &mut Group, stretches: &[Stretch]) {
    let mut first_user = 0;
    for (part, stretch) in group.parts.iter_mut().zip(stretches) {
        for session in part {
            let user = first_user + session.member;
            if group.users.last() != Some(&user) {
                group.users.push(user);
            }
            session.member = group.users.len() as u32 - 1;
        }
        first_user += stretch.users;
    }
    group.parts.retain(|part| !part.is_empty());
}
