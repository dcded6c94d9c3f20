//! Fills the table from a log that has a row for each session, and so gives counts in place of cycles.

use critlab_tables::number::{Numbers, ambiguous};
use critlab_tables::{Missing, Result};
use polars_core::prelude::Int64Type;

use super::endings::{read_ending, unknown_ending};
use super::frame::new_column;
use super::{Columns, SessionTable, column};
use crate::action::Vocabulary;
use crate::sessions::{Fault, FaultKind};
use crate::{Action, MAX_CYCLES, Role};

fn whole_up_to(number: f64, most: u32) -> Option<u32> {
    (number.fract() == 0.0 && (0.0..=most.into()).contains(&number)).then_some(number as u32)
}

impl SessionTable {
    /// Each session's number in a role's column: `None` if it has none, and NaN if its cell is no number.
    fn numbers(&self, role: Role) -> Result<Vec<Option<f64>>> {
        let Some(slot) = self.slot(role.name()) else { return Ok(vec![None; self.frame.height()]) };
        let texts = self.texts(slot);
        let numbers = Numbers::new(texts.iter().map(|text| (text, 1))).values(self.attributes[slot].decimal);
        let numbers = numbers.map_err(|text| ambiguous(&self.layout.attributes[slot].column, text))?;
        let number =
            |code: u32| numbers[code as usize].or((!Missing::is_in_values(texts.bytes(code))).then_some(f64::NAN));
        Ok(self.frame.codes(&column::attribute(slot)).into_iter().map(number).collect())
    }

    /// Each session's ending, with its text.
    fn given_endings(&self) -> Vec<(Action, &str)> {
        let Some(slot) = self.slot(Role::Ending.name()) else { return vec![(Action::Empty, ""); self.frame.height()] };
        let vocabulary = Vocabulary::new(&self.options.actions);
        let meanings: Vec<_> = self.texts(slot).iter().map(|text| (read_ending(text, &vocabulary), text)).collect();
        self.frame.codes(&column::attribute(slot)).into_iter().map(|code| meanings[code as usize]).collect()
    }

    pub(super) fn apply_counts(&mut self) -> Result<()> {
        let (given_lengths, given_uses) = (self.numbers(Role::Length)?, self.numbers(Role::Used)?);
        let (given_feedback, seconds) = (self.numbers(Role::Feedback)?, self.numbers(Role::Seconds)?);
        let has_uses = self.slot(Role::Used.name()).is_some();
        let (mut lengths, mut uses, mut closings, mut faults) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for (row, (ending, text)) in self.given_endings().into_iter().enumerate() {
            let length = given_lengths[row].and_then(|length| whole_up_to(length, MAX_CYCLES as u32)).unwrap_or(0);
            // The last cycle is no feedback, unless the session is open and its counts say so.
            let is_all_feedback = [given_feedback[row], given_uses[row]].contains(&Some(length.into()));
            let closing = if ending == Action::Empty && is_all_feedback { Action::Other } else { ending };
            let feedback = length.saturating_sub(u32::from(closing != Action::Other));
            let used = if has_uses { given_uses[row].and_then(|used| whole_up_to(used, feedback)) } else { Some(0) };
            if ending == Action::Unknown {
                faults.push((row, unknown_ending(text)));
            } else if length == 0 {
                faults.push((row, Fault::new(FaultKind::BadCount, "its length is missing, or is no number of cycles")));
            } else if used.is_none() {
                let cause = format!(
                    "its count of critiques used is missing, or is not from 0 to its {feedback} feedback cycles"
                );
                faults.push((row, Fault::new(FaultKind::BadCount, cause)));
            }
            lengths.push(length);
            uses.push(used.unwrap_or(0));
            closings.push(closing as u32);
        }
        let nanos = |seconds: &Option<f64>| {
            seconds.filter(|&seconds| seconds >= 0.0).map_or(-1, |seconds| (seconds * 1e9).round() as i64)
        };
        self.has_accepts = closings.contains(&(Action::Accept as u32));
        self.frame.set(new_column::<Int64Type>(column::DURATION, seconds.iter().map(nanos).collect()));
        self.frame.set_codes(column::GAPS, lengths.iter().map(|length| length.saturating_sub(1)).collect());
        self.frame.set_codes(column::LENGTH, lengths);
        self.frame.set_codes(column::USED, uses);
        self.frame.set_codes(column::CLOSING, closings);
        self.add_faults(faults);
        Ok(())
    }
}
