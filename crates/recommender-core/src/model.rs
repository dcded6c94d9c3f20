//! The user model of incremental critiquing: past critiques, less those that later ones supersede.

use crate::cases::{Block, Cases, keep_blocks_whole};
use crate::{Case, Catalogue, Constraint};

#[derive(Clone, Debug, Default)]
pub(crate) struct Model {
    pub entries: Vec<Constraint>,
    /// The cases that satisfy each entry, then spare sets kept for later entries.
    sets: Vec<Cases>,
    /// For each block of cases, the binary digits of how many entries each case satisfies.
    tallies: Vec<Block>,
    digits: usize,
}

impl Model {
    pub fn add(&mut self, catalogue: &Catalogue, constraint: Constraint, satisfied_by: &Cases) {
        let mut kept = 0;
        for index in 0..self.entries.len() {
            if !catalogue.supersedes(&constraint, &self.entries[index]) {
                self.entries.swap(kept, index);
                self.sets.swap(kept, index);
                kept += 1;
            }
        }
        self.entries.truncate(kept);
        self.entries.push(constraint);
        match self.sets.get_mut(kept) {
            Some(spare) => spare.copy_from(satisfied_by),
            None => self.sets.push(satisfied_by.clone()),
        }
    }

    pub fn satisfied(&self, case: Case) -> usize {
        self.sets[..self.entries.len()].iter().filter(|set| set.contains(case)).count()
    }

    /// The share of the model that this many entries make.
    pub fn share(&self, satisfied: usize) -> f64 {
        satisfied as f64 / self.entries.len().max(1) as f64
    }

    /// Counts the entries that each case satisfies, for [`Self::tier`].
    pub fn count(&mut self, blocks: usize) {
        self.digits = (usize::BITS - self.entries.len().leading_zeros()).max(1) as usize;
        self.tallies.clear();
        self.tallies.resize(blocks * self.digits, Block::default());
        add_all(&self.sets[..self.entries.len()], self.digits, &mut self.tallies);
    }

    /// The cases of `among` that satisfy exactly this many entries.
    pub fn tier(&self, satisfied: usize, among: &Cases, out: &mut Cases) {
        equal_to(&self.tallies, self.digits, satisfied, among, out);
    }
}

vectorised! {
    fn add_all(sets: &[Cases], digits: usize, tallies: &mut [Block]) {
        for set in sets {
            for (tally, &block) in tallies.chunks_exact_mut(digits).zip(&set.0) {
                let mut carry = block;
                for digit in tally {
                    (*digit, carry) = (*digit ^ carry, *digit & carry);
                    keep_blocks_whole();
                }
            }
        }
    }
}

vectorised! {
    fn equal_to(tallies: &[Block], digits: usize, value: usize, among: &Cases, out: &mut Cases) {
        for ((block, tally), &among) in out.0.iter_mut().zip(tallies.chunks_exact(digits)).zip(&among.0) {
            *block = among;
            for (place, &digit) in tally.iter().enumerate() {
                *block = *block & !(digit ^ Block::filled(value >> place & 1 == 1));
                keep_blocks_whole();
            }
        }
    }
}
