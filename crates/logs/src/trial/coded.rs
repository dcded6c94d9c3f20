//! The values of one column, for the sessions of a trial.

use critlab_tables::number::Decimal;
use rayon::prelude::*;

use super::{Session, Trial};
use crate::table::{Columns, column};

/// One attribute of every session, as numbers that follow the order of its texts.
pub struct Coded<'a> {
    /// Those that the sessions have. The first is empty.
    pub texts: Vec<&'a str>,
    /// The mark for numbers that could be read with either: the user's word, or what the file's format implies.
    pub decimal: Option<Decimal>,
    /// By row.
    firsts: Vec<u32>,
    /// Every value of each row, if the column is a metric.
    all: Vec<u32>,
    ranges: Vec<std::ops::Range<usize>>,
}

impl Coded<'_> {
    /// A session's first filled value.
    #[inline]
    pub fn of(&self, session: &Session) -> usize {
        self.firsts[session.row()] as usize
    }

    /// For a metric, each filled value of a session's cycles. One from a joined table stands alone.
    #[inline]
    pub fn all_of(&self, session: &Session) -> &[u32] {
        match self.ranges.get(session.row()) {
            Some(range) if !range.is_empty() => &self.all[range.clone()],
            _ if self.of(session) == 0 => &[],
            _ => std::slice::from_ref(&self.firsts[session.row()]),
        }
    }
}

impl Trial {
    /// The position of an attribute, if the log or a joined table has it.
    pub fn slot(&self, key: &str) -> Option<usize> {
        self.table.slot(key)
    }

    /// One session's first filled value. For many, [`Self::coded`] is quicker.
    pub fn value(&self, session: &Session, slot: usize) -> &str {
        self.table.texts(slot).get(self.table.frame.slice(session.row.into(), 1).codes(&column::attribute(slot))[0])
    }

    pub fn coded(&self, key: &str) -> Option<Coded<'_>> {
        let slot = self.slot(key)?;
        let texts = self.table.texts(slot);
        let mut firsts = self.table.frame.codes(&column::attribute(slot));
        let (mut all, mut ranges) = (Vec::new(), Vec::new());
        if self.table.parts.iter().any(|part| !part.all_values[slot].items.is_empty()) {
            ranges = vec![0..0; firsts.len()];
            for session in self.sessions() {
                let start = all.len();
                all.extend_from_slice(
                    self.table.parts[session.part as usize].all_values[slot].get(self.entry(session)),
                );
                ranges[session.row()] = start..all.len();
            }
        }

        let mut is_used = vec![false; texts.count()];
        for code in self.sessions().map(|session| firsts[session.row()]).chain(all.iter().copied()).chain([0]) {
            is_used[code as usize] = true;
        }
        let mut used: Vec<(&str, usize)> = texts.iter().zip(0..).filter(|&(_, code)| is_used[code]).collect();
        used.par_sort_unstable();
        let mut ranks = vec![0; texts.count()];
        for (&(_, code), rank) in used.iter().zip(0..) {
            ranks[code] = rank;
        }
        for code in firsts.iter_mut().chain(&mut all) {
            *code = ranks[*code as usize];
        }
        let texts = used.into_iter().map(|(text, _)| text).collect();
        Some(Coded { texts, decimal: self.table.attributes[slot].decimal, firsts, all, ranges })
    }
}
