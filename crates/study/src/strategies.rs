//! From strategies' names to strategies: built in, defined in `critlab.toml`, combined with `+`, or swept.

use critlab_analysis::MAX_GROUPS;
use critlab_recommender_core::{Catalogue, History, Ranking, Recommender, Selector, Strategy};
use critlab_tables::{Problem, quoted_list};
use serde::Deserialize;
use serde::de::IntoDeserializer;

use crate::error::require;
use crate::settings::StrategyChoice;
use crate::{Error, Result};

/// What `[strategies.NAME]` holds. For a built-in name, all of it is optional.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct StrategySettings {
    ranking: Option<Ranking>,
    selector: Option<Selector>,
    k: Option<usize>,
    min_support: Option<f64>,
    max_size: Option<usize>,
    alpha: Option<f64>,
}

/// A setting that can be swept: its name, whether it matters to a selector, and how to set it.
type Dial = (&'static str, fn(Selector) -> bool, fn(&mut Strategy, f64));

const DIALS: [Dial; 4] = [
    ("alpha", Selector::uses_alpha, |strategy, value| strategy.alpha = value),
    ("k", |selector| selector != Selector::None, |strategy, value| strategy.k = value as usize),
    ("min-support", Selector::mines, |strategy, value| strategy.min_support = value),
    ("max-size", |selector| selector != Selector::None, |strategy, value| strategy.max_size = value as usize),
];

fn named<'a, T: Deserialize<'a>>(name: &'a str) -> Option<T> {
    T::deserialize(IntoDeserializer::<serde::de::value::Error>::into_deserializer(name)).ok()
}

impl StrategyChoice {
    fn dial_values(&self) -> [Vec<f64>; 4] {
        let whole = |values: &[usize]| values.iter().map(|&value| value as f64).collect();
        [self.alpha.clone(), whole(&self.k), self.min_support.clone(), whole(&self.max_size)]
    }

    /// Also reads the names that a sweep gives, such as `standard k=5`.
    pub fn find_strategy(&self, name: &str) -> Option<Strategy> {
        let swept = name
            .rsplit_once(' ')
            .filter(|_| !self.strategies.contains_key(name))
            .and_then(|(rest, last)| Some((rest, last.split_once('=')?)));
        if let Some((rest, (setting, value))) = swept {
            let mut strategy = Strategy { name: name.into(), ..self.find_strategy(rest)? };
            DIALS.iter().find(|dial| dial.0 == setting)?.2(&mut strategy, value.parse().ok()?);
            return Some(strategy);
        }
        let (own, lower) = (self.strategies.get(name), name.to_lowercase());
        let combined = || {
            lower
                .split_once('+')
                .and_then(|(ranking, selector)| Some(Strategy::new(name, named(ranking)?, named(selector)?)))
        };
        let defined = || own.map(|_| Strategy::new(name, Ranking::Similarity, Selector::LowSupport));
        let (base, own) =
            (Strategy::built_in(&lower).or_else(combined).or_else(defined)?, own.cloned().unwrap_or_default());
        let mut strategy = Strategy {
            name: name.into(),
            ranking: own.ranking.unwrap_or(base.ranking),
            selector: own.selector.unwrap_or(base.selector),
            k: own.k.unwrap_or(base.k),
            min_support: own.min_support.unwrap_or(base.min_support),
            max_size: own.max_size.unwrap_or(base.max_size),
            alpha: own.alpha.unwrap_or(base.alpha),
            seed: self.seed,
            outside: None,
        };
        DIALS
            .iter()
            .zip(self.dial_values())
            .filter(|(_, values)| values.len() == 1)
            .for_each(|(dial, values)| dial.2(&mut strategy, values[0]));
        Some(strategy)
    }

    fn known_names(&self) -> Vec<String> {
        let own = self.strategies.keys().filter(|name| Strategy::built_in(name).is_none()).cloned();
        Strategy::all_built_in().map(|strategy| strategy.name).chain(own).collect()
    }

    /// Those asked for, or else every one that can run, with each list of settings swept.
    pub fn chosen_strategies(&self, has_history: bool) -> Result<Vec<Strategy>> {
        let unknown = |name| {
            Error::Usage(format!(
                "`{name}` is not a strategy; give RANKING+SELECTOR, or one of {}",
                quoted_list(self.known_names())
            ))
        };
        let names = if self.strategy.is_empty() { self.known_names() } else { self.strategy.clone() };
        let mut chosen: Vec<Strategy> = names
            .iter()
            .map(|name| self.find_strategy(name.trim()).ok_or_else(|| unknown(name)))
            .collect::<Result<_>>()?;
        let can_run = |strategy: &Strategy| has_history || strategy.ranking != Ranking::Experience;
        if !self.strategy.is_empty() && !chosen.iter().all(can_run) {
            return Err(Error::Usage(
                "the `experience` ranking learns from past sessions; give their log with --history".into(),
            ));
        }
        chosen.retain(can_run);
        for ((setting, matters, set), values) in
            DIALS.iter().zip(self.dial_values()).filter(|(_, values)| values.len() > 1)
        {
            let (affected, others): (Vec<_>, Vec<_>) =
                chosen.into_iter().partition(|strategy| matters(strategy.selector));
            require(!affected.is_empty(), setting, "one value here, since none of these strategies uses it")?;
            require(
                affected.len() * values.len() + others.len() <= MAX_GROUPS,
                setting,
                "a shorter list: the sweep is past the limit of 1,000 groups",
            )?;
            let swept = |(strategy, &value): (&Strategy, &f64)| {
                let mut strategy =
                    Strategy { name: format!("{} {setting}={value}", strategy.name), ..strategy.clone() };
                set(&mut strategy, value);
                strategy
            };
            chosen = affected
                .iter()
                .flat_map(|strategy| values.iter().map(move |value| (strategy, value)))
                .map(swept)
                .chain(others)
                .collect();
        }
        chosen.sort_by(|a, b| a.name.cmp(&b.name));
        chosen.dedup_by(|a, b| a.name.eq_ignore_ascii_case(&b.name));
        Ok(chosen)
    }
}

pub(crate) fn recommenders<'a>(
    catalogue: &'a Catalogue,
    strategies: Vec<Strategy>,
    history: Option<&'a History>,
) -> Result<Vec<Recommender<'a>>> {
    let refused = |error: critlab_recommender_core::Error| match error {
        critlab_recommender_core::Error::BadSetting { .. } => Error::Usage(error.to_string()),
        _ => Problem::new(error).into(),
    };
    strategies
        .into_iter()
        .map(|strategy| Ok(Recommender::new(catalogue, strategy).map_err(refused)?.with_history(history)))
        .collect()
}
