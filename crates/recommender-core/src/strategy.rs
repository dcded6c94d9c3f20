use crate::{Critique, Error, Ranking, Selector};

/// A ranking and a selector, with their settings.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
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
    /// For the random selector.
    pub seed: u64,
}

const BUILT_IN: [(&str, Ranking, Selector); 11] = [
    ("unit", Ranking::Similarity, Selector::None),
    ("standard", Ranking::Similarity, Selector::LowSupport),
    ("standard-diversity", Ranking::Similarity, Selector::Diversity),
    ("incremental", Ranking::Incremental, Selector::LowSupport),
    ("incremental-diversity", Ranking::Incremental, Selector::Diversity),
    ("feature-overlap", Ranking::Similarity, Selector::FeatureOverlap),
    ("case-overlap", Ranking::Similarity, Selector::CaseOverlap),
    ("informed", Ranking::Informed, Selector::Informed),
    ("experience", Ranking::Experience, Selector::LowSupport),
    ("high-support", Ranking::Similarity, Selector::HighSupport),
    ("random", Ranking::Similarity, Selector::Random),
];

impl Strategy {
    pub const MAX_OFFERS: usize = 32;

    /// A strategy with the default settings.
    pub fn new(name: &str, ranking: Ranking, selector: Selector) -> Self {
        Self { name: name.into(), ranking, selector, k: 3, min_support: 0.25, max_size: 3, alpha: 0.5, seed: 0 }
    }

    pub fn all_built_in() -> impl Iterator<Item = Self> {
        BUILT_IN.into_iter().map(|(name, ranking, selector)| Self::new(name, ranking, selector))
    }

    pub fn built_in(name: &str) -> Option<Self> {
        Self::all_built_in().find(|strategy| strategy.name == name)
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        let rules = [
            ((1..=Self::MAX_OFFERS).contains(&self.k), "k", "from 1 to 32"),
            ((0.0..=1.0).contains(&self.min_support), "min-support", "from 0 to 1"),
            ((2..=Critique::MAX_PARTS).contains(&self.max_size), "max-size", "from 2 to 7"),
            ((0.0..=1.0).contains(&self.alpha), "alpha", "from 0 to 1"),
        ];
        match rules.into_iter().find(|(holds, ..)| !holds) {
            Some((_, setting, allowed)) => Err(Error::BadSetting { strategy: self.name.clone(), setting, allowed }),
            None => Ok(()),
        }
    }
}
