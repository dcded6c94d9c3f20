//! From strategies' names to strategies: built in, defined in `critlab.toml`, combined with `+`, or swept.

mod address;
mod http;
mod sweep;

use std::sync::Arc;

use critlab_recommender_core::{Catalogue, History, Outside, Ranking, Recommender, Selector, Strategy};
use critlab_tables::{Problem, Watch, quoted_list};

use crate::settings::{StrategyChoice, StrategyDefinition};
use crate::{Error, Result, Study};
pub(crate) use address::{mark_urls_as_found, without_urls};
use http::HttpRecommender;
use sweep::{DIALS, split_swept};

impl StrategyChoice {
    /// The strategy behind a name in a log, also one that a sweep gives, such as `standard k=5`. An outside
    /// recommender is found only if the run names it, so that a log cannot have one called.
    pub fn find_strategy(&self, name: &str) -> Option<Strategy> {
        self.build(name).ok().flatten()
    }

    /// Those asked for, or else every one that can run by itself, with each list of settings swept.
    pub fn chosen_strategies(&self, has_history: bool) -> Result<Vec<Strategy>> {
        let mut chosen = Vec::new();
        for name in &self.strategy {
            let strategy = self.build(name.trim())?.ok_or_else(|| self.unknown(name))?;
            if strategy.needs_history() && !has_history {
                let ranking = strategy.ranking.name();
                let cause = format!("the `{ranking}` ranking learns from past sessions; give their log with --history");
                return Err(Error::Usage(cause));
            }
            chosen.push(strategy);
        }
        if self.strategy.is_empty() {
            for name in self.known_names() {
                chosen.extend(self.build(&name)?.filter(|strategy| has_history || !strategy.needs_history()));
            }
        }
        for dial in &DIALS {
            chosen = dial.sweep(chosen, self)?;
        }
        chosen.sort_by(|a, b| a.name.cmp(&b.name));
        chosen.dedup_by(|a, b| a.name.eq_ignore_ascii_case(&b.name));
        Ok(chosen)
    }

    /// `None` if the name is unknown, or is that of an outside recommender which the run does not name.
    fn build(&self, name: &str) -> Result<Option<Strategy>> {
        let definition = self.definition(name);
        if let (None, Some(swept)) = (definition, split_swept(name)) {
            let Some(mut strategy) = self.build(swept.stem)? else { return Ok(None) };
            strategy.name = name.into();
            (swept.dial.set)(&mut strategy, swept.value);
            return Ok(Some(strategy));
        }
        let mut strategy = match (predefined(name), definition) {
            (Some(strategy), _) => strategy,
            (None, Some(_)) => Strategy::new(name, Ranking::SIMILARITY, Selector::LOW_SUPPORT),
            (None, None) => return Ok(None),
        };
        strategy.name = name.into();
        strategy.seed = self.seed;
        if let Some(definition) = definition {
            definition.apply_to(&mut strategy);
            if strategy.is_outside() || definition.has_url() {
                if !self.is_named(name) {
                    return Ok(None);
                }
                connect(&mut strategy, definition)?;
            }
        }
        for dial in &DIALS {
            if let [value] = (dial.values)(self)[..] {
                (dial.set)(&mut strategy, value);
            }
        }
        Ok(Some(strategy))
    }

    fn definition(&self, name: &str) -> Option<&StrategyDefinition> {
        let in_any_case = || self.strategies.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
        self.strategies.get(name).or_else(|| in_any_case().map(|(_, definition)| definition))
    }

    /// Whether the run asks for this strategy, with or without swept settings after its name.
    fn is_named(&self, name: &str) -> bool {
        self.strategy.iter().any(|asked| {
            let mut stems = std::iter::successors(Some(asked.trim()), |asked| Some(split_swept(asked)?.stem));
            stems.any(|stem| stem.eq_ignore_ascii_case(name))
        })
    }

    fn known_names(&self) -> Vec<String> {
        let defined = self.strategies.keys().filter(|name| Strategy::built_in(name).is_none()).cloned();
        built_in_strategies().into_iter().chain(defined).collect()
    }

    fn unknown(&self, name: &str) -> Error {
        let known = self.known_names().iter().map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ");
        Error::Usage(format!("`{name}` is not a strategy; give RANKING+SELECTOR, or one of {known}"))
    }
}

pub fn built_in_strategies() -> Vec<String> {
    Strategy::all_built_in().map(|strategy| strategy.name).collect()
}

/// A built-in strategy, or `RANKING+SELECTOR`.
fn predefined(name: &str) -> Option<Strategy> {
    let name = name.to_lowercase();
    match name.split_once('+') {
        Some((ranking, selector)) => Some(Strategy::new(&name, Ranking::named(ranking)?, Selector::named(selector)?)),
        None => Strategy::built_in(&name),
    }
}

/// Gives a strategy its outside recommender. Nothing is called yet.
fn connect(strategy: &mut Strategy, definition: &StrategyDefinition) -> Result<()> {
    let refuse = |cause: String| Error::Usage(format!("strategy `{}`: {cause}", strategy.name));
    if definition.supplied.is_some() {
        strategy.outside.clone_from(&definition.supplied);
        return Ok(());
    }
    if !definition.has_url() {
        return Err(refuse("it needs a `url`, or a `critlab.Strategy` in Python on one machine".into()));
    }
    // A command may choose built-in strategies by default, which must never mean a call.
    if Strategy::built_in(&strategy.name.to_lowercase()).is_some() {
        return Err(refuse("a recommender with a `url` needs a name that is not built in".into()));
    }
    if definition.ranking.is_some_and(|ranking| ranking != Ranking::HTTP) {
        return Err(refuse("the recommender at `url` does the ranking, so `ranking` does not apply".into()));
    }
    let recommender = HttpRecommender::new(definition).map_err(refuse)?;
    strategy.ranking = Ranking::HTTP;
    strategy.selector = definition.selector.unwrap_or(Selector::NONE);
    strategy.outside = Some(Outside(Arc::new(recommender)));
    Ok(())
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

/// All that the sessions of one strategy need, checked.
pub struct Engine {
    pub catalogue: Catalogue,
    pub strategy: Strategy,
    pub history: Option<History>,
}

impl Study {
    /// Supplies what answers for a strategy whose ranking or selector is set to `python`.
    pub fn supply_recommender(&mut self, name: &str, recommender: Outside) {
        self.settings.strategies.strategies.entry(name.into()).or_default().supplied = Some(recommender);
    }

    /// For a caller that steps sessions by hand. The settings must choose one strategy.
    pub fn engine(&self, watch: &Watch) -> Result<Engine> {
        let (catalogue, _) = self.read_catalogue(watch)?;
        let history = self.read_history(&catalogue, watch)?;
        let chosen = self.settings.strategies.chosen_strategies(history.is_some())?;
        let [strategy] = chosen.as_slice() else {
            let names = quoted_list(chosen.iter().map(|strategy| &strategy.name));
            return Err(Error::Usage(format!("a recommender has one strategy, not {names}")));
        };
        recommenders(&catalogue, vec![strategy.clone()], None)?;
        Ok(Engine { catalogue, strategy: strategy.clone(), history })
    }
}
