//! One session, cycle by cycle, beside what another strategy would have shown and why.

use critlab_recommender_core::replay::follow;
use critlab_recommender_core::{Case, Recommender, Session};
use critlab_tables::{Problem, Result, quoted_list};

use super::Resolved;
use crate::ingest::{CleanSession, Role};

/// An item as the strategy scores it after a critique.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Weighed {
    pub item: String,
    /// `None` if it was shown before or breaks the critique.
    pub rank: Option<u32>,
    /// For `informed`, the probability that it is the item wanted.
    pub score: f64,
    pub similarity: f64,
    pub compatibility: Option<f64>,
    /// The earlier critiques that it does not satisfy.
    pub misses: Vec<String>,
    /// Each feature's part in the similarity.
    pub contributions: Vec<(String, f64)>,
}

#[derive(Clone, Debug, Default, PartialEq, serde::Serialize)]
pub struct TracedCycle {
    pub cycle: usize,
    pub item: String,
    pub action: String,
    pub critique: String,
    pub offered: String,
    pub would_offer: Vec<String>,
    pub would_show: Option<Weighed>,
    pub logged_next: Option<Weighed>,
}

#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Trace {
    pub session: String,
    pub logged: String,
    pub strategy: String,
    pub goal: Option<String>,
    pub cycles: Vec<TracedCycle>,
}

fn weigh(engine: &mut Session, case: Case) -> Weighed {
    let (catalogue, why) = (engine.catalogue(), engine.explain(case));
    let features = catalogue.features();
    let missed = why.model.iter().filter(|(_, holds)| !holds).map(|(entry, _)| {
        format!("{} {} {}", features[entry.feature].name, entry.operator, features[entry.feature].display(entry.value))
    });
    Weighed {
        item: catalogue.id(case).into(),
        rank: engine.rank(case),
        score: why.score,
        similarity: why.similarity,
        compatibility: why.compatibility,
        misses: missed.collect(),
        contributions: features
            .iter()
            .zip(&why.features)
            .map(|(feature, own)| (feature.name.clone(), own.contribution))
            .collect(),
    }
}

impl Resolved<'_> {
    pub fn find(&self, id: &str) -> Result<&CleanSession> {
        match self.log.kept().filter(|session| self.log.id(session) == id).collect::<Vec<_>>().as_slice() {
            [only] => Ok(only),
            [] => {
                let ids = quoted_list(self.log.kept().take(5).map(|session| self.log.id(session)));
                Err(Problem::new(format!("`{id}` is not among the sessions kept, which start with {ids}")).into())
            }
            several => {
                let users = quoted_list(several.iter().map(|session| self.log.user(session)));
                Err(Problem::new(format!("the users {users} each have a session `{id}`"))
                    .remedy("Pick one with --where user=NAME.")
                    .into())
            }
        }
    }

    pub fn trace(&self, session: &CleanSession, recommender: &Recommender) -> Trace {
        let (log, logged, strategy) = (self.log, self.session(session), &recommender.strategy().name);
        let as_logged = log.cycles(session).iter().zip(1..).map(|(own, cycle)| TracedCycle {
            cycle,
            item: log.texts(Role::Item).get(own.item).into(),
            action: own.step.action.word().into(),
            critique: log.critiques.get(own.critique).into(),
            offered: log.texts(Role::Offered).get(own.offered).into(),
            ..TracedCycle::default()
        });
        let (mut cycles, mut engine): (Vec<_>, _) = (as_logged.collect(), recommender.session(0));
        engine.set_user(Some(self.owner(session)));
        follow(&mut engine, &logged, log.group(session) == strategy, |engine, at, critiqued| match critiqued {
            false => {
                cycles[at].would_offer =
                    engine.offers().iter().map(|offer| self.catalogue.critique_text(offer.critique)).collect()
            }
            true => {
                cycles[at].would_show = engine.best().map(|case| weigh(engine, case));
                cycles[at].logged_next =
                    logged.cycles.get(at + 1).and_then(|next| next.item).map(|case| weigh(engine, case));
            }
        });
        let goal = logged.goal().map(|goal| self.catalogue.id(goal).into());
        Trace {
            session: log.id(session).into(),
            logged: log.group(session).into(),
            strategy: strategy.clone(),
            goal,
            cycles,
        }
    }
}
