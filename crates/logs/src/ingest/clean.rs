//! A log held in memory as checked sessions: for replay, for conversion, and for whatever cannot be folded.

use std::ops::Range;

use critlab_tables::{Held, Problem, Result, Texts, Watch};

use super::check::{Checker, Cycle};
use super::join::Matcher;
use super::layout::Layout;
use super::rows::Rows;
use super::select::Selector;
use super::sessions::each_session;
use super::{Fate, Intake, Invalid, Log, Role, Survey, too_long};
use crate::MAX_CYCLES;

/// Texts are given by their numbers among the log's values.
#[derive(Clone, Debug)]
pub struct CleanSession {
    id: u32,
    user: u32,
    group: u32,
    cycles: Range<usize>,
    first_cell: usize,
    /// Kept, or training.
    pub fate: Fate,
}

pub struct CleanLog {
    pub intake: Intake,
    pub sessions: Vec<CleanSession>,
    pub layout: Layout,
    pub held: Held,
    pub critiques: Texts,
    cycles: Vec<Cycle>,
    values: Texts,
    /// For each session, one for each attribute.
    cells: Vec<u32>,
}

/// Gives a session its user and its attributes: the first filled value in its rows, or else in a joined table.
fn describe<'a>(
    rows: &Rows<'a>,
    session: &[u32],
    user: &mut &'a str,
    matchers: &mut [Matcher<'a>],
    values: &mut Vec<&'a str>,
) {
    for matcher in matchers.iter_mut() {
        matcher.seek(user, rows.cell(Role::Session, session[0]));
        *user = if user.is_empty() { matcher.user() } else { user };
    }
    let value = |slot: usize| {
        let sound = session.iter().filter(|&&row| rows.flaw(row).is_none());
        let own = sound.map(|&row| rows.held.cell(Role::COUNT + slot, row as usize));
        own.chain(matchers.iter().map(|matcher| matcher.value(slot))).find(|text| !text.is_empty()).unwrap_or("")
    };
    values.clear();
    values.extend((0..rows.log.layout.attributes.len()).map(value));
}

impl CleanLog {
    /// `whole` is the survey of the whole log, if `held` is only part of it.
    pub(super) fn new(
        log: &Log,
        held: Held,
        whole: Option<Survey>,
        needs_critiques: bool,
        watch: &Watch,
    ) -> Result<Self> {
        let layout = &log.layout;
        let mut rows = Rows::new(log, &held, whole)?;
        let mut intake = log.intake(rows.survey, &rows.decisions)?;
        let (mut selector, mut checker) =
            (Selector::new(layout, &log.options), Checker { needs_critiques, ..Checker::default() });
        let (mut matchers, mut users_known) = (Vec::new(), layout.has(Role::User));
        for join in &log.joins {
            matchers
                .push(join.matcher(layout.attributes.iter().map(|attribute| attribute.column.as_str()), users_known)?);
            users_known |= join.names_users();
        }
        let [strategy, target, ending] =
            [Role::Strategy, Role::Target, Role::Ending].map(|role| layout.slot(role.name()));
        let (mut sessions, mut cycles, mut texts, mut cells, mut values) =
            (Vec::new(), Vec::new(), Texts::default(), Vec::new(), Vec::new());
        watch.begin("Checking sessions", held.len() as u64);
        each_session(&mut rows, |rows, user, session| {
            watch.advance(session.len() as u64)?;
            let (id, mut user) = (rows.cell(Role::Session, session[0]), held.texts[Role::User as usize].get(user));
            intake.has_longer_sessions |= session.len() > 1;
            checker.check(rows, session)?;
            describe(rows, session, &mut user, if id.is_empty() { &mut [] } else { &mut matchers }, &mut values);
            let value = |slot: Option<usize>| slot.map_or("", |slot| values[slot]);
            checker.close(rows, value(target), value(ending));
            let is_unreadable = session.iter().all(|&row| rows.flaw(row).is_some());
            let fate = match selector.fate(user, id, |slot| values[slot]) {
                Fate::ExcludedById => Fate::ExcludedById,
                fate if !checker.faults.is_empty() && (fate == Fate::Kept || is_unreadable || id.is_empty()) => {
                    Fate::Invalid
                }
                Fate::Kept if checker.cycles.is_empty() => Fate::NoCycles,
                fate => fate,
            };
            if !id.is_empty() {
                intake.accounting.count(fate);
            }
            if fate == Fate::Invalid {
                let locate = |(row, problem): (u32, Problem)| log.tables.locate(held.places[row as usize], problem);
                let (session, problems) =
                    ((!id.is_empty()).then(|| id.into()), checker.faults.drain(..).map(locate).collect());
                intake.invalid.push(Invalid { session, user: user.into(), strategy: value(strategy).into(), problems });
            } else if matches!(fate, Fate::Kept | Fate::Training)
                && checker.faults.is_empty()
                && !checker.cycles.is_empty()
            {
                if checker.cycles.len() > MAX_CYCLES {
                    return Err(log
                        .tables
                        .locate(held.places[checker.cycles[MAX_CYCLES].row as usize], too_long(id))
                        .into());
                }
                let [user, group] =
                    [user, &selector.group(|slot| values[slot])].map(|text| texts.intern(text.as_bytes()));
                let range = cycles.len()..cycles.len() + checker.cycles.len();
                sessions.push(CleanSession {
                    id: rows.code(Role::Session, session[0]),
                    user,
                    group,
                    cycles: range,
                    first_cell: cells.len(),
                    fate,
                });
                cycles.extend_from_slice(&checker.cycles);
                cells.extend(values.iter().map(|text| texts.intern(text.as_bytes())));
            }
            Result::Ok(())
        })?;
        selector.finish(&mut intake);
        intake.joins = matchers.into_iter().map(Matcher::finish).collect();
        (intake.repeated_rows, intake.ignored_rows) = (checker.repeated_rows, checker.ignored_rows);
        intake.twin_rows = checker.twin_rows;
        intake.unreadable_times = rows.unreadable_times();
        let critiques = rows.critiques.texts;
        Ok(Self { intake, sessions, layout: layout.clone(), held, critiques, cycles, values: texts, cells })
    }

    pub fn kept(&self) -> impl Iterator<Item = &CleanSession> + Clone {
        self.sessions.iter().filter(|session| session.fate == Fate::Kept)
    }

    pub fn id(&self, session: &CleanSession) -> &str {
        self.texts(Role::Session).get(session.id)
    }

    pub fn user(&self, session: &CleanSession) -> &str {
        self.values.get(session.user)
    }

    pub fn group(&self, session: &CleanSession) -> &str {
        self.values.get(session.group)
    }

    pub fn cycles(&self, session: &CleanSession) -> &[Cycle] {
        &self.cycles[session.cycles.clone()]
    }

    /// A session's value for the attribute at `slot`, or nothing if the log has no such attribute.
    pub fn value(&self, session: &CleanSession, slot: Option<usize>) -> &str {
        slot.map_or("", |slot| self.values.get(self.cells[session.first_cell + slot]))
    }

    pub fn texts(&self, role: Role) -> &Texts {
        &self.held.texts[role as usize]
    }

    /// Sets a problem's file and line to those of a cycle.
    pub fn locate(&self, cycle: &Cycle, problem: Problem) -> Problem {
        let place = self.held.places[cycle.row as usize];
        problem.file(&self.intake.files[place.table as usize].file).line(place.line.into())
    }
}
