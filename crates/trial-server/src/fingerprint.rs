//! All that must stay the same for a database's sessions to belong to one trial.
//!
//! Stored trials are compared by these names and words, so neither may change. A setting that is newer than
//! format 1 adds to a value only when it is in use.

use std::collections::BTreeMap;

use critlab_recommender_core::random::{identity, mix};
use critlab_recommender_core::{Catalogue, Feature, Strategy};
use serde::Serialize;

use crate::{Occasion, Question, QuestionKind, Trial};

/// Each part's name, and its value or a digest of it.
pub(crate) type Fingerprint = BTreeMap<String, String>;

const DIGEST: &str = "digest ";
const QUESTIONS: &str = "the list of questions and scales";

fn digest(parts: impl Iterator<Item = u64>) -> String {
    format!("{DIGEST}{:016x}", mix(parts))
}

fn word(value: impl Serialize) -> String {
    serde_json::to_string(&value).unwrap_or_default().replace('"', "")
}

fn question_word(question: &Question) -> String {
    let form = match question.kind() {
        QuestionKind::Rating => word(question.scale),
        other => word(other),
    };
    let mut words = vec![question.column.clone(), form];
    if question.when != Occasion::Task {
        words.push(word(question.when));
    }
    word(words)
}

fn type_word(feature: &Feature) -> String {
    let mut words = vec![word(feature.kind())];
    if feature.is_logarithmic {
        words.push("on a log scale".into());
    }
    if let Some(better) = feature.better {
        words.push(format!("with {} better", word(better)));
    }
    words.join(" ")
}

fn add_feature(parts: &mut Fingerprint, feature: &Feature, cases: usize) {
    let number = |case| match feature.value(case) {
        value if !feature.kind().is_ordered() || value.is_nan() => identity(&feature.display(value)),
        value => value.to_bits(),
    };
    let mut add =
        |part, value| parts.insert(format!("the {part} of the catalogue's feature `{}`", feature.name), value);
    add("column", digest((0..cases).map(number)));
    add("type", type_word(feature));
    add("weight", word(feature.weight));
}

fn add_catalogue(parts: &mut Fingerprint, catalogue: &Catalogue) {
    let ids = (0..catalogue.size()).map(|case| identity(catalogue.id(case)));
    let names: Vec<&String> = catalogue.features().iter().map(|feature| &feature.name).collect();
    parts.insert("the catalogue's number of cases".into(), word(catalogue.size()));
    parts.insert("the catalogue's list of ids".into(), digest(ids));
    parts.insert("the catalogue's list of features".into(), word(names));
    for feature in catalogue.features() {
        add_feature(parts, feature, catalogue.size());
    }
}

fn add_strategy(parts: &mut Fingerprint, strategy: &Strategy, trial: &Trial) {
    let mut add = |part, value| parts.insert(format!("the {part} of strategy `{}`", strategy.name), value);
    add("ranking", word(strategy.ranking));
    add("selector", word(strategy.selector));
    add("k", word(strategy.k));
    add("min-support", word(strategy.min_support));
    add("max-size", word(strategy.max_size));
    add("alpha", word(strategy.alpha));
    if strategy.uses_seed() {
        add("seed", word(strategy.seed));
    }
    if let Some(history) = trial.history.as_ref().filter(|_| strategy.needs_history()) {
        add("history", digest(history.digest()));
    }
}

pub(crate) fn of(trial: &Trial) -> Fingerprint {
    let design = &trial.design;
    let names: Vec<&String> = trial.strategies.iter().map(|strategy| &strategy.name).collect();
    let pairs = design.pairs(&trial.catalogue, trial.seed).unwrap_or_default();
    let pair_ends = pairs.iter().flat_map(|pair| [pair.start as u64, pair.target as u64]);
    let mut parts = Fingerprint::from([
        ("the list of strategies".into(), word(names)),
        ("the list of start-target pairs, which the seed draws,".into(), digest(pair_ends)),
        ("the showing of targets".into(), word(design.targets)),
        ("the unit of assignment".into(), word(design.assign)),
        (QUESTIONS.into(), word(design.questions.iter().map(question_word).collect::<Vec<_>>())),
    ]);
    add_catalogue(&mut parts, &trial.catalogue);
    for strategy in &trial.strategies {
        add_strategy(&mut parts, strategy, trial);
    }
    parts
}

pub(crate) fn has_questions(fingerprint: &Fingerprint) -> bool {
    fingerprint.get(QUESTIONS).is_some_and(|list| list != "[]")
}

/// A part that only one of them has shows in a list that both have.
pub(crate) fn differences(stored: &Fingerprint, current: &Fingerprint) -> Vec<String> {
    let difference = |(name, was): (&String, &String)| match current.get(name)? {
        is if is == was => None,
        _ if was.starts_with(DIGEST) => Some(format!("{name} has changed")),
        is => Some(format!("{name} was {was}, and is now {is}")),
    };
    stored.iter().filter_map(difference).collect()
}
