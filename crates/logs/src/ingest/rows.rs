//! Held rows with their cells read: each distinct text is parsed once.

use std::collections::HashMap;

use critlab_recommender_core::syntax::{self, Syntax};
use critlab_tables::number::is_missing;
use critlab_tables::time::{BAD_TIME, Clock, Convention, DAY, DateOrder, is_time};
use critlab_tables::{Held, Problem, Result, Texts};

use super::action::{UnknownWords, Vocabulary};
use super::survey::Decisions;
use super::{Action, Condition, Log, Role, Step, Survey, read_cycle, usage};

/// What dialogue logs call the person.
const USER_WORDS: [&str; 7] = ["user", "human", "customer", "seeker", "participant", "usr", "client"];

pub(super) struct Rows<'a> {
    pub log: &'a Log,
    pub held: &'a Held,
    pub survey: Survey,
    pub decisions: Decisions,
    pub vocabulary: Vocabulary,
    /// By the number of each distinct text.
    cycles: Vec<Option<u64>>,
    times: Vec<i64>,
    /// The same with day and month swapped, if nothing tells which is meant.
    swapped_times: Vec<i64>,
    /// In a session that passes midnight, the times of day before this are on the next.
    next_day_before: i64,
    /// For each row.
    pub steps: Vec<Step>,
    pub critique_codes: Vec<u32>,
    pub critiques: Critiques<'a>,
    pub flaws: HashMap<usize, &'a Problem>,
}

/// Distinct critiques as written, and the action that each amounts to.
pub(super) struct Critiques<'a> {
    syntax: &'a Syntax,
    pub texts: Texts,
    pub actions: Vec<Action>,
}

impl Critiques<'_> {
    pub fn intern(&mut self, text: &str) -> u32 {
        let code = self.texts.intern(if is_missing(text) { &[] } else { text.as_bytes() });
        if code as usize == self.actions.len() {
            self.actions.push(usage::label(self.syntax, text).1);
        }
        code
    }

    /// One critique with the parts of two.
    pub fn join(&mut self, codes: [u32; 2]) -> u32 {
        let [first, second] = codes.map(|code| self.texts.get(code));
        let joined = [first, second].into_iter().filter(|text| !text.is_empty()).collect::<Vec<_>>();
        self.intern(&joined.join(&format!(" {} ", self.syntax.separator())))
    }
}

fn read_times(texts: &Texts, convention: Convention) -> (Vec<i64>, Clock) {
    let mut clock = Clock::new(convention);
    (texts.iter().map(|text| clock.read(text.as_bytes())).collect(), clock)
}

fn read_critiques(held: &Held, from_parts: bool, critiques: &mut Critiques) -> Vec<u32> {
    if !from_parts {
        let codes: Vec<u32> = held.texts[Role::Critique as usize].iter().map(|text| critiques.intern(text)).collect();
        return (0..held.len()).map(|row| codes[held.code(Role::Critique as usize, row) as usize]).collect();
    }
    let compose = |row: usize| {
        let [feature, operator, value] =
            [Role::Feature, Role::Operator, Role::Value].map(|role| held.cell(role as usize, row));
        critiques.intern(&syntax::compose(feature, operator, value))
    };
    (0..held.len()).map(compose).collect()
}

/// Whether each row is the user's: by `--only-rows`, or by who speaks in a dialogue.
fn users_rows(log: &Log, held: &Held) -> Vec<bool> {
    let (first, conditions) = (Role::COUNT + log.layout.attributes.len(), &log.options.only_rows);
    let is_user = |text: &str| USER_WORDS.iter().any(|word| text.eq_ignore_ascii_case(word));
    let by_speaker =
        conditions.is_empty() && !log.layout.row_filters.is_empty() && held.texts[first].iter().any(is_user);
    let is_users = |row: usize| match by_speaker {
        true => is_user(held.cell(first, row)),
        false => Condition::all_hold(conditions, |at| conditions[at].names(held.cell(first + at, row), false)),
    };
    (0..held.len()).map(is_users).collect()
}

impl<'a> Rows<'a> {
    /// `whole` is the survey of the whole log, if these rows are only part of it.
    pub fn new(log: &'a Log, held: &'a Held, whole: Option<Survey>) -> Result<Self> {
        let (layout, options) = (&log.layout, &log.options);
        let texts = |role: Role| &held.texts[role as usize];
        let code = |role: Role, row: usize| held.code(role as usize, row) as usize;
        let flaws: HashMap<usize, &Problem> = held.flaws.iter().map(|(row, flaw)| (*row, flaw)).collect();
        let cycles: Vec<Option<u64>> = texts(Role::Cycle).iter().map(|text| read_cycle(text.as_bytes())).collect();
        let mut critiques =
            Critiques { syntax: &options.syntax, texts: Texts::default(), actions: vec![Action::Empty] };
        let critique_codes = read_critiques(held, layout.has(Role::Feature), &mut critiques);
        let is_users = users_rows(log, held);
        let read_steps = |vocabulary: &Vocabulary| {
            let words: Vec<Step> = texts(Role::Action).iter().map(|word| vocabulary.read(word)).collect();
            let implied: Vec<Step> = critiques.actions.iter().map(|&action| vocabulary.step(action)).collect();
            let step = |row: usize| match (is_users[row], layout.has(Role::Action)) {
                (false, _) => Step { action: Action::Aside, is_focus: false },
                (true, true) => words[code(Role::Action, row)],
                (true, false) => implied[critique_codes[row] as usize],
            };
            (0..held.len()).map(step).collect::<Vec<_>>()
        };
        let assumed = whole.unwrap_or_default().decide(options);
        let mut steps = read_steps(&Vocabulary::new(&options.actions, &assumed.focus));
        let (mut times, clock) = read_times(texts(Role::Time), assumed.convention);
        let (mut survey, mut unknown) =
            (Survey { dates: clock.evidence, ..Survey::default() }, UnknownWords::default());
        for (row, step) in steps.iter().enumerate().filter(|(row, _)| flaws.is_empty() || !flaws.contains_key(row)) {
            survey.actions |= step.action.bit();
            match (step.action, cycles[code(Role::Cycle, row)]) {
                (Action::Unknown, _) if layout.has(Role::Action) => {
                    unknown.note(held.cell(Role::Action as usize, row), held.places[row])
                }
                (Action::Ignore | Action::Shown | Action::Aside, _) => {}
                (_, Some(first @ 0..2)) => survey.first_cycles[first as usize] += 1,
                _ => {}
            }
        }
        unknown.refuse(&log.tables)?;
        survey.actions |= if options.parts { Action::Compound.bit() } else { 0 };
        let decisions = whole.unwrap_or(survey).decide(options);
        let vocabulary = Vocabulary::new(&options.actions, &decisions.focus);
        if decisions.focus != assumed.focus {
            steps = read_steps(&vocabulary);
        }
        if decisions.convention != assumed.convention {
            times = read_times(texts(Role::Time), decisions.convention).0;
        }
        let swapped = Convention { order: DateOrder::MonthFirst, ..decisions.convention };
        let swapped_times =
            if decisions.dates_unsettled { read_times(texts(Role::Time), swapped).0 } else { Vec::new() };
        Ok(Self {
            log,
            held,
            survey,
            decisions,
            vocabulary,
            cycles,
            times,
            swapped_times,
            next_day_before: 0,
            steps,
            critique_codes,
            critiques,
            flaws,
        })
    }

    #[inline]
    pub fn code(&self, role: Role, row: u32) -> u32 {
        self.held.code(role as usize, row as usize)
    }

    pub fn cell(&self, role: Role, row: u32) -> &'a str {
        self.held.cell(role as usize, row as usize)
    }

    pub fn action(&self, row: u32) -> Action {
        self.steps[row as usize].action
    }

    pub fn cycle(&self, row: u32) -> Option<u64> {
        self.cycles[self.code(Role::Cycle, row) as usize]
    }

    /// Readies [`Self::time`] for the rows of one session.
    pub fn enter(&mut self, session: &[u32]) {
        self.next_day_before = 0;
        let times = session.iter().map(|&row| self.time(row)).filter(|&time| is_time(time));
        if self.decisions.dates.clock_only
            && let Some((earliest, latest)) = times.clone().min().zip(times.max())
            && self.decisions.dates.passes_midnight(earliest, latest)
        {
            self.next_day_before = DAY / 2;
        }
    }

    pub fn time(&self, row: u32) -> i64 {
        let time = self.times[self.code(Role::Time, row) as usize];
        time + if (0..self.next_day_before).contains(&time) { DAY } else { 0 }
    }

    pub fn swapped_time(&self, row: u32) -> Option<i64> {
        self.swapped_times.get(self.code(Role::Time, row) as usize).copied()
    }

    pub fn flaw(&self, row: u32) -> Option<&'a Problem> {
        if self.flaws.is_empty() { None } else { self.flaws.get(&(row as usize)).copied() }
    }

    pub fn unreadable_times(&self) -> u64 {
        (0..self.held.len() as u32).filter(|&row| self.time(row) == BAD_TIME).count() as u64
    }

    /// `line 3`, with its file if that is not the file of `from`.
    pub fn mention(&self, row: u32, from: u32) -> String {
        let (place, from) = (self.held.places[row as usize], self.held.places[from as usize]);
        match place.table == from.table {
            true => format!("line {}", place.line),
            false => format!("line {} of {}", place.line, self.log.tables.each()[place.table as usize].name()),
        }
    }
}
