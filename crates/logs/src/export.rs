//! Tables for other programs: one row for each session, and a clean log.

use std::borrow::Cow;
use std::collections::HashMap;

use critlab_recommender_core::syntax::{Syntax, write_parts};
use critlab_tables::time::{is_time, iso};
use critlab_tables::{Frame, name_key};
use rayon::prelude::*;

use crate::Population;
use crate::ingest::{Action, CleanLog, CleanSession, Cycle, Role};
use crate::masking::masked;
use crate::trial::{Group, Session, Trial};

/// A name that no column of the frame has yet.
fn unused(frame: &Frame, name: &str) -> String {
    let mut name = name.to_owned();
    while frame.has(&name) {
        name.insert_str(0, "logged_");
    }
    name
}

/// Users are numbered unless `keep_ids`. `group` is what the groups' column is called.
pub fn sessions_frame(trial: &Trial, population: Population, group: &str, keep_ids: bool) -> Frame {
    let rows = trial.groups.iter().flat_map(|group| group.sessions().map(move |session| (group, session)));
    let mut rows: Vec<(&Group, &Session)> = rows.collect();
    let user = |(group, session): &(&Group, &Session)| group.users[session.member as usize];
    let place = |row: &(&Group, &Session)| (user(row), row.1.ordinal);
    rows.par_sort_unstable_by(|a, b| place(a).cmp(&place(b)).then_with(|| trial.id(a.1).cmp(trial.id(b.1))));
    let (mut frame, sessions) = (Frame::default(), || rows.iter().map(|row| row.1));
    let shown = |text, row: &(&Group, &Session)| {
        masked(text, if keep_ids { "" } else { trial.user(row.1) }, || format!("user{}", user(row) + 1))
    };
    frame.text("session", rows.iter().map(|row| shown(trial.id(row.1), row)));
    match keep_ids {
        true => frame.text("user", sessions().map(|session| trial.user(session))),
        false => frame.integers("user", rows.iter().map(|row| i64::from(user(row)) + 1)),
    }
    frame.text(group, rows.iter().map(|row| &row.0.name));
    let ending = |session: &Session| match session.closing {
        Action::Accept => "accepted",
        Action::Abandon => "abandoned",
        _ => "open",
    };
    frame.text("ending", sessions().map(ending));
    frame.flags("analysed", sessions().map(|session| session.is_accepted() || population == Population::All));
    frame.integers("length", sessions().map(|session| session.length.into()));
    frame.integers("feedback", sessions().map(|session| session.feedback().into()));
    frame.integers("used", sessions().map(|session| session.used.into()));
    frame.numbers(
        "frequency",
        sessions()
            .map(|session| (session.feedback() > 0).then(|| f64::from(session.used) / f64::from(session.feedback()))),
    );
    if sessions().any(|session| is_time(session.start)) {
        let start =
            |session: &Session| iso(session.start).filter(|_| !trial.intake.dates_unsettled).unwrap_or_default();
        frame.text("start", rows.par_iter().map(|row| start(row.1)).collect::<Vec<_>>().into_iter());
        frame.numbers(
            "seconds",
            sessions().map(|session| (session.duration >= 0).then(|| session.duration as f64 / 1e3)),
        );
    }
    let told = [group, Role::User.name(), Role::Session.name(), Role::Ending.name()];
    for (slot, key) in trial.attributes.iter().enumerate().filter(|(_, key)| !told.contains(&key.as_str())) {
        frame.text(&unused(&frame, key), rows.iter().map(|row| shown(trial.value(row.1, slot), row)));
    }
    frame
}

/// In the default syntax, so that a clean log needs no settings. Text that does not parse stays as it is.
fn plain_critique(syntax: &Syntax, text: &str) -> String {
    syntax.parse(text).map_or_else(|_| text.into(), |parts| write_parts(&parts))
}

fn plain_offers<'t>(syntax: &Syntax, text: &'t str, known: &mut HashMap<&'t str, String>) -> String {
    let mut plain = |offer| known.entry(offer).or_insert_with(|| plain_critique(syntax, offer)).clone();
    Syntax::offers(text)
        .map_or_else(|_| text.into(), |offers| offers.into_iter().map(&mut plain).collect::<Vec<_>>().join(" | "))
}

/// The log under critlab's own names, with cycles from 1 and times in UTC. Training sessions stay in it.
pub fn log_frame(log: &CleanLog, syntax: &Syntax) -> Frame {
    let (layout, mut frame) = (&log.layout, Frame::default());
    let rows = || log.sessions.iter().flat_map(|session| log.cycles(session).iter().map(move |cycle| (session, cycle)));
    let cell =
        |column: usize, cycle: &Cycle| if cycle.is_implied { "" } else { log.held.cell(column, cycle.row as usize) };
    let attribute = |frame: &mut Frame, role: Role| {
        layout
            .slot(role.name())
            .inspect(|&slot| frame.text(role.name(), rows().map(|(session, _)| log.value(session, Some(slot)))));
    };
    frame.text("session", rows().map(|(session, _)| log.id(session)));
    if log.intake.has_users {
        frame.text("user", rows().map(|(session, _)| log.user(session)));
    }
    attribute(&mut frame, Role::Strategy);
    frame.integers("cycle", log.sessions.iter().flat_map(|session| 1..=log.cycles(session).len() as i64));
    if layout.has(Role::Time) {
        let mut written = HashMap::<_, _, foldhash::fast::RandomState>::default();
        rows()
            .filter(|_| !log.intake.dates_unsettled)
            .for_each(|(_, cycle)| _ = written.entry(cycle.time).or_insert_with(|| iso(cycle.time)));
        let time = |cycle: &Cycle| {
            written.get(&cycle.time).and_then(Option::as_deref).unwrap_or(cell(Role::Time as usize, cycle))
        };
        frame.text("time", rows().map(|(_, cycle)| time(cycle)));
    }
    if layout.has(Role::Item) {
        frame.text("item", rows().map(|(_, cycle)| log.texts(Role::Item).get(cycle.item)));
    }
    let word = |cycle: &Cycle| match cycle.step.action {
        Action::Other => ["browse", "skip"]
            .into_iter()
            .find(|word| cell(Role::Action as usize, cycle).eq_ignore_ascii_case(word))
            .unwrap_or("other"),
        action => action.word(),
    };
    frame.text("action", rows().map(|(_, cycle)| word(cycle)));
    if layout.has(Role::Critique) || layout.has(Role::Feature) {
        let texts: Vec<String> = log.critiques.iter().map(|text| plain_critique(syntax, text)).collect();
        frame.text("critique", rows().map(|(_, cycle)| &texts[cycle.critique as usize]));
    }
    if layout.has(Role::Offered) {
        let mut known = HashMap::new();
        let texts: Vec<String> =
            log.texts(Role::Offered).iter().map(|text| plain_offers(syntax, text, &mut known)).collect();
        frame.text("offered", rows().map(|(_, cycle)| &texts[cycle.offered as usize]));
    }
    attribute(&mut frame, Role::Target);
    attribute(&mut frame, Role::Phase);
    if rows()
        .any(|(_, cycle)| word(cycle) == "other" && !cell(Role::Action as usize, cycle).eq_ignore_ascii_case("other"))
    {
        frame.text("logged_action", rows().map(|(_, cycle)| cell(Role::Action as usize, cycle)));
    }
    let first_other = Role::COUNT + layout.attributes.len() + layout.row_filters.len();
    for (name, column) in layout.others.iter().zip(first_other..) {
        let slot = layout.slot(&name_key(name));
        // A value that came from a joined table or a dropped row fills a session that has none of its own.
        let cells = |session: &CleanSession| {
            let cycles = log.cycles(session).iter();
            let shared = Some(log.value(session, slot))
                .filter(|value| !value.is_empty() && cycles.clone().all(|cycle| cell(column, cycle).is_empty()));
            cycles.map(move |cycle| shared.unwrap_or(cell(column, cycle)))
        };
        let is_shadowed = Role::named(name).is_some_and(|role| role < Role::Ending);
        let name: Cow<str> = if is_shadowed { format!("logged_{name}").into() } else { name.into() };
        frame.text(&unused(&frame, &name), log.sessions.iter().flat_map(cells));
    }
    frame
}
