//! One session, cycle by cycle, beside what another strategy would have shown and why.

use critlab_recommender_core::replay::follow;
use critlab_recommender_core::{Case, Recommender, Session};

use super::Resolved;
use critlab_logs::CleanSession;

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
    pub fn trace(&self, session: &CleanSession, recommender: &Recommender) -> Trace {
        let (logged, strategy) = (self.session(session), &recommender.strategy().name);
        let as_logged = self.written(session).into_iter().zip(1..).map(|(written, cycle)| TracedCycle {
            cycle,
            item: written.item,
            action: written.action,
            critique: written.critique,
            offered: written.offered,
            ..TracedCycle::default()
        });
        let (mut cycles, mut engine): (Vec<_>, _) = (as_logged.collect(), recommender.session(0));
        engine.set_user(Some(self.owner(session)));
        follow(&mut engine, &logged, self.strategy(session) == strategy, |engine, at, critiqued| match critiqued {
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
            session: self.session_id(session).into(),
            logged: self.strategy(session).into(),
            strategy: strategy.clone(),
            goal,
            cycles,
        }
    }
}
