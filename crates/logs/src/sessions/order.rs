//! Puts a session's rows in order: by cycle number, or else by time, or else as they were written.

use critlab_tables::time::{BAD_TIME, DAY_NANOS, NO_TIME, is_time};
use critlab_tables::{Problem, Result};

use super::FaultKind;
use super::session::{Row, SessionInHand};
use crate::rows::TimeField;
use crate::{Action, MAX_CYCLES};

impl SessionInHand<'_> {
    #[inline]
    pub fn order(&mut self) -> Result<()> {
        if self.context.decisions.scale.is_time_of_day {
            self.pass_midnight();
        }
        if self.has_numbers {
            self.has_plain_numbers = self.order_by_number();
        } else {
            self.order_by_time()?;
        }
        if self.context.wanted.options.stop_at_ending {
            self.drop_rows_after_ending();
        }
        if self.has_numbers && !self.has_plain_numbers {
            self.check_numbers();
        }
        Ok(())
    }

    /// Times of day that lie more than half a day apart are better read as running past midnight.
    fn pass_midnight(&mut self) {
        let times = self.rows.iter().map(|row| row.time).filter(|&time| is_time(time));
        let Some((earliest, latest)) = times.clone().min().zip(times.max()) else { return };
        if latest - earliest >= DAY_NANOS / 2 {
            for row in self.rows.iter_mut().filter(|row| (0..DAY_NANOS / 2).contains(&row.time)) {
                row.time += DAY_NANOS;
            }
        }
    }

    /// Returns whether each number from the first has exactly one row.
    #[inline]
    fn order_by_number(&mut self) -> bool {
        let (columns, first) = (self.columns, self.context.decisions.first_cycle);
        let numbers = self.rows.iter().map(|row| columns.cycle(row.at).number());
        if numbers.zip(first..).all(|(number, expected)| number == Some(expected)) || self.swap_into_place() {
            return true;
        }
        let place = |row: &Row| (columns.cycle(row.at).number().unwrap_or(u32::MAX), row.action().is_cycle());
        self.rows.sort_unstable_by_key(|row| (place(row), columns.position(row.at)));
        self.drop_repeats(|a, b| place(a) == place(b));
        false
    }

    /// Moves each row to the place that its number gives it. Stops at one whose place is taken, or does not exist.
    fn swap_into_place(&mut self) -> bool {
        let (columns, first) = (self.columns, self.context.decisions.first_cycle);
        let place_of =
            |row: &Row| columns.cycle(row.at).number().map_or(usize::MAX, |number| number.wrapping_sub(first) as usize);
        for position in 0..self.rows.len() {
            loop {
                let place = place_of(&self.rows[position]);
                if place == position {
                    break;
                }
                if self.rows.get(place).is_none_or(|there| place_of(there) == place) {
                    return false;
                }
                self.rows.swap(position, place);
            }
        }
        true
    }

    fn check_numbers(&mut self) {
        let counted = |row: &Row| !matches!(row.action(), Action::Ignore | Action::NoTurn);
        for position in 0..self.rows.len() {
            let (row, cycle) = (self.rows[position], self.columns.cycle(self.rows[position].at));
            match (cycle.number(), self.context.unreadable) {
                (None, _) if counted(&row) && cycle.text() == 0 => {
                    self.fault(row, FaultKind::BadCycle, "the row has no cycle number")
                }
                (None, texts) if counted(&row) => {
                    let cause = format!("the cycle `{}` is not a whole number of 0 or more", texts.get(cycle.text()));
                    self.fault(row, FaultKind::BadCycle, cause);
                }
                _ => {}
            }
        }
        // A dropped row may hold a number, but need not.
        let Some(last) = self.rows.iter().rposition(counted).filter(|_| self.faults.is_empty()) else { return };
        let first = self.context.decisions.first_cycle;
        let mut expected = first;
        for position in 0..=last {
            let row = self.rows[position];
            let cycle = self.columns.cycle(row.at).number().unwrap_or(expected);
            if cycle > expected {
                self.fault(row, FaultKind::Gap, describe_gap(expected, cycle));
            } else if cycle < first && row.action().is_cycle() {
                self.fault(row, FaultKind::CycleZero, FaultKind::CycleZero.summary());
            }
            expected = expected.max(cycle + 1);
        }
    }

    #[inline]
    fn order_by_time(&mut self) -> Result<()> {
        let (columns, decisions) = (self.columns, &self.context.decisions);
        if !self.rows.is_sorted_by_key(|row| columns.position(row.at)) {
            self.rows.sort_unstable_by_key(|row| columns.position(row.at));
        }
        if columns.field(TimeField::Time.form()).is_empty() {
            return Ok(());
        }
        let is_plain = self.rows.is_sorted_by(|a, b| a.time < b.time)
            && is_time(self.rows[0].time)
            && self.rows[self.rows.len() - 1].time.saturating_sub(self.rows[0].time) <= decisions.scale.longest_gap;
        if !is_plain {
            self.sort_by_time();
            self.count_twins();
        }
        if decisions.scale.dates_unsettled { self.require_order_under_either_reading() } else { Ok(()) }
    }

    fn sort_by_time(&mut self) {
        let trusted = self.trusted_times();
        let is_trusted = |row: &&Row| row.action() != Action::Ignore && trusted.contains(&row.time);
        let times = self.rows.iter().filter(is_trusted).map(|row| row.time);
        let (rises, falls) = (times.clone().is_sorted(), times.clone().rev().is_sorted());
        // Rows that share a time keep their order, which in a log written newest first is the reverse of the file's.
        if falls && (!rises || self.context.decisions.is_newest_first) {
            self.rows.reverse();
        }
        for position in 0..self.rows.len() {
            let row = self.rows[position];
            let cause = match row.time {
                _ if matches!(row.action(), Action::Ignore | Action::NoTurn) => continue,
                BAD_TIME => format!("the time `{}` cannot be read", self.time_text(&row)),
                _ if rises || falls || trusted.contains(&row.time) => continue,
                NO_TIME => "the row has no time".into(),
                _ => format!("the time `{}` is far from the rest of its session's", self.time_text(&row)),
            };
            self.fault(row, FaultKind::BadTime, format!("{cause}, and the order of cycles depends on it"));
        }
        if !rises && !falls {
            self.rows.sort_by_key(|row| row.time);
        }
    }

    /// The times that are near enough to the session's others to put a row in its place.
    fn trusted_times(&self) -> std::ops::RangeInclusive<i64> {
        let scale = &self.context.decisions.scale;
        let times = self.rows.iter().map(|row| row.time).filter(|&time| is_time(time));
        let span = times.clone().max().unwrap_or(0).saturating_sub(times.clone().min().unwrap_or(0));
        // A pause of weeks may be real, and still tells the order. One of years is a slip, such as a zero.
        let reach = 365 * DAY_NANOS;
        if !scale.gives_seconds || span <= reach {
            return BAD_TIME + 1..=i64::MAX;
        }
        let mut times: Vec<i64> = times.collect();
        times.sort_unstable();
        let middle = times[times.len() / 2];
        middle.saturating_sub(reach).max(BAD_TIME + 1)..=middle.saturating_add(reach)
    }

    fn time_text(&self, row: &Row) -> String {
        let stamp = self.columns.stamp(TimeField::Time, row.at);
        self.context.decisions.scale.write_or_quote(stamp, self.context.unreadable)
    }

    fn require_order_under_either_reading(&self) -> Result<()> {
        let month_first = self.context.decisions.scale.month_first();
        let counted = self.rows.iter().filter(|row| row.action() != Action::Ignore);
        let times = counted.map(|row| month_first.resolve(self.columns.stamp(TimeField::Time, row.at)));
        if times.filter(|&time| is_time(time)).is_sorted() {
            return Ok(());
        }
        let example = self.time_text(&self.rows[0]);
        let cause = format!(
            "in dates such as `{example}`, day and month cannot be told apart, and the order of cycles depends on it"
        );
        let problem = Problem::new(cause).remedy("Say which comes first: --dates day-first or --dates month-first.");
        Err(self.context.tables.locate(self.place(&self.rows[0]), problem).into())
    }

    /// The later rows stay, as dropped ones, since they may hold a rating of the session.
    fn drop_rows_after_ending(&mut self) {
        let Some(ending) = self.rows.iter().position(|row| row.action().is_ending()) else { return };
        for row in self.rows[ending + 1..].iter_mut().filter(|row| row.action().is_cycle()) {
            row.meaning = Action::NoTurn.into();
            self.counts.after_ending += 1;
        }
        for row in self.rows[ending + 1..].iter_mut().filter(|row| row.action() != Action::NoTurn) {
            row.meaning = Action::Ignore.into();
        }
    }
}

fn describe_gap(expected: u32, cycle: u32) -> String {
    match cycle - expected {
        _ if cycle > MAX_CYCLES as u32 => {
            format!("cycle {cycle} follows a gap, and is past the limit of 10,000 cycles a session")
        }
        1 => format!("there is a gap: cycle {expected} is missing before cycle {cycle}"),
        _ => format!("there is a gap: cycles {expected} to {} are missing before cycle {cycle}", cycle - 1),
    }
}
