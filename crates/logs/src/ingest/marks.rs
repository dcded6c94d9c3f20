//! A session shrunk to a few words: a bit for each cycle seen, and for each use of the focus.

use critlab_tables::time::is_time;

use super::{Action, Fate, Step};

/// The bits for 64 cycles.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Word {
    pub seen: u64,
    pub focus: u64,
}

/// The words for the cycles past the first 64, of the sessions that have any.
pub type Tails = Vec<Vec<Word>>;

impl std::ops::BitOr for Word {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self { seen: self.seen | other.seen, focus: self.focus | other.focus }
    }
}

/// Adds to a session's word at `position`, and returns its tail, which is new if `tail` was 0.
#[inline(never)]
fn add_to_tail(tail: u32, position: usize, word: Word, tails: &mut Tails) -> u32 {
    tails.extend((tail == 0).then(Vec::new));
    let tail = if tail == 0 { tails.len() as u32 } else { tail };
    let words = &mut tails[tail as usize - 1];
    words.resize(words.len().max(position), Word::default());
    words[position - 1] = words[position - 1] | word;
    tail
}

/// Rows can be added in any order.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Marks {
    head: Word,
    pub earliest: i64,
    pub latest: i64,
    pub rows: u32,
    /// A position in the tails, from 1.
    pub tail: u32,
    /// The cycle and action of a row that is not feedback, and how many such rows there are.
    closing_cycle: u16,
    pub closing: Action,
    closing_rows: u8,
    pub is_untimed: bool,
    /// Only a look at its rows can tell whether the session is sound.
    pub is_odd: bool,
    pub fate: Fate,
}

impl Default for Marks {
    fn default() -> Self {
        Self {
            head: Word::default(),
            earliest: i64::MAX,
            latest: i64::MIN,
            rows: 0,
            tail: 0,
            closing_cycle: 0,
            closing: Action::Other,
            closing_rows: 0,
            is_untimed: false,
            is_odd: false,
            fate: Fate::Kept,
        }
    }
}

impl Marks {
    #[inline(always)]
    pub fn add(&mut self, cycle: u16, step: Step, time: i64, tails: &mut Tails) {
        let word = Word { seen: 1 << (cycle % 64), focus: u64::from(step.is_focus) << (cycle % 64) };
        // No reference into `self` is taken, so that a loop can keep all of it in registers.
        match cycle / 64 {
            0 => self.head = self.head | word,
            position => self.tail = add_to_tail(self.tail, position.into(), word, tails),
        }
        self.rows += 1;
        self.is_untimed |= !is_time(time);
        self.earliest = self.earliest.min(if is_time(time) { time } else { i64::MAX });
        self.latest = self.latest.max(time);
        let closes = !step.action.is_feedback();
        self.closing_rows = self.closing_rows.saturating_add(closes.into());
        (self.closing_cycle, self.closing) =
            std::hint::select_unpredictable(closes, (cycle, step.action), (self.closing_cycle, self.closing));
    }

    /// Adds other rows of the same session.
    #[inline(always)]
    pub fn merge(&mut self, other: &Self, tails: &mut Tails, others_tails: &Tails) {
        self.head = self.head | other.head;
        if other.tail != 0 {
            let words = other.words(others_tails).enumerate().skip(1);
            self.tail = words.fold(self.tail, |tail, (position, word)| add_to_tail(tail, position, word, tails));
        }
        (self.earliest, self.latest, self.rows) =
            (self.earliest.min(other.earliest), self.latest.max(other.latest), self.rows + other.rows);
        (self.is_untimed, self.is_odd) = (self.is_untimed | other.is_untimed, self.is_odd | other.is_odd);
        self.closing_rows = self.closing_rows.saturating_add(other.closing_rows);
        (self.closing_cycle, self.closing) = std::hint::select_unpredictable(
            other.closing_rows > 0,
            (other.closing_cycle, other.closing),
            (self.closing_cycle, self.closing),
        );
    }

    pub fn words<'t>(&self, tails: &'t Tails) -> impl Iterator<Item = Word> + Clone + use<'t> {
        let tail = tails.get((self.tail as usize).wrapping_sub(1)).map_or(&[][..], Vec::as_slice);
        [self.head].into_iter().chain(tail.iter().copied())
    }

    /// Whether it has cycle 0, and cycle 1.
    pub fn first_cycles(&self) -> [u64; 2] {
        [self.head.seen & 1, self.head.seen >> 1 & 1]
    }

    /// Whether each cycle from the first has one row, and only the last is not feedback.
    pub fn is_sound(&self, first_cycle: u16, tails: &Tails) -> bool {
        let (mut distinct, mut last) = (0, 0);
        for (word, start) in self.words(tails).zip((0..).step_by(64)) {
            distinct += word.seen.count_ones();
            last = word.seen.checked_ilog2().map_or(last, |bit| start + bit);
        }
        let is_whole = distinct == self.rows
            && last + 1 == u32::from(first_cycle) + self.rows
            && self.head.seen & u64::from(first_cycle) == 0;
        let closes_last = self.closing_rows == 0 || (self.closing_rows == 1 && u32::from(self.closing_cycle) == last);
        !self.is_odd && (1..=crate::MAX_CYCLES as u32).contains(&self.rows) && is_whole && closes_last
    }
}
