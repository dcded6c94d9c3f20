//! One session, cycle by cycle, beside what another strategy would have shown and why.

use critlab_logs::CleanSession;
use critlab_recommender_core::replay::{Moment, follow};
use critlab_recommender_core::{Case, Constraint, Failure, Recommender, Session};
use critlab_tables::same_name;
use serde::Serialize;

use super::Resolved;

/// An item as the strategy scores it after a critique.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Weighed {
    pub item: String,
    /// `None` if it was shown before or breaks the critique.
    pub rank: Option<u32>,
    /// For `informed` and `adaptive`, the probability that it is the item wanted.
    pub score: f64,
    pub similarity: f64,
    pub compatibility: Option<f64>,
    /// The earlier critiques that it does not satisfy.
    pub misses: Vec<String>,
    /// Each feature's part in the similarity.
    pub contributions: Vec<(String, f64)>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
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

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Trace {
    pub session: String,
    pub logged: String,
    pub strategy: String,
    pub goal: Option<String>,
    pub cycles: Vec<TracedCycle>,
}

fn weigh(engine: &mut Session, case: Case) -> Result<Weighed, Failure> {
    let catalogue = engine.catalogue();
    let features = catalogue.features();
    let explanation = engine.explain(case);
    let in_words = |constraint: &Constraint| {
        let feature = &features[constraint.feature];
        format!("{} {} {}", feature.name, constraint.operator, feature.display(constraint.value))
    };
    let missed = explanation.model.iter().filter(|(_, holds)| !holds);
    let scores = features.iter().zip(&explanation.features);
    Ok(Weighed {
        item: catalogue.id(case).into(),
        rank: engine.try_rank(case)?,
        score: explanation.score,
        similarity: explanation.similarity,
        compatibility: explanation.compatibility,
        misses: missed.map(|(constraint, _)| in_words(constraint)).collect(),
        contributions: scores.map(|(feature, score)| (feature.name.clone(), score.contribution)).collect(),
    })
}

impl Resolved<'_> {
    pub fn trace(&self, session: &CleanSession, recommender: &Recommender) -> Result<Trace, Failure> {
        let logged = self.session(session);
        let strategy = &recommender.strategy().name;
        let as_logged = self.written(session).into_iter().zip(1..).map(|(written, cycle)| TracedCycle {
            cycle,
            item: written.item,
            action: written.action,
            critique: written.critique,
            offered: written.offered,
            ..TracedCycle::default()
        });
        let mut cycles: Vec<TracedCycle> = as_logged.collect();
        let mut engine = recommender.session(0);
        self.introduce(session, &mut engine);
        let was_logged = same_name(self.strategy(session), strategy);
        follow(&mut engine, &logged, was_logged, |engine, index, moment| {
            let cycle = &mut cycles[index];
            if moment == Moment::Shown {
                let offers = engine.try_offers()?.iter();
                cycle.would_offer = offers.map(|offer| self.catalogue.critique_text(offer.critique)).collect();
            } else {
                cycle.would_show = engine.try_best()?.map(|case| weigh(engine, case)).transpose()?;
                cycle.logged_next = logged.item_after(index).map(|case| weigh(engine, case)).transpose()?;
            }
            Ok(())
        })?;
        Ok(Trace {
            session: self.session_id(session).into(),
            logged: self.strategy(session).into(),
            strategy: strategy.clone(),
            goal: logged.goal().map(|goal| self.catalogue.id(goal).into()),
            cycles,
        })
    }

    /// Tells a strategy whose past sessions to pass over, and what to call this one if it fails.
    pub(super) fn introduce(&self, session: &CleanSession, engine: &mut Session) {
        engine.set_user(Some(self.owner(session)));
        if engine.strategy().is_outside() {
            engine.set_name(&self.session_name(session));
        }
    }
}
