//! The evidence that each logged strategy's artificial user is fitted to.

use std::collections::BTreeMap;

use critlab_recommender_core::replay::{Evidence, fit_user};
use critlab_recommender_core::{Ranking, Recommender, Selector, Strategy};
use critlab_tables::{Problem, Result, Watch};
use rayon::prelude::*;

use super::{FittedUsers, Mode, Replayer};
use crate::simulate::run_length;
use critlab_logs::CleanSession;

/// The most sessions that one user is fitted to: those whose identities are lowest, wherever they are held.
const MOST_SESSIONS: usize = 5000;

#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct Fitting {
    features: usize,
    evidence: BTreeMap<String, Vec<(u64, Evidence)>>,
}

impl Fitting {
    pub fn merge(&mut self, other: Self) {
        self.features = other.features;
        for (name, more) in other.evidence {
            let sessions = self.evidence.entry(name).or_default();
            sessions.extend(more);
            sessions.sort_by_key(|session| session.0);
            sessions.truncate(MOST_SESSIONS);
        }
    }

    pub fn fit(&self) -> FittedUsers {
        let fit = |(name, sessions): (&String, &Vec<(u64, Evidence)>)| {
            (name.clone(), fit_user(&sessions.iter().map(|session| &session.1).collect::<Vec<_>>(), self.features))
        };
        self.evidence.par_iter().map(fit).collect()
    }
}

impl Replayer<'_> {
    pub fn sample(&self, watch: &Watch) -> Result<Fitting> {
        let (log, mut fitting) =
            (self.log, Fitting { features: self.log.catalogue.features().len(), ..Fitting::default() });
        // Where neither the log nor its strategy says what was offered, the usual offers stand in.
        let stand_in = |selector| Recommender::new(log.catalogue, Strategy::new("", Ranking::SIMILARITY, selector));
        let stand_in = stand_in(Selector::LOW_SUPPORT).or_else(|_| stand_in(Selector::NONE)).map_err(Problem::new)?;
        watch
            .begin("Fitting users", log.groups.values().map(|sessions| sessions.len().min(MOST_SESSIONS) as u64).sum());
        for (&name, sessions) in log.groups.iter().filter(|_| self.mode != Some(Mode::Steps)) {
            let mut chosen: Vec<(u64, &CleanSession)> =
                sessions.iter().map(|&session| (log.identity(session), session)).collect();
            chosen.sort_by_key(|session| session.0);
            chosen.truncate(MOST_SESSIONS);
            let gather = |run: &[(u64, &CleanSession)]| {
                let mut engine = self.logged_as(name).unwrap_or(&stand_in).session(0);
                let evidence = run
                    .iter()
                    .map(|&(identity, session)| (identity, Evidence::gather(&mut engine, &log.session(session))))
                    .collect();
                watch.advance(run.len() as u64).map(|()| evidence)
            };
            let runs: Vec<Vec<_>> = chosen.par_chunks(run_length(chosen.len())).map(gather).collect::<Result<_>>()?;
            fitting.evidence.insert(name.into(), runs.into_iter().flatten().collect());
        }
        Ok(fitting)
    }
}
