//! All that must stay the same for a database's sessions to belong to one trial.

use std::collections::{BTreeMap, BTreeSet};

use critlab_recommender_core::random::{identity, mix};
use critlab_recommender_core::{Kind, Ranking, Selector};

use crate::Trial;

/// Each part's name, and its value or a digest of it.
pub(crate) type Fingerprint = BTreeMap<String, String>;

const DIGEST: &str = "digest ";

fn digest(parts: impl Iterator<Item = u64>) -> String {
    format!("{DIGEST}{:016x}", mix(parts))
}

fn word(value: impl serde::Serialize) -> String {
    serde_json::to_string(&value).unwrap_or_default().replace('"', "")
}

pub(crate) fn of(trial: &Trial) -> Fingerprint {
    let (catalogue, cases) = (&trial.catalogue, 0..trial.catalogue.size());
    let pairs = trial.design.pairs(catalogue, trial.seed).unwrap_or_default();
    let mut parts = Fingerprint::from([
        ("the catalogue's number of cases".into(), catalogue.size().to_string()),
        ("the catalogue's list of ids".into(), digest(cases.clone().map(|case| identity(catalogue.id(case))))),
        (
            "the catalogue's list of features".into(),
            word(catalogue.features().iter().map(|feature| &feature.name).collect::<Vec<_>>()),
        ),
        (
            "the list of strategies".into(),
            word(trial.strategies.iter().map(|strategy| &strategy.name).collect::<Vec<_>>()),
        ),
        (
            "the list of start-target pairs, which the seed draws,".into(),
            digest(pairs.iter().flat_map(|pair| [pair.start as u64, pair.target as u64])),
        ),
        ("the showing of targets".into(), word(trial.design.targets)),
        ("the unit of assignment".into(), word(trial.design.assign)),
        (
            "the list of questions and scales".into(),
            word(trial.design.questions.iter().map(|own| (&own.column, own.scale)).collect::<Vec<_>>()),
        ),
    ]);
    for feature in catalogue.features() {
        let value = |case| match feature.value(case) {
            value if feature.kind() == Kind::Nominal || value.is_nan() => identity(&feature.display(value)),
            value => value.to_bits(),
        };
        let own = [
            ("column", digest(cases.clone().map(value))),
            ("type", word(feature.kind())),
            ("weight", word(feature.weight)),
        ];
        parts.extend(
            own.map(|(part, value)| (format!("the {part} of the catalogue's feature `{}`", feature.name), value)),
        );
    }
    for own in &trial.strategies {
        let settings = [
            ("ranking", word(own.ranking)),
            ("selector", word(own.selector)),
            ("k", word(own.k)),
            ("min-support", word(own.min_support)),
        ];
        let more = [("max-size", word(own.max_size)), ("alpha", word(own.alpha))];
        let seed = (own.selector == Selector::Random).then(|| ("seed", word(own.seed)));
        let history = trial
            .history
            .as_ref()
            .filter(|_| own.ranking == Ranking::Experience)
            .map(|history| ("history", digest(history.digest())));
        parts.extend(
            settings
                .into_iter()
                .chain(more)
                .chain(seed)
                .chain(history)
                .map(|(part, value)| (format!("the {part} of strategy `{}`", own.name), value)),
        );
    }
    parts
}

/// A part that only one of them has shows in a list that both have.
pub(crate) fn differences(stored: &Fingerprint, current: &Fingerprint) -> Vec<String> {
    let names: BTreeSet<&String> = stored.keys().chain(current.keys()).collect();
    let difference = |name: &String| match (stored.get(name)?, current.get(name)?) {
        (was, is) if was == is => None,
        (was, _) if was.starts_with(DIGEST) => Some(format!("{name} has changed")),
        (was, is) => Some(format!("{name} was {was}, and is now {is}")),
    };
    names.into_iter().filter_map(difference).collect()
}
