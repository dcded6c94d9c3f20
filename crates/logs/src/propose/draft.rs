//! A proposal in the making, and the sample that it is drawn from.

use std::cmp::Reverse;

use critlab_recommender_core::Catalogue;
use critlab_tables::{Result, Source, Watch};

use super::names::{Fit, fit, has_word};
use super::sample::{Column, Groups, Sample};
use super::{Certainty, Change, Extent, Proposal};
use crate::Role;

const TALK_NAMES: &str = "text utterance utt content message query";

pub(super) struct Draft<'s> {
    pub sample: &'s Sample,
    pub proposal: Proposal,
    pub sessions: Groups,
    /// The same, without the other side's rows.
    pub turns: Groups,
}

#[derive(Clone, Copy)]
pub(super) struct Candidate<'s> {
    pub column: &'s Column,
    pub fit: Fit,
}

impl Candidate<'_> {
    pub fn certainty(self) -> Certainty {
        if self.fit >= Fit::Near { Certainty::Sure } else { Certainty::Guess }
    }
}

impl<'s> Draft<'s> {
    pub fn new(sample: &'s Sample, proposal: Proposal) -> Self {
        let proposal = Proposal { is_cut_short: sample.is_cut_short, ..proposal };
        Self { sample, proposal, sessions: Groups::default(), turns: Groups::default() }
    }

    /// Each step leans on those before it.
    pub fn complete(
        mut self,
        sources: &[Source],
        catalogue: Option<&Catalogue>,
        extent: Extent,
        watch: &Watch,
    ) -> Result<Proposal> {
        if self.proposal.options.read.entree {
            return Ok(self.proposal);
        }
        if let Some(path) = self.sample.turns.clone().filter(|_| self.proposal.options.read.turns.is_none()) {
            self.proposal.add(Certainty::Sure, Change::Turns(path), "each record here is a row");
        }
        let is_talk = |column: &&Column| has_word(&column.name, TALK_NAMES) && !column.is_numeric();
        let columns = self.sample.columns.iter();
        let talk = columns
            .filter(|column| is_talk(column) || column.is_prose())
            .max_by_key(|column| (column.is_prose(), column.distinct()));
        self.proposal.talk = talk.map(|column| column.name.clone());

        self.find_sessions();
        if self.sessions.neighbours().next().is_none() && self.find_counts() {
            self.find_groups();
            self.offer_metrics();
            return Ok(self.proposal);
        }
        self.find_sides();
        self.find_time();
        self.find_critiques();
        self.find_items(catalogue);
        self.find_actions();
        self.find_cycles();
        self.find_groups();
        self.explain_words(sources, extent, watch)?;
        self.find_ending();
        self.offer_metrics();
        Ok(self.proposal)
    }

    /// The column that has a role so far, by an option or by its name.
    pub fn column(&self, role: Role) -> Option<&'s Column> {
        self.sample.column(self.proposal.options.column(role)?)
    }

    pub fn is_given(&self, role: Role) -> bool {
        self.proposal.given.columns.contains_key(&role)
    }

    /// The columns that have no role yet.
    pub fn free(&self) -> impl Iterator<Item = &'s Column> + Clone + use<'s> {
        let taken = Role::all().filter_map(|role| self.column(role)).map(|column| &column.name);
        let taken: Vec<String> = taken.chain(&self.proposal.sides).cloned().collect();
        self.sample.columns.iter().filter(move |column| column.distinct() > 0 && !taken.contains(&column.name))
    }

    /// The free columns whose names suit a role, the best first.
    pub fn named(&self, role: Role) -> impl Iterator<Item = Candidate<'s>> + Clone + use<'s> {
        let mut found: Vec<_> = self.free().filter_map(|column| Some((column, fit(role, &column.name)?))).collect();
        found.sort_by_key(|&(_, (fit, place))| (Reverse(fit), place));
        found.into_iter().map(|(column, (fit, _))| Candidate { column, fit })
    }

    /// Whether a role needs no column to be found. One that has it by name alone loses it unless it `suits`.
    pub fn is_settled(&mut self, role: Role, suits: impl Fn(&Column) -> bool, otherwise: &str) -> bool {
        match self.column(role) {
            _ if self.is_given(role) => true,
            Some(column) if column.distinct() == 0 || suits(column) => true,
            Some(column) => {
                let reason = format!("the column `{}` {otherwise}", column.name);
                self.proposal.add(Certainty::Guess, Change::Column(role, String::new()), reason);
                false
            }
            None => false,
        }
    }

    pub fn give(&mut self, role: Role, column: &Column, certainty: Certainty, reason: impl Into<String>) {
        if certainty != Certainty::Offer {
            self.proposal.withdraw(role);
        } else if self.proposal.options.columns.contains_key(&role) {
            return;
        }
        self.proposal.add(certainty, Change::Column(role, column.name.clone()), reason);
    }
}
