//! Puts one session's rows in order and makes cycles of them. Every fault is defined here.

use critlab_tables::time::{BAD_TIME, NO_TIME, is_time};
use critlab_tables::{Problem, Result, is_total, same_name};

use super::rows::Rows;
use super::select::yes_or_no;
use super::{Action, Role, Step, same_id};
use crate::MAX_CYCLES;

/// One recommendation shown, and what the user did with it. Texts are given by their numbers.
#[derive(Clone, Copy, Debug)]
pub struct Cycle {
    pub row: u32,
    pub step: Step,
    pub item: u32,
    pub critique: u32,
    pub offered: u32,
    pub time: i64,
    /// It has no row of its own: the session's `ending` implies it.
    pub is_implied: bool,
}

#[derive(Default)]
pub(super) struct Checker {
    pub needs_critiques: bool,
    pub cycles: Vec<Cycle>,
    pub faults: Vec<(u32, Problem)>,
    pub repeated_rows: u64,
    /// Repeated too, but kept, since there is no cycle number to tell.
    pub twin_rows: u64,
    pub ignored_rows: u64,
}

impl Checker {
    fn fault(&mut self, row: u32, cause: String, remedy: &str) {
        self.faults.push((row, Problem::new(cause).remedy(remedy)));
    }

    /// Sorts `session`, and leaves its cycles and faults in `self`.
    pub fn check(&mut self, rows: &mut Rows, session: &mut Vec<u32>) -> Result<()> {
        self.cycles.clear();
        self.faults.clear();
        rows.enter(session);
        if let [only] = session[..]
            && rows.action(only) == Action::Empty
            && is_total(rows.cell(Role::Session, only))
        {
            return Ok(());
        }
        self.faults.extend(session.iter().filter_map(|&row| Some((row, rows.flaw(row)?.clone()))));
        if self.faults.is_empty()
            && rows.code(Role::Session, session[0]) == 0
            && rows.action(session[0]) != Action::Ignore
        {
            self.fault(session[0], "the row has no session id".into(), "Fill it in, or remove the row.");
        }
        if self.faults.is_empty() {
            match rows.log.layout.has(Role::Cycle) {
                true => self.order_by_cycle(rows, session),
                false => self.order_by_time(rows, session)?,
            }
        }
        if self.faults.is_empty() {
            self.check_strategy(rows, session);
            self.make_cycles(rows, session);
        }
        Ok(())
    }

    fn order_by_cycle(&mut self, rows: &Rows, session: &mut Vec<u32>) {
        let is_context = |row: u32| matches!(rows.action(row), Action::Ignore | Action::Shown | Action::Aside);
        for &row in session.iter().filter(|&&row| rows.cycle(row).is_none() && rows.action(row) != Action::Ignore) {
            let cause = match rows.cell(Role::Cycle, row) {
                "" => "the row has no cycle number".into(),
                text => format!("the cycle `{text}` is not a whole number of 0 or more"),
            };
            self.fault(row, cause, "Number the cycles from 1; with --column cycle= they go by time, then by row.");
        }
        let cells = |row: u32| (0..rows.held.texts.len()).map(move |column| rows.held.cell(column, row as usize));
        let place = |row: u32| (rows.cycle(row).unwrap_or(u64::MAX), !is_context(row));
        session.sort_by(|&a, &b| place(a).cmp(&place(b)).then_with(|| cells(a).cmp(cells(b))));
        let before = session.len();
        session.dedup_by(|a, b| place(*a) == place(*b) && rows.action(*a) != Action::Ignore && cells(*a).eq(cells(*b)));
        self.repeated_rows += (before - session.len()) as u64;
        let mut expected = u64::from(rows.decisions.first_cycle);
        // A dropped row may hold a number, but need not.
        let last =
            session.iter().rposition(|&row| rows.action(row) != Action::Ignore).filter(|_| self.faults.is_empty());
        for &row in &session[..last.map_or(0, |last| last + 1)] {
            let cycle = rows.cycle(row).unwrap_or(expected);
            if cycle > expected {
                let cause = match cycle - expected {
                    _ if cycle > MAX_CYCLES as u64 => {
                        format!("cycle {cycle} follows a gap, and is past the limit of 10,000 cycles a session")
                    }
                    1 => format!("there is a gap: cycle {expected} is missing before cycle {cycle}"),
                    _ => format!("there is a gap: cycles {expected} to {} are missing before cycle {cycle}", cycle - 1),
                };
                self.fault(row, cause, "Add the missing rows, or the file that has them.");
            } else if cycle < u64::from(rows.decisions.first_cycle) && !is_context(row) {
                self.fault(row, "it has a cycle 0, though the log counts from 1".into(), "Number every session alike.");
            }
            expected = expected.max(cycle + 1);
        }
    }

    fn order_by_time(&mut self, rows: &Rows, session: &mut [u32]) -> Result<()> {
        let counts = |row: &&u32| rows.action(**row) != Action::Ignore;
        let timed = session.iter().filter(counts).map(|&row| rows.time(row)).filter(|&time| is_time(time));
        let is_in_order = timed.is_sorted();
        for &row in session.iter().filter(counts) {
            let cause = match rows.time(row) {
                BAD_TIME => format!(
                    "the time `{}` cannot be read, and the order of cycles depends on it",
                    rows.cell(Role::Time, row)
                ),
                NO_TIME if !is_in_order => "the row has no time, and the order of cycles depends on it".into(),
                _ => continue,
            };
            self.fault(row, cause, "Write it as 2024-03-05T10:00:10; with --column time= cycles go by row order.");
        }
        if !is_in_order {
            session.sort_by_key(|&row| rows.time(row));
        }
        let is_twin = |pair: &&[u32]| {
            (0..rows.held.texts.len())
                .all(|column| rows.held.code(column, pair[0] as usize) == rows.held.code(column, pair[1] as usize))
        };
        self.twin_rows += session
            .windows(2)
            .filter(|pair| is_time(rows.time(pair[0])) && rows.time(pair[0]) == rows.time(pair[1]) && counts(&&pair[0]))
            .filter(is_twin)
            .count() as u64;
        let swapped =
            session.iter().filter(counts).filter_map(|&row| rows.swapped_time(row)).filter(|&time| is_time(time));
        if !swapped.is_sorted() {
            let cause = format!(
                "in dates such as `{}`, day and month cannot be told apart, and the order of cycles depends on it",
                rows.cell(Role::Time, session[0])
            );
            let problem =
                Problem::new(cause).remedy("Say which comes first: --dates day-first or --dates month-first.");
            return Err(rows.log.tables.locate(rows.held.places[session[0] as usize], problem).into());
        }
        Ok(())
    }

    fn check_strategy(&mut self, rows: &Rows, session: &[u32]) {
        let mut named = session.iter().copied().filter(|&row| rows.code(Role::Strategy, row) != 0);
        let Some(first) = named.next() else { return };
        let name = |row| rows.cell(Role::Strategy, row);
        let differs = |&row: &u32| {
            rows.code(Role::Strategy, row) != rows.code(Role::Strategy, first) && !same_name(name(row), name(first))
        };
        if let Some(row) = named.find(differs) {
            let cause = format!(
                "it has two strategies, `{}` here and `{}` on {}",
                name(row),
                name(first),
                rows.mention(first, row)
            );
            self.fault(row, cause, "Give each session its own id; if ids restart for each user, name the user column.");
        }
    }

    fn make_cycles(&mut self, rows: &mut Rows, session: &[u32]) {
        let (has_numbers, parts) = (rows.log.layout.has(Role::Cycle), rows.log.options.parts);
        let mut shown: Option<u32> = None;
        for &row in session {
            let step = rows.steps[row as usize];
            if matches!(step.action, Action::Ignore | Action::Shown | Action::Aside) {
                self.ignored_rows += 1;
                let tells =
                    step.action == Action::Shown || (step.action == Action::Aside && rows.code(Role::Item, row) != 0);
                shown = if tells { Some(row) } else { shown };
                continue;
            }
            let cycle = cycle_of(rows, row, step, shown.take());
            let is_same = |last: &&mut Cycle| match has_numbers {
                true => rows.cycle(last.row) == rows.cycle(row),
                false => parts && is_time(cycle.time) && last.time == cycle.time && step.action.is_feedback(),
            };
            let is_critique = |action| matches!(action, Action::Unit | Action::Compound);
            match self.cycles.last_mut().filter(is_same) {
                Some(last) if parts && is_critique(last.step.action) && is_critique(step.action) => {
                    last.critique = rows.critiques.join([last.critique, cycle.critique]);
                    (last.item, last.offered) = (last.item.max(cycle.item), last.offered.max(cycle.offered));
                    last.step = rows.vocabulary.step(Action::Compound);
                }
                Some(last) if has_numbers => {
                    let (earlier, later) = (last.row.min(row), last.row.max(row));
                    let cause = format!(
                        "cycle {} has two different rows, here and on {}",
                        rows.cycle(row).unwrap_or(0),
                        rows.mention(earlier, later)
                    );
                    self.fault(later, cause, "Keep the right one. If each row is one part of a critique, add --parts.");
                }
                _ => self.cycles.push(cycle),
            }
        }
        let is_open = self.cycles.last().is_none_or(|last| last.step.action.is_feedback());
        if let Some(row) = shown.filter(|&row| is_open && rows.action(row) == Action::Shown) {
            self.cycles.push(cycle_of(rows, row, Step::default(), None));
        }
        self.check_cycles(rows);
    }

    fn check_cycles(&mut self, rows: &Rows) {
        for at in 0..self.cycles.len() {
            let (Cycle { row, step, critique, .. }, next) =
                (self.cycles[at], self.cycles.get(at + 1).map(|next| next.row));
            let is_needed = self.needs_critiques && matches!(step.action, Action::Unit | Action::Compound);
            if step.action == Action::Unknown
                || (is_needed && rows.critiques.actions[critique as usize] == Action::Unknown)
            {
                let text = rows.critiques.texts.get(critique);
                let why = rows.log.options.syntax.parse(text).err().map_or(String::new(), |error| format!(": {error}"));
                self.fault(
                    row,
                    format!("the critique `{text}` does not parse{why}"),
                    "Write it as `price< & zoom>`, or give its meaning under [words] in critlab.toml.",
                );
            } else if let Some(next) = next.filter(|_| step.action.is_ending()) {
                let cause =
                    format!("the row comes after the ending, `{}` on {}", step.action.word(), rows.mention(row, next));
                return self.fault(next, cause, "Remove it, or give what follows an ending its own session id.");
            } else if next.is_some() && step.action == Action::Empty {
                let column = if rows.log.layout.has(Role::Action) { "action" } else { "critique" };
                self.fault(row, format!("the {column} is empty, and this is not the last row"), "Fill it in.");
            }
        }
    }

    /// Ends an open session as its `target` and `ending` say.
    pub fn close(&mut self, rows: &Rows, target: &str, ending: &str) {
        let Some(last) = self.cycles.last_mut() else { return };
        let item = rows.held.texts[Role::Item as usize].get(last.item);
        if !rows.log.layout.has(Role::Action)
            && last.step.action == Action::Empty
            && same_id(item.as_bytes(), target.as_bytes())
        {
            last.step.action = Action::Accept;
        }
        let action = match (yes_or_no(ending), ending.to_lowercase().as_str()) {
            (Some(true), _) | (_, "accepted") => Action::Accept,
            (Some(false), _) | (_, "abandoned") => Action::Abandon,
            (_, "" | "open") => return,
            _ => rows.vocabulary.read(ending).action,
        };
        let (last, step) = (*last, Step { action, is_focus: false });
        if !action.is_ending() {
            self.fault(
                last.row,
                format!("the ending `{ending}` is not known"),
                "Say what it means with --action WORD=accept or --action WORD=abandon.",
            );
        } else if last.step.action.is_feedback() {
            self.cycles.push(Cycle { step, item: 0, critique: 0, offered: 0, time: NO_TIME, is_implied: true, ..last });
        } else if last.step.action == Action::Empty {
            self.cycles.pop();
            self.cycles.push(Cycle { step, ..last });
        } else if last.step.action != action {
            self.fault(
                last.row,
                format!("it ends with `{}`, but its ending is given as `{ending}`", last.step.action.word()),
                "Correct one of the two.",
            );
        }
    }
}

fn cycle_of(rows: &Rows, row: u32, step: Step, shown: Option<u32>) -> Cycle {
    let filled = |role| {
        Some(rows.code(role, row)).filter(|&code| code != 0).or(shown.map(|shown| rows.code(role, shown))).unwrap_or(0)
    };
    let critique = rows.critique_codes[row as usize];
    Cycle {
        row,
        step,
        item: filled(Role::Item),
        critique,
        offered: filled(Role::Offered),
        time: rows.time(row),
        is_implied: false,
    }
}
