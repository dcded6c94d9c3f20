//! When a session began, and how long it took.

use critlab_tables::time::{DAY_NANOS, NO_TIME, SECOND_NANOS, StampKind, is_time};

use super::session::SessionInHand;
use crate::rows::TimeField;

/// A gap between two cycles that is longer than this is a pause.
pub const PAUSE_SECONDS: f64 = 300.0;

/// In nanoseconds, if the log's times have a unit.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Timing {
    pub start: i64,
    /// Negative if it is not known.
    pub duration: i64,
    /// The gaps that the duration is made of, those that are pauses, and the length of the pauses in all.
    pub gaps: u16,
    pub pauses: u16,
    pub pause_seconds: f32,
}

impl Default for Timing {
    fn default() -> Self {
        Self { start: NO_TIME, duration: -1, gaps: 0, pauses: 0, pause_seconds: 0.0 }
    }
}

/// Why a session whose rows all have times has no duration.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Untimed {
    /// They run backwards, or lie absurdly far apart.
    Odd,
    /// It spans two dates, and day and month cannot be told apart.
    Undated,
}

impl SessionInHand<'_> {
    #[inline]
    pub fn timing(&self) -> (Timing, Option<Untimed>) {
        let scale = &self.context.decisions.scale;
        let answered = Some(self.answered()).filter(|&time| is_time(time));
        let times = self.cycles.iter().map(|cycle| self.rows[cycle.row as usize].time);
        let Some(first) = times.clone().next() else { return Default::default() };
        let (mut last, mut shortest, mut longest) = (first, 0, 0);
        for time in times.clone().chain(answered) {
            let gap = time.saturating_sub(last);
            (last, shortest, longest) = (time, shortest.min(gap), longest.max(gap));
        }
        let gaps = (self.cycles.len() - 1 + usize::from(answered.is_some())) as u16;
        if !is_time(first) || shortest < 0 || longest > scale.longest_gap {
            return self.without_duration();
        }
        let mut timing = Timing { start: first, ..Timing::default() };
        if gaps == 0 || !scale.gives_seconds || self.has_bare_date() {
            return (timing, None);
        } else if scale.dates_unsettled && first.div_euclid(DAY_NANOS) != last.div_euclid(DAY_NANOS) {
            return (timing, Some(Untimed::Undated));
        }
        timing.duration = last - first;
        timing.gaps = gaps;
        let pause = PAUSE_SECONDS as i64 * SECOND_NANOS;
        if longest > pause {
            let later_times = times.clone().skip(1).chain(answered);
            for gap in later_times.zip(times).map(|(later, earlier)| later - earlier).filter(|&gap| gap > pause) {
                timing.pauses += 1;
                timing.pause_seconds += (gap as f64 / 1e9) as f32;
            }
        }
        (timing, None)
    }

    /// Some time is missing or odd.
    fn without_duration(&self) -> (Timing, Option<Untimed>) {
        let all_times = (0..self.cycles.len()).map(|cycle| self.row_of(cycle).time);
        let mut times = all_times.filter(|&time| is_time(time));
        if times.clone().count() < self.cycles.len() || !self.context.decisions.scale.gives_seconds {
            return (Timing { start: times.min().unwrap_or(NO_TIME), ..Timing::default() }, None);
        }
        // Of odd times, one in the middle is the likeliest to be right.
        let mut sorted: Vec<i64> = times.by_ref().collect();
        sorted.sort_unstable();
        let why = if self.context.decisions.scale.dates_unsettled && !self.is_within_one_date(&sorted) {
            Untimed::Undated
        } else {
            Untimed::Odd
        };
        (Timing { start: sorted[sorted.len() / 2], ..Timing::default() }, Some(why))
    }

    fn is_within_one_date(&self, times: &[i64]) -> bool {
        times.iter().all(|time| time.div_euclid(DAY_NANOS) == times[0].div_euclid(DAY_NANOS))
    }

    #[inline]
    fn has_bare_date(&self) -> bool {
        let is_date = |cycle| self.columns.stamp(TimeField::Time, self.row_of(cycle).at).form.kind() == StampKind::Date;
        self.context.decisions.scale.has_bare_dates && (0..self.cycles.len()).any(is_date)
    }
}
