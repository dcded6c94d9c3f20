//! Finds the columns that put a session's rows in order: times, and cycle numbers.

use critlab_tables::time::{DateOrder, Stamp, StampKind, TimeEvidence, TimeReader, TimeScale, TimeUnit, is_time};

use super::draft::Draft;
use super::names::{Fit, fit, has_word};
use super::sample::{Column, share};
use super::{Certainty, Change};
use crate::Role;

/// Spellings that are tried, in every combination, on times that cannot be read otherwise.
const DATES: [&str; 12] = [
    "%Y-%m-%d", "%Y%m%d", "%Y_%m_%d", "%Y/%m/%d", "%Y.%m.%d", "%d-%m-%Y", "%m-%d-%Y", "%d/%m/%Y", "%m/%d/%Y",
    "%d.%m.%Y", "%d%b%Y", "%d/%b/%Y",
];
const JOINTS: [&str; 7] = [" ", ":", "_", "-", "T", "/", " - "];
const CLOCKS: [&str; 9] =
    ["%H:%M:%S%.f", "%H:%M", "%H.%M.%S", "%H.%M", "%H-%M-%S", "%H_%M_%S", "%H%M%S", "%Hh%M", "%H:%M:%S:%3f"];

/// A column read as times.
struct Times {
    stamps: Vec<Stamp>,
    evidence: TimeEvidence,
}

impl Times {
    fn new(column: &Column, format: Option<&str>) -> Self {
        let mut reader = TimeReader::new(format);
        let stamps: Vec<Stamp> = (0..column.codes.len()).map(|row| reader.read(column.cell(row).as_bytes())).collect();
        let mut evidence = TimeEvidence::default();
        evidence.note_all(&stamps);
        Self { stamps, evidence }
    }

    fn scale(&self, dates: Option<DateOrder>) -> TimeScale {
        TimeScale::new(&self.evidence, dates, None)
    }

    /// From the first to the last. Of two readings of dates, the right one is nearly always the shorter.
    fn span(&self, dates: Option<DateOrder>) -> i64 {
        let scale = self.scale(dates);
        let times = self.stamps.iter().map(|&stamp| scale.resolve(stamp)).filter(|&time| is_time(time));
        times.clone().max().unwrap_or(0).saturating_sub(times.min().unwrap_or(0))
    }
}

fn kind_of(value: &str, format: Option<&str>) -> StampKind {
    TimeReader::new(format).read(value.as_bytes()).form.kind()
}

fn is_readable(column: &Column, format: Option<&str>) -> bool {
    share(column.values().take(50), |value| kind_of(value, format) != StampKind::Unreadable) >= 0.8
}

fn find_format(column: &Column) -> Option<String> {
    let first = column.values().next().filter(|value| value.starts_with(|digit: char| digit.is_ascii_digit()))?;
    let starts = DATES.iter().flat_map(|date| JOINTS.map(|joint| format!("{date}{joint}")));
    let formats = starts.flat_map(|start| CLOCKS.map(|clock| format!("{start}{clock}")));
    let fits = |format: &String| {
        let is_read = |value: &str| kind_of(value, Some(format)) == StampKind::Instant;
        is_read(first) && column.share_of_values(is_read) >= 0.98
    };
    formats.filter(fits).min_by_key(|format| Times::new(column, Some(format)).span(None))
}

impl Draft<'_> {
    pub fn find_time(&mut self) {
        let format = self.proposal.given.time_format.clone();
        let could_be_times = |column: &Column| is_readable(column, format.as_deref()) || find_format(column).is_some();
        if !self.is_settled(Role::Time, could_be_times, "holds no times that can be read; `time-format` may help") {
            let named = self.named(Role::Time).map(|found| found.column);
            let mut columns = named.chain(self.free()).filter(|column| could_be_times(column));
            let Some((column, certainty)) = columns.find_map(|column| Some((column, self.judge_times(column)?))) else {
                return;
            };
            self.give(
                Role::Time,
                column,
                certainty,
                format!("such as `{}`", column.values().next().unwrap_or_default()),
            );
        }
        if let Some(column) = self.column(Role::Time).filter(|column| column.distinct() > 0 && format.is_none()) {
            self.explain_times(column);
        }
        if let Some(column) = self.column(Role::Time) {
            self.order_turns(column);
        }
    }

    /// What a word means depends on whether it comes last, and a log may be written newest first.
    fn order_turns(&mut self, column: &Column) {
        let times = Times::new(column, self.proposal.options.time_format.as_deref());
        let scale = times.scale(self.proposal.options.dates);
        let time = |row: &usize| scale.resolve(times.stamps[*row]);
        for rows in self.turns.0.iter_mut().filter(|rows| rows.iter().all(|row| is_time(time(row)))) {
            rows.sort_by_key(time);
        }
    }

    /// `None` unless a column's times move on within sessions.
    fn judge_times(&self, column: &Column) -> Option<Certainty> {
        if self.sessions.hold_constant(column) || column.filled_share() < 0.4 {
            return None;
        }
        let given = self.proposal.given.time_format.clone();
        let format = if is_readable(column, given.as_deref()) { given } else { find_format(column) };
        let times = Times::new(column, format.as_deref());
        let scale = times.scale(None);
        let time = |row: usize| scale.resolve(times.stamps[row]);
        let pairs = self.sessions.neighbours().filter(|&(row, next)| is_time(time(row)) && is_time(time(next)));
        let rises = share(pairs.clone(), |(row, next)| time(row) <= time(next)) >= 0.9;
        let falls = share(pairs, |(row, next)| time(row) >= time(next)) >= 0.9;
        let fit = fit(Role::Time, &column.name).map(|(fit, _)| fit);
        let is_clock = scale.gives_seconds && (scale.is_calendar || scale.is_time_of_day);
        match (is_clock, column.is_numeric(), fit) {
            (true, _, Some(_)) | (true, false, None) if rises || falls => Some(Certainty::Sure),
            (true, _, Some(Fit::Exact | Fit::Near)) => Some(Certainty::Guess),
            (false, _, Some(Fit::Exact | Fit::Near | Fit::Loose)) if rises => Some(Certainty::Guess),
            _ => None,
        }
    }

    fn explain_times(&mut self, column: &Column) {
        if !is_readable(column, None) {
            if let Some(format) = find_format(column) {
                let reason = format!(
                    "it fits `{}`; %d is the day, and %m the month",
                    column.values().next().unwrap_or_default()
                );
                self.proposal.add(Certainty::Guess, Change::TimeFormat(format), reason);
            }
            return;
        }
        let times = Times::new(column, None);
        let scale = times.scale(None);
        // Further down, a date may still settle it.
        if scale.dates_unsettled && !self.sample.is_cut_short && self.proposal.given.dates.is_none() {
            let is_month_first = times.span(Some(DateOrder::MonthFirst)) < times.span(Some(DateOrder::DayFirst));
            let order = if is_month_first { DateOrder::MonthFirst } else { DateOrder::DayFirst };
            self.proposal.add(
                Certainty::Guess,
                Change::Dates(order),
                "the dates can be read either way; this way they lie no further apart",
            );
        }
        if !scale.gives_seconds && column.is_numeric() && self.proposal.given.time_unit.is_none() {
            let (certainty, unit, reason) = if has_word(&column.name, "ms millis milliseconds") {
                (Certainty::Sure, TimeUnit::Milliseconds, "as the column's name says")
            } else if has_word(&column.name, "s sec secs seconds") {
                (Certainty::Sure, TimeUnit::Seconds, "as the column's name says")
            } else {
                (
                    Certainty::Offer,
                    TimeUnit::Seconds,
                    "the times are plain numbers, and give no durations without a unit",
                )
            };
            self.proposal.add(certainty, Change::TimeUnit(unit), reason);
        }
    }

    pub fn find_cycles(&mut self) {
        if self.column(Role::Cycle).is_none() && !self.is_given(Role::Cycle) {
            let found = self.named(Role::Cycle).find(|found| found.fit >= Fit::Loose && self.counts_rows(found.column));
            if let Some(found) = found {
                self.give(Role::Cycle, found.column, Certainty::Sure, "it counts up within each session");
            }
        }
        let is_settled = self.proposal.given.parts;
        if let Some(column) = self.column(Role::Cycle) {
            let number = |row: usize| column.cell(row).parse::<f64>().ok();
            self.proposal.is_shuffled = self.sessions.neighbours().any(|(row, next)| number(next) < number(row));
            if !is_settled && self.has_split_turns(column) {
                let reason = format!("rows that share a `{}` count as one cycle", column.name);
                self.proposal.add(Certainty::Guess, Change::Parts, reason);
            }
        }
        let runs_on = self.turns.neighbours().any(|(row, next)| next == row + 1);
        if runs_on && self.proposal.sides.is_some() && self.turns.0 != self.sessions.0 && !self.proposal.options.parts {
            let reason =
                "a user may have several rows running, and each is a cycle; this makes one of those that share a turn";
            if self.column(Role::Cycle).is_none() {
                self.proposal.add(Certainty::Offer, Change::Parts, reason);
            }
        }
        let sessions = self.sessions.clone();
        self.is_settled(Role::Position, |column| sessions.hold_constant(column), "changes within sessions");
    }

    /// Whether a column starts from 0 or 1 in each session, and goes on from there.
    fn counts_rows(&self, column: &Column) -> bool {
        let starts_low = |rows: &Vec<usize>| rows.iter().any(|&row| matches!(column.cell(row), "0" | "1"));
        column.share_of_values(|value| value.parse::<u16>().is_ok()) == 1.0
            && !self.sessions.hold_constant(column)
            && share(&self.sessions.0, starts_low) >= 0.8
    }

    /// Whether turns span rows as a rule. Where two rows of a cycle merely disagree, that is a fault to report.
    fn has_split_turns(&self, cycles: &Column) -> bool {
        let differ =
            |row: usize, next: usize| self.sample.columns.iter().any(|column| column.codes[row] != column.codes[next]);
        let is_split = |row: usize, next: usize| {
            cycles.codes[row] != 0 && cycles.codes[row] == cycles.codes[next] && differ(row, next)
        };
        let split = share(&self.turns.0, |rows| rows.windows(2).any(|pair| is_split(pair[0], pair[1])));
        let agree = self.column(Role::Action).is_none_or(|actions| {
            let pairs = self.turns.neighbours().filter(|&(row, next)| is_split(row, next));
            share(pairs, |(row, next)| actions.codes[row] == actions.codes[next]) >= 0.8
        });
        let is_dialogue = self.proposal.sides.is_some();
        let is_usual = (agree && split >= 0.1) || (split >= 0.5 && self.turns.count() >= 5);
        !self.proposal.is_shuffled && split > 0.0 && (is_dialogue || is_usual)
    }
}
