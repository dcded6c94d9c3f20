//! Gives critiques their final numbers: in order, one for each spelling, and none for a person's own words.

use std::collections::BTreeMap;

use critlab_recommender_core::syntax::Syntax;
use critlab_tables::usual_spellings;
use rayon::prelude::*;

use super::focus::Focus;
use crate::critiques::OTHER_TEXT;
use crate::sessions::Part;
use crate::table::{Columns, column};
use crate::{Action, CritiqueLabel, CritiquePart, SessionTable};

/// Text that this many users have in common is a button's label, and not something that one of them typed.
const SHARED_BY: usize = 3;

/// The kinds of feedback that a log has.
#[derive(Clone, Copy, Debug)]
pub(super) struct FeedbackKinds {
    pub has_units: bool,
    pub has_compounds: bool,
    pub has_others: bool,
    /// There is feedback, and all of it is just `other`.
    pub are_all_alike: bool,
}

impl FeedbackKinds {
    pub fn of(parts: &[Part]) -> Self {
        // A bit for each action, and above them those of the words and critiques.
        let bits_of = |part: &Part| {
            let steps = part.steps.items.iter();
            steps.fold(0, |bits, step| bits | 1 << step.action() as u32 | (step.word() | step.critique()) << 3)
        };
        let bits: u32 = parts.par_iter().map(bits_of).reduce(|| 0, |a, b| a | b);
        let has = |action: Action| bits & 1 << action as u32 != 0;
        Self {
            has_units: has(Action::Unit),
            has_compounds: has(Action::Compound),
            has_others: has(Action::Other),
            are_all_alike: bits == 1 << Action::Other as u32,
        }
    }
}

pub(super) fn parse_label(text: &str) -> CritiqueLabel {
    let parts = Syntax::default().parse(text).unwrap_or_default().into_iter();
    CritiqueLabel {
        text: text.into(),
        parts: parts.map(|part| CritiquePart { feature: part.feature, operator: part.operator }).collect(),
    }
}

/// A sentence can parse by chance, as `my name is Ann <3` does.
fn may_be_typed(label: &CritiqueLabel) -> bool {
    let is_prose = |part: &CritiquePart| part.feature.contains('@') || part.feature.matches(' ').count() > 2;
    !label.text.is_empty() && (label.parts.is_empty() || label.parts.iter().any(is_prose))
}

/// How often a critique was made, and the first few users who made it.
#[derive(Clone, Default)]
struct Popularity {
    uses: u64,
    users: Vec<u32>,
}

fn popularity(table: &SessionTable) -> Vec<Popularity> {
    let mut all = vec![Popularity::default(); table.labels.count()];
    let [parts, lists, users] = [column::PART, column::STEPS, column::USER].map(|name| table.frame.codes(name));
    for ((part, list), user) in parts.into_iter().zip(lists).zip(users) {
        for step in table.parts[part as usize].steps.get(list) {
            let critique = &mut all[step.critique() as usize];
            critique.uses += 1;
            if critique.users.len() < SHARED_BY && !critique.users.contains(&user) {
                critique.users.push(user);
            }
        }
    }
    all
}

pub(super) struct Labels {
    pub labels: Vec<CritiqueLabel>,
    /// By the number that each had.
    numbers: Vec<u32>,
}

impl Labels {
    pub fn settle(table: &SessionTable) -> Self {
        let written: Vec<CritiqueLabel> = table.labels.iter().map(parse_label).collect();
        let mut texts = usual_spellings(table.labels.iter().map(|text| (text, 1)));
        let has_variants = texts.iter().zip(&written).any(|(usual, label)| *usual != label.text);
        if has_variants || written.iter().any(may_be_typed) {
            let popularity = popularity(table);
            texts = usual_spellings(table.labels.iter().zip(popularity.iter().map(|critique| critique.uses)));
            for ((text, label), critique) in texts.iter_mut().zip(&written).zip(&popularity) {
                if may_be_typed(label) && critique.users.len() < SHARED_BY {
                    *text = OTHER_TEXT;
                }
            }
        }
        let mut numbers: BTreeMap<&str, u32> = texts.iter().map(|&text| (text, 0)).collect();
        for (number, rank) in numbers.values_mut().zip(0..) {
            *number = rank;
        }
        Self {
            labels: numbers.keys().map(|text| parse_label(text)).collect(),
            numbers: texts.iter().map(|text| numbers[text]).collect(),
        }
    }

    /// Renumbers every step's critique, and marks the steps that are the focus.
    pub fn apply(&self, parts: &mut [Part], focus: &Focus) {
        parts.par_iter_mut().for_each(|part| {
            for step in &mut part.steps.items {
                let renumbered = step.with_critique(self.numbers[step.critique() as usize]);
                *step = renumbered.with_focus(focus.holds(renumbered));
            }
        });
    }
}
