//! A strategy is a name for a ranking, a selector and their settings.

use serde::{Deserialize, Serialize};

use crate::mining::possible_candidates;
use crate::policies::BUILT_IN;
use crate::{CANDIDATE_BUDGET, Catalogue, Critique, Error, Outside, Ranking, Selector};

/// A ranking and a selector, with their settings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Strategy {
    pub name: String,
    pub ranking: Ranking,
    pub selector: Selector,
    /// The number of compound critiques offered.
    pub k: usize,
    /// The share of the remaining cases that a candidate must cover.
    pub min_support: f64,
    /// The most parts in a compound critique.
    pub max_size: usize,
    /// The weight of low support against diversity, for the overlap selectors.
    pub alpha: f64,
    /// For the random selector and for outside recommenders.
    pub seed: u64,
    /// What answers for a ranking or selector that is not built in.
    #[serde(skip)]
    pub outside: Option<Outside>,
}

impl Strategy {
    pub const MAX_OFFERS: usize = 32;

    /// A strategy with the default settings.
    pub fn new(name: &str, ranking: Ranking, selector: Selector) -> Self {
        let name = name.to_owned();
        Self { name, ranking, selector, k: 3, min_support: 0.25, max_size: 3, alpha: 0.5, seed: 0, outside: None }
    }

    pub fn all_built_in() -> impl Iterator<Item = Self> {
        BUILT_IN.iter().map(|&(name, ranking, selector)| Self::new(name, Ranking(ranking), Selector(selector)))
    }

    pub fn built_in(name: &str) -> Option<Self> {
        Self::all_built_in().find(|strategy| strategy.name == name)
    }

    /// Whether its ranking or its selector is not critlab's.
    pub fn is_outside(&self) -> bool {
        [Ranking::HTTP, Ranking::PYTHON].contains(&self.ranking) || self.selector == Selector::PYTHON
    }

    /// How many sessions its outside recommender should be given at the same time.
    pub fn calls_at_once(&self) -> Option<usize> {
        self.outside.as_ref().map(|outside| outside.0.calls_at_once())
    }

    /// Whether it is pointless without past sessions to learn from.
    pub fn needs_history(&self) -> bool {
        self.ranking.0.needs_history || self.selector.0.needs_history
    }

    /// Whether it learns from the offers that the user saw.
    pub fn reads_offers(&self) -> bool {
        self.ranking.0.reads_offers || self.selector.0.reads_offers
    }

    pub fn makes_offers(&self) -> bool {
        self.selector != Selector::NONE || self.ranking.0.offers_first
    }

    pub fn uses_seed(&self) -> bool {
        self.selector.0.uses_seed || self.is_outside()
    }

    pub(crate) fn check(&self, catalogue: &Catalogue) -> Result<(), Error> {
        let require = |holds: bool, setting, allowed| match holds {
            true => Ok(()),
            false => Err(Error::BadSetting { strategy: self.name.clone(), setting, allowed }),
        };
        require((1..=Self::MAX_OFFERS).contains(&self.k), "k", "from 1 to 32")?;
        require((0.0..=1.0).contains(&self.min_support), "min-support", "from 0 to 1")?;
        require((2..=Critique::MAX_PARTS).contains(&self.max_size), "max-size", "from 2 to 7")?;
        require((0.0..=1.0).contains(&self.alpha), "alpha", "from 0 to 1")?;
        require(self.outside.is_some() || !self.is_outside(), "its ranking and selector", "built in or supplied")?;

        let features = catalogue.features().len();
        let candidates = possible_candidates(features, self.max_size);
        if self.selector != Selector::NONE && candidates > CANDIDATE_BUDGET as f64 {
            return Err(Error::OverBudget { features, max_size: self.max_size, candidates });
        }
        Ok(())
    }
}
