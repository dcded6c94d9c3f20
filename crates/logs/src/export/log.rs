//! A log under critlab's own names, with cycles from 1 and times in UTC. It gives the same results with no options.

use std::collections::HashMap;

use critlab_recommender_core::syntax::{Syntax, write_parts};
use critlab_tables::time::Stamp;
use critlab_tables::{Frame, Result, same_name};

use super::{decimals, unused};
use crate::log::other_key;
use crate::rows::TimeField;
use crate::{Action, CleanCycle, CleanLog, CleanSession, Role};

const BATCH_ROWS: usize = 1 << 16;

/// A column with no role.
struct OtherColumn {
    name: String,
    slot: usize,
    respelt: Option<Vec<String>>,
}

pub struct LogExport<'a> {
    log: &'a CleanLog,
    critiques: Vec<String>,
    offered: Vec<String>,
    others: Vec<OtherColumn>,
    /// Some other feedback has a word that critlab would not know.
    keeps_words: bool,
}

/// One row of the output.
#[derive(Clone, Copy)]
struct Row<'a> {
    session: &'a CleanSession,
    cycle: CleanCycle,
    number: u16,
    /// Where its cells are in its part. An implied cycle has those of the last that is not.
    held: usize,
}

/// In the default syntax, so that a clean log needs no settings. Text that does not parse stays as it is.
fn plain_critique(syntax: &Syntax, text: &str) -> String {
    syntax.parse(text).map_or_else(|_| text.into(), |parts| write_parts(&parts))
}

fn plain_offers<'t>(syntax: &Syntax, text: &'t str, known: &mut HashMap<&'t str, String>) -> String {
    let Ok(offers) = Syntax::offers(text) else { return text.into() };
    let plain = |offer| known.entry(offer).or_insert_with(|| plain_critique(syntax, offer)).clone();
    offers.into_iter().map(plain).collect::<Vec<_>>().join(" | ")
}

const BUILT_IN_OTHERS: [&str; 3] = ["browse", "skip", "other"];

impl<'a> LogExport<'a> {
    /// `implies_point` is whether the format to be written implies that the decimal mark is a point.
    pub fn new(log: &'a CleanLog, implies_point: bool) -> Result<Self> {
        let (table, syntax) = (&log.table, &log.table.options.syntax);
        let mut others = Vec::new();
        for name in &table.layout.others {
            let Some(slot) = table.slot(&other_key(name)) else { continue };
            let respelt = decimals::respelt(name, table.texts(slot), table.attributes[slot].decimal, implies_point)?;
            let is_position = table.layout.wanted(Role::Position).is_some_and(|column| same_name(column, name));
            let name = match Role::named(name) {
                _ if is_position => Role::Position.name().into(),
                Some(role) if role.goes_by_name() && !matches!(role, Role::Feature | Role::Operator | Role::Value) => {
                    format!("logged_{name}")
                }
                _ => name.clone(),
            };
            others.push(OtherColumn { name, slot, respelt });
        }
        let mut known = HashMap::new();
        let mut export = Self {
            log,
            critiques: log.critiques().iter().map(|text| plain_critique(syntax, text)).collect(),
            offered: log.offered().iter().map(|text| plain_offers(syntax, text, &mut known)).collect(),
            others,
            keeps_words: false,
        };
        let is_lost =
            |row: Row| row.cycle.action == Action::Other && !same_name(export.logged_word(row), export.word(row));
        export.keeps_words =
            log.has(Role::Action) && !table.options.actions.is_empty() && export.rows(&log.sessions).any(is_lost);
        Ok(export)
    }

    /// Runs of whole sessions, each small enough to be one [frame](Self::frame).
    pub fn batches(&self) -> Vec<&'a [CleanSession]> {
        let mut rows = 0;
        let is_last_of_batch = |session: &CleanSession| {
            rows += usize::from(session.length);
            let is_full = rows >= BATCH_ROWS;
            rows = if is_full { 0 } else { rows };
            is_full
        };
        self.log.sessions.split_inclusive(is_last_of_batch).collect()
    }

    fn rows(&self, sessions: &'a [CleanSession]) -> impl Iterator<Item = Row<'a>> {
        sessions.iter().flat_map(|session| {
            let held = self.log.table.parts[session.part as usize].cycles.range(session.entry);
            let row = move |(cycle, number): (CleanCycle, u16)| Row {
                session,
                cycle,
                number,
                held: (held.start + usize::from(number)).min(held.end) - 1,
            };
            self.log.cycles(session).zip(1..).map(row)
        })
    }

    /// The number of a row's text in one of the columns that were read.
    #[inline]
    fn cell(&self, row: Row, slot: usize) -> u32 {
        let cells = &self.log.table.parts[row.session.part as usize].cells[slot];
        if row.cycle.is_implied { 0 } else { cells.get(row.held).copied().unwrap_or(0) }
    }

    fn logged_word(&self, row: Row) -> &str {
        self.log.texts.action_words.get(self.cell(row, self.log.table.attributes.len()))
    }

    fn word(&self, row: Row) -> &str {
        let word = self.log.word(&row.cycle);
        if row.cycle.action != Action::Other || BUILT_IN_OTHERS.contains(&word) { word } else { Action::Other.word() }
    }

    fn stamp(&self, row: Row, field: TimeField) -> Stamp {
        let stamps = &self.log.table.parts[row.session.part as usize].stamps;
        let stamp = |field: TimeField| stamps[field as usize].get(row.held).copied().unwrap_or_default();
        if !row.cycle.is_implied {
            return stamp(field);
        }
        // An implied ending takes no time, so that the session's duration stays what it was.
        let answered = Some(stamp(TimeField::Answered)).filter(|&answered| answered != Stamp::default());
        answered.unwrap_or(if row.number > 2 { stamp(field) } else { Stamp::default() })
    }

    fn add_times(&self, frame: &mut Frame, role: Role, field: TimeField, rows: &[Row]) {
        if self.log.has(role) {
            let texts = &self.log.texts;
            frame.text_with(role.name(), rows.iter(), |&row, out| {
                texts.scale.write_to(self.stamp(row, field), &texts.unreadable, out)
            });
        }
    }

    fn add_attribute(&self, frame: &mut Frame, role: Role, rows: &[Row]) {
        if let Some(slot) = self.log.table.slot(role.name()) {
            frame.text(role.name(), rows.iter().map(|row| self.log.value(row.session, slot)));
        }
    }

    fn add_other(&self, frame: &mut Frame, column: &OtherColumn, rows: &[Row]) {
        let texts = self.log.table.texts(column.slot);
        let text = |code: u32| column.respelt.as_ref().map_or(texts.get(code), |respelt| &respelt[code as usize]);
        // A value from a joined table or a dropped row fills a session that has none of its own.
        let of_session = |rows: &'_ [Row]| {
            let has_own = rows.iter().any(|&row| self.cell(row, column.slot) != 0);
            let shared = self.log.code(rows[0].session, column.slot);
            rows.iter().map(|&row| if has_own { self.cell(row, column.slot) } else { shared }).collect::<Vec<u32>>()
        };
        let codes: Vec<u32> = rows.chunk_by(|_, next| next.number > 1).flat_map(of_session).collect();
        frame.text(&unused(frame, &column.name), codes.into_iter().map(text));
    }

    pub fn frame(&self, sessions: &'a [CleanSession]) -> Frame {
        let (log, has_cycles) = (self.log, self.log.table.has_cycles);
        let rows: Vec<Row> = self.rows(sessions).collect();
        let mut frame = Frame::default();
        frame.text("session", rows.iter().map(|row| log.id(row.session)));
        if log.ingest.has_users {
            frame.text("user", rows.iter().map(|row| log.user(row.session)));
        }
        self.add_attribute(&mut frame, Role::Strategy, &rows);
        if has_cycles {
            frame.integers("cycle", rows.iter().map(|row| row.number.into()));
        }
        self.add_times(&mut frame, Role::Time, TimeField::Time, &rows);
        if log.has(Role::Item) {
            frame.text("item", rows.iter().map(|row| log.items().get(row.cycle.item)));
        }
        if has_cycles {
            frame.text("action", rows.iter().map(|&row| self.word(row)));
        } else {
            for role in [Role::Length, Role::Feedback, Role::Used, Role::Ending, Role::Seconds] {
                self.add_attribute(&mut frame, role, &rows);
            }
        }
        if log.has(Role::Critique) {
            frame.text("critique", rows.iter().map(|row| &self.critiques[row.cycle.critique as usize]));
        }
        if log.has(Role::Offered) {
            frame.text("offered", rows.iter().map(|row| &self.offered[row.cycle.offered as usize]));
        }
        self.add_attribute(&mut frame, Role::Target, &rows);
        self.add_attribute(&mut frame, Role::Phase, &rows);
        self.add_times(&mut frame, Role::Answered, TimeField::Answered, &rows);
        if self.keeps_words {
            frame.text("logged_action", rows.iter().map(|&row| self.logged_word(row)));
        }
        for column in &self.others {
            self.add_other(&mut frame, column, &rows);
        }
        frame
    }
}
