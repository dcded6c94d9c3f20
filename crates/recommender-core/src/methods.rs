//! The two halves of a strategy, known by name.

use std::fmt;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::policy::Method;
use crate::{Strategy, outside, policies};

/// Which of the cases that satisfy the critique is shown next.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ranking(pub(crate) &'static Method);

/// Which compound critiques are offered.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Selector(pub(crate) &'static Method);

impl Ranking {
    pub const SIMILARITY: Self = Self(&policies::similarity::SIMILARITY);
    /// Answered by the strategy's [`Outside`], which may make the offers too.
    pub const HTTP: Self = Self(&outside::HTTP);
    /// Answered by the strategy's [`Outside`].
    pub const PYTHON: Self = Self(&outside::PYTHON);

    /// Those of the built-in strategies, each once.
    pub fn all_built_in() -> Vec<Self> {
        distinct(Strategy::all_built_in().map(|strategy| strategy.ranking))
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::all_built_in().into_iter().find(|ranking| ranking.name() == name)
    }

    pub fn name(self) -> &'static str {
        self.0.name
    }
}

impl Selector {
    pub const NONE: Self = Self(&policies::no_offers::NONE);
    pub const LOW_SUPPORT: Self = Self(&policies::support::LOW_SUPPORT);
    /// Answered by the strategy's [`Outside`].
    pub const PYTHON: Self = Self(&outside::PYTHON);

    /// Those of the built-in strategies, each once.
    pub fn all_built_in() -> Vec<Self> {
        distinct(Strategy::all_built_in().map(|strategy| strategy.selector))
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::all_built_in().into_iter().find(|selector| selector.name() == name)
    }

    pub fn name(self) -> &'static str {
        self.0.name
    }

    pub fn uses_alpha(self) -> bool {
        self.0.uses_alpha
    }

    /// Whether it picks from the candidates that reach `min-support`.
    pub fn mines(self) -> bool {
        self.0.mines
    }
}

fn distinct<T: PartialEq>(all: impl Iterator<Item = T>) -> Vec<T> {
    let mut kept = Vec::new();
    for one in all {
        if !kept.contains(&one) {
            kept.push(one);
        }
    }
    kept
}

impl PartialEq for Method {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl fmt::Debug for Method {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.name)
    }
}

impl Serialize for Ranking {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl Serialize for Selector {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

/// Reads a method's name. Results name outside methods too, but a message suggests only the built-in ones.
fn read_method<'de, D: Deserializer<'de>>(
    deserializer: D,
    built_in: Vec<&'static Method>,
) -> Result<&'static Method, D::Error> {
    let name = String::deserialize(deserializer)?;
    let mut known = built_in.iter().copied().chain([&outside::HTTP, &outside::PYTHON]);
    known.find(|method| method.name == name).ok_or_else(|| {
        let names: Vec<String> = built_in.iter().map(|method| format!("`{}`", method.name)).collect();
        D::Error::custom(format!("unknown variant `{name}`, expected one of {}", names.join(", ")))
    })
}

impl<'de> Deserialize<'de> for Ranking {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        read_method(deserializer, Self::all_built_in().iter().map(|ranking| ranking.0).collect()).map(Self)
    }
}

impl<'de> Deserialize<'de> for Selector {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        read_method(deserializer, Self::all_built_in().iter().map(|selector| selector.0).collect()).map(Self)
    }
}
