//! Ends open sessions as their `target` or their `ending` says.

use critlab_tables::Result;

use super::{Columns, SessionTable, column};
use crate::action::Vocabulary;
use crate::sessions::{Fault, FaultKind, Soundness};
use crate::{Action, Role, yes_or_no};

/// What a cell of the `ending` column says: an ending, `Empty` for none, or `Unknown`.
pub(crate) fn read_ending(text: &str, vocabulary: &Vocabulary) -> Action {
    let action = match (yes_or_no(text), text.to_lowercase().as_str()) {
        (Some(true), _) | (_, "accepted") => Action::Accept,
        (Some(false), _) | (_, "abandoned") => Action::Abandon,
        (_, "open") => Action::Empty,
        _ => vocabulary.read(text).action,
    };
    if action.is_ending() || action == Action::Empty { action } else { Action::Unknown }
}

pub(super) fn unknown_ending(text: &str) -> Fault {
    Fault::new(FaultKind::UnknownEnding, format!("the ending `{text}` is not known"))
}

impl SessionTable {
    pub(super) fn apply_endings(&mut self) -> Result<()> {
        if !self.layout.has(Role::Action) {
            self.accept_targets();
        }
        if let Some(slot) = self.slot(Role::Ending.name()).filter(|_| self.options.column(Role::Ending).is_some()) {
            self.apply_given_endings(slot);
        }
        self.has_accepts = self.frame.codes(column::CLOSING).contains(&(Action::Accept as u32));
        Ok(())
    }

    /// For each session, whether its last item is its target. `None` if either is not known.
    pub(crate) fn reached_targets(&self) -> Option<Vec<Option<bool>>> {
        let slot = self.slot(Role::Target.name())?;
        let as_item: Vec<Option<u32>> =
            self.texts(slot).iter().map(|target| self.items.find(target.as_bytes())).collect();
        let sessions = self.frame.codes(column::LAST_ITEM).into_iter().zip(self.frame.codes(&column::attribute(slot)));
        Some(
            sessions
                .map(|(item, target)| (item != 0 && target != 0).then(|| as_item[target as usize] == Some(item)))
                .collect(),
        )
    }

    /// In a log of critiques alone, an empty last row that shows the target is its acceptance.
    fn accept_targets(&mut self) {
        let Some(reached) = self.reached_targets() else { return };
        let mut closings = self.frame.codes(column::CLOSING);
        for (closing, reached) in closings.iter_mut().zip(reached) {
            if *closing == Action::Empty as u32 && reached == Some(true) {
                *closing = Action::Accept as u32;
            }
        }
        self.frame.set_codes(column::CLOSING, closings);
    }

    /// An ending takes the place of an empty last action, and follows feedback as a cycle of its own.
    fn apply_given_endings(&mut self, slot: usize) {
        let vocabulary = Vocabulary::new(&self.options.actions);
        let meanings: Vec<Action> = self.texts(slot).iter().map(|text| read_ending(text, &vocabulary)).collect();
        let names = [column::CLOSING, column::LENGTH, column::GAPS, column::LAST_ITEM];
        let [mut closings, mut lengths, mut gaps, mut last_items] = names.map(|name| self.frame.codes(name));
        let soundness = self.frame.codes(column::SOUNDNESS);
        let mut faults = Vec::new();
        for (row, code) in self.frame.codes(&column::attribute(slot)).into_iter().enumerate() {
            let (ending, text) = (meanings[code as usize], self.attributes[slot].texts.0.get(code));
            match Action::from_bits(closings[row]) {
                _ if ending == Action::Empty || soundness[row] != Soundness::Sound as u32 => {}
                _ if ending == Action::Unknown => faults.push((row, unknown_ending(text))),
                Action::Empty => closings[row] = ending as u32,
                Action::Other => {
                    closings[row] = ending as u32;
                    lengths[row] += 1;
                    gaps[row] += u32::from(gaps[row] > 0);
                    last_items[row] = 0;
                    self.ingest.added_endings += 1;
                }
                logged if logged != ending => {
                    let cause = format!("it ends with `{}`, but its ending is given as `{text}`", logged.word());
                    faults.push((row, Fault::new(FaultKind::TwoEndings, cause)));
                }
                _ => {}
            }
        }
        for (name, codes) in names.into_iter().zip([closings, lengths, gaps, last_items]) {
            self.frame.set_codes(name, codes);
        }
        self.add_faults(faults);
    }

    /// Makes the sessions in these rows invalid.
    pub(super) fn add_faults(&mut self, faults: Vec<(usize, Fault)>) {
        let [parts, entries, mut soundness] =
            [column::PART, column::ENTRY, column::SOUNDNESS].map(|name| self.frame.codes(name));
        for (row, fault) in faults {
            soundness[row] = Soundness::Invalid as u32;
            self.parts[parts[row] as usize].faults.entry(entries[row]).or_default().push(fault);
        }
        self.frame.set_codes(column::SOUNDNESS, soundness);
    }
}
