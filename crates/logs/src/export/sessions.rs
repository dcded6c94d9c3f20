//! A row for each session.

use critlab_tables::Frame;
use critlab_tables::time::{is_time, iso};
use rayon::prelude::*;

use super::{ending, unused};
use crate::layout::Purpose;
use crate::table::{Columns, column};
use crate::{Group, Population, Role, Session, Trial};

/// A number for each session, such as the score of a scale.
pub struct SessionColumn<'a> {
    pub name: &'a str,
    pub value: &'a dyn Fn(&Session) -> Option<f64>,
}

/// Users and sessions have pseudonyms unless `keep_ids`. `group` is what the groups' column is called.
pub fn sessions_frame(trial: &Trial, population: Population, group: &str, keep_ids: bool) -> Frame {
    sessions_frame_with(trial, population, group, keep_ids, &[])
}

/// The same with further columns, each in place of the log's own of that name.
pub fn sessions_frame_with(
    trial: &Trial,
    population: Population,
    group: &str,
    keep_ids: bool,
    further: &[SessionColumn],
) -> Frame {
    let table = &trial.table;
    let (users, numbers) = (table.frame.codes(column::USER), table.frame.codes(column::NUMBER));
    let rows = trial.groups.iter().flat_map(|group| group.sessions().map(move |session| (group, session)));
    let mut rows: Vec<(&Group, &Session)> = rows.collect();
    rows.par_sort_unstable_by_key(|(_, session)| (users[session.row()], session.ordinal, session.row()));
    let sessions = || rows.iter().map(|&(_, session)| session);

    let mut frame = Frame::default();
    if keep_ids {
        frame.text("session", sessions().map(|session| trial.id(session)));
        frame.text("user", sessions().map(|session| table.users.get(users[session.row()])));
    } else {
        let (of_sessions, of_users) = (table.session_pseudonyms(), table.user_pseudonyms());
        frame.text("session", sessions().map(|session| of_sessions.name(numbers[session.row()])));
        frame.text("user", sessions().map(|session| of_users.name(users[session.row()])));
    }
    frame.text(group, rows.iter().map(|(group, _)| &group.name));
    frame.text("ending", sessions().map(|session| ending(session.closing)));
    frame.flags("analysed", sessions().map(|session| session.is_accepted() || population == Population::All));
    frame.integers("length", sessions().map(|session| session.length.into()));
    frame.integers("feedback", sessions().map(|session| session.feedback().into()));
    if trial.has_use {
        let frequency = |session: &Session| {
            (session.feedback() > 0).then(|| f64::from(session.used) / f64::from(session.feedback()))
        };
        frame.integers("used", sessions().map(|session| session.used.into()));
        frame.numbers("frequency", sessions().map(frequency));
    }
    if !trial.ingest.dates_unsettled && sessions().any(|session| is_time(session.start)) {
        let starts: Vec<String> = rows.par_iter().map(|(_, session)| iso(session.start).unwrap_or_default()).collect();
        frame.text("start", starts.into_iter());
    }
    if sessions().any(|session| session.seconds().is_some()) {
        frame.numbers("seconds", sessions().map(Session::seconds));
    }
    if trial.is_order_known && trial.slot(Role::Position.name()).is_some() {
        frame.integers("position", sessions().map(|session| i64::from(session.ordinal) + 1));
    }

    let is_told = |key: &str| {
        let is_further = further.iter().any(|column| table.options.attribute_key(column.name) == key);
        is_further || [group, Role::User.name(), Role::Session.name(), Role::Ending.name()].contains(&key)
    };
    for (slot, attribute) in table.layout.attributes.iter().enumerate() {
        if table.attributes[slot].is_present && attribute.purpose > Purpose::Private && !is_told(&attribute.key) {
            let codes = table.frame.codes(&column::attribute(slot));
            frame.text(
                &unused(&frame, &attribute.key),
                sessions().map(|session| table.texts(slot).get(codes[session.row()])),
            );
        }
    }
    for column in further {
        frame.numbers(&unused(&frame, column.name), sessions().map(column.value));
    }
    frame
}
