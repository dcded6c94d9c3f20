//! A setting with a list of values makes one strategy for each value.

use critlab_analysis::MAX_GROUPS;
use critlab_recommender_core::Strategy;

use crate::Result;
use crate::error::require;
use crate::settings::StrategyChoice;

/// A setting that can be swept.
pub(super) struct Dial {
    name: &'static str,
    pub values: fn(&StrategyChoice) -> Vec<f64>,
    matters_to: fn(&Strategy) -> bool,
    pub set: fn(&mut Strategy, f64),
}

pub(super) static DIALS: [Dial; 4] = [
    Dial {
        name: "alpha",
        values: |choice| choice.alpha.clone(),
        matters_to: |strategy| strategy.selector.uses_alpha(),
        set: |strategy, value| strategy.alpha = value,
    },
    Dial {
        name: "k",
        values: |choice| choice.k.iter().map(|&k| k as f64).collect(),
        matters_to: Strategy::makes_offers,
        set: |strategy, value| strategy.k = value as usize,
    },
    Dial {
        name: "min-support",
        values: |choice| choice.min_support.clone(),
        matters_to: |strategy| strategy.selector.mines(),
        set: |strategy, value| strategy.min_support = value,
    },
    Dial {
        name: "max-size",
        values: |choice| choice.max_size.iter().map(|&size| size as f64).collect(),
        matters_to: |strategy| strategy.selector != critlab_recommender_core::Selector::NONE,
        set: |strategy, value| strategy.max_size = value as usize,
    },
];

impl Dial {
    /// Replaces each strategy that this setting matters to by one for each of its values, if it has several.
    pub fn sweep(&self, strategies: Vec<Strategy>, choice: &StrategyChoice) -> Result<Vec<Strategy>> {
        let values = (self.values)(choice);
        if values.len() < 2 {
            return Ok(strategies);
        }
        let (affected, mut swept): (Vec<_>, Vec<_>) = strategies.into_iter().partition(self.matters_to);
        require(!affected.is_empty(), self.name, "one value here, since none of these strategies uses it")?;
        let groups = affected.len() * values.len() + swept.len();
        require(groups <= MAX_GROUPS, self.name, "a shorter list: the sweep is past the limit of 1,000 groups")?;
        for strategy in &affected {
            for &value in &values {
                let name = format!("{} {}={value}", strategy.name, self.name);
                let mut variant = Strategy { name, ..strategy.clone() };
                (self.set)(&mut variant, value);
                swept.push(variant);
            }
        }
        Ok(swept)
    }
}

/// A name such as `standard k=5`, taken apart.
pub(super) struct SweptName<'a> {
    pub stem: &'a str,
    pub dial: &'static Dial,
    pub value: f64,
}

pub(super) fn split_swept(name: &str) -> Option<SweptName<'_>> {
    let (stem, last_word) = name.rsplit_once(' ')?;
    let (setting, value) = last_word.split_once('=')?;
    Some(SweptName { stem, dial: DIALS.iter().find(|dial| dial.name == setting)?, value: value.parse().ok()? })
}
