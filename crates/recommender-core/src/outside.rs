//! Recommenders that are not part of critlab. The engine does no I/O, so whoever reaches one supplies its [`Policy`].

use std::fmt;
use std::sync::Arc;

use crate::policy::Method;
use crate::{Case, Catalogue, Critique, Policy, Setup};

/// Makes a policy for each [`Session`](crate::Session) of a strategy.
pub trait OutsideRecommender: Send + Sync {
    fn policy<'a>(&self, setup: Setup<'a>) -> Box<dyn Policy + 'a>;

    /// How many of its sessions should run at the same time.
    fn calls_at_once(&self) -> usize;
}

/// A strategy's handle on its outside recommender.
#[derive(Clone)]
pub struct Outside(pub Arc<dyn OutsideRecommender>);

impl fmt::Debug for Outside {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("Outside")
    }
}

impl PartialEq for Outside {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

fn build(setup: Setup<'_>) -> Box<dyn Policy + '_> {
    let outside = setup.strategy.outside.as_ref().expect("a checked strategy has its outside recommender");
    outside.0.policy(setup)
}

pub(crate) const HTTP: Method = Method { reads_offers: true, offers_first: true, ..Method::new("http", build) };
pub(crate) const PYTHON: Method = Method { reads_offers: true, mines: true, ..Method::new("python", build) };

/// One answered cycle, as an outside recommender is told of it.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct PastCycle {
    pub item: String,
    pub offered: Vec<String>,
    pub action: &'static str,
    pub critique: Option<String>,
}

/// How often a session showed a case that no built-in strategy would.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Departures {
    /// Cases that were shown before in the session.
    pub repeated_item: u64,
    /// Cases that do not satisfy the critique which they answer.
    pub broken_critique: u64,
}

impl Departures {
    pub fn merge(&mut self, other: Self) {
        self.repeated_item += other.repeated_item;
        self.broken_critique += other.broken_critique;
    }
}

impl Catalogue {
    /// The case that an outside recommender names, or what is wrong with its answer.
    pub fn answered_item(&self, id: &str) -> Result<Case, String> {
        self.find(id).ok_or_else(|| format!("the item `{id}` is not in the catalogue"))
    }

    /// The offers that an outside recommender gives as texts, or what is wrong with them.
    pub fn answered_offers(&self, texts: &[String], k: usize) -> Result<Vec<Critique>, String> {
        if texts.len() > k {
            return Err(format!("it made {} offers, and k is {k}", texts.len()));
        }
        let mut critiques = Vec::new();
        for text in texts {
            let critique = self.parse_critique(text).map_err(|cause| format!("the offer `{text}` is bad: {cause}"))?;
            if critiques.contains(&critique) {
                return Err(format!("it made the offer `{text}` twice"));
            }
            critiques.push(critique);
        }
        Ok(critiques)
    }
}
