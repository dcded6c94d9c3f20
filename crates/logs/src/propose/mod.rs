//! Proposes how to read a log. `init` and the hints in messages both come from here.
//!
//! 1. A [`sample`] of the rows is loaded as text, once for each place where the turns could be.
//! 2. A [`draft`] finds a column for each role, by its [`names`] and by its values. Each role has a file.
//! 3. A [`rehearsal`] really reads the log that way, and mends the draft where that fails.

mod actions;
mod draft;
mod groups;
mod names;
mod order;
mod outcomes;
mod preview;
mod rehearsal;
mod sample;
mod sessions;
mod setting;
mod sides;
mod words;

use critlab_recommender_core::Catalogue;
use critlab_tables::{Result, Source, Watch};

pub use preview::{GroupPreview, Preview, SessionPreview};
pub use setting::{Certainty, Change, Setting};

use crate::{LogOptions, Role, SessionTable, hints};
use draft::Draft;
pub(crate) use names::is_named_for;
pub(crate) use rehearsal::read_sample;
use sample::Sample;

/// No more of a document's arrays are tried as its turns.
const MOST_PLACES: usize = 5;

/// How much of a log a proposal is tried on.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Extent {
    Sample,
    Whole,
}

/// What to add to the options that were given. It never overrules one of those.
#[derive(Clone)]
pub struct Proposal {
    pub settings: Vec<Setting>,
    /// What could not be told, and has no setting to stand beside.
    pub doubts: Vec<String>,
    given: LogOptions,
    /// The given options, with the settings that are more than offers.
    options: LogOptions,
    /// A column that seems to say who speaks, whether or not the user's side could be told.
    pub(crate) sides: Option<String>,
    /// The column of what was said.
    talk: Option<String>,
    /// The rows stand in another order than their cycle numbers give.
    is_shuffled: bool,
    /// Most rows have many actions, so the turns may lie deeper in the documents.
    lumps_turns: bool,
    is_cut_short: bool,
}

/// A proposal, and the sessions that it gave.
pub(crate) struct Tried {
    pub proposal: Proposal,
    pub table: SessionTable,
}

impl Proposal {
    /// The best reading of a whole log, and what it gives. A `catalogue` tells which column has the items.
    pub fn of_log(
        sources: &[Source],
        given: &LogOptions,
        catalogue: Option<&Catalogue>,
        watch: &Watch,
    ) -> Result<(Self, Preview)> {
        let Tried { proposal, table } =
            propose(sources, given, catalogue, Extent::Whole, watch).map_err(hints::without_init)?;
        let preview = Preview::new(table, &proposal, sources, watch)?;
        Ok((proposal, preview))
    }

    fn new(given: &LogOptions) -> Self {
        Self {
            settings: Vec::new(),
            doubts: Vec::new(),
            given: given.clone(),
            options: given.clone(),
            sides: None,
            talk: None,
            is_shuffled: false,
            lumps_turns: false,
            is_cut_short: false,
        }
    }

    fn add(&mut self, certainty: Certainty, change: Change, reason: impl Into<String>) {
        if certainty != Certainty::Offer {
            change.apply(&mut self.options);
        }
        self.settings.push(Setting { change, certainty, reason: reason.into() });
    }

    /// Takes back the column that was proposed for a role, and returns its name.
    fn withdraw(&mut self, role: Role) -> Option<String> {
        let name = self.options.columns.get(&role).filter(|_| !self.given.columns.contains_key(&role))?.clone();
        self.settings.retain(|setting| !matches!(setting.change, Change::Column(of, _) if of == role));
        self.options.columns.remove(&role);
        Some(name)
    }
}

pub(crate) fn propose(
    sources: &[Source],
    given: &LogOptions,
    catalogue: Option<&Catalogue>,
    extent: Extent,
    watch: &Watch,
) -> Result<Tried> {
    let attempt = |start: Proposal| {
        let sample = Sample::read(sources, &start.options, watch)?;
        let proposal = Draft::new(&sample, start).complete(sources, catalogue, extent, watch)?;
        rehearsal::rehearse(proposal, sources, Extent::Sample, watch)
    };
    let mut best = attempt(Proposal::new(given));
    for start in other_starts(sources, given, merit(&best), watch) {
        if merit(&best) == Merit::HasSpeakers {
            break;
        }
        let other = attempt(start);
        if merit(&other) > merit(&best) {
            best = other;
        }
    }
    let best = best?;
    if extent == Extent::Whole && best.proposal.is_cut_short {
        return rehearsal::rehearse(best.proposal, sources, extent, watch);
    }
    Ok(best)
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Merit {
    Unreadable,
    Faulty,
    LumpsTurns,
    Works,
    HasSpeakers,
}

fn merit(tried: &Result<Tried>) -> Merit {
    match tried {
        Err(_) => Merit::Unreadable,
        Ok(tried) if !tried.works() => Merit::Faulty,
        Ok(tried) if tried.proposal.lumps_turns && tried.proposal.sides.is_none() => Merit::LumpsTurns,
        Ok(tried) if tried.proposal.sides.is_none() => Merit::Works,
        Ok(_) => Merit::HasSpeakers,
    }
}

/// The ways to find a log's rows, besides the one that the readers choose by themselves.
fn other_starts(sources: &[Source], given: &LogOptions, so_far: Merit, watch: &Watch) -> Vec<Proposal> {
    let starting_with = |certainty, change, reason: &str| {
        let mut proposal = Proposal::new(given);
        proposal.add(certainty, change, reason);
        proposal
    };
    if given.read.entree || given.read.turns.is_some() || so_far == Merit::HasSpeakers {
        return Vec::new();
    } else if so_far < Merit::Works && sample::is_entree(sources, watch) {
        return vec![starting_with(Certainty::Sure, Change::Entree, "each line is a session of Entree")];
    }
    let places = sample::places_of_turns(sources, given);
    let reason = format!("the turns could be in {}", critlab_tables::quoted_list(&places));
    let certainty = if places.len() == 1 { Certainty::Sure } else { Certainty::Guess };
    places.into_iter().take(MOST_PLACES).map(|path| starting_with(certainty, Change::Turns(path), &reason)).collect()
}
