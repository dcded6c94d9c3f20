//! Follows a group's logged steps under each strategy.

use std::collections::BTreeMap;

use critlab_recommender_core::Recommender;
use critlab_recommender_core::replay::{StepTally, Untidy};
use critlab_tables::Watch;

use super::{Group, Replayer, rank_alike};
use crate::Result;
use crate::parallel::in_runs;

impl Replayer<'_> {
    /// What breaks the engine's rules, and how many of the sessions were accepted.
    pub(super) fn survey(&self, group: Group, watch: &Watch) -> Result<(Untidy, u64)> {
        let runs = in_runs(&self.plain_recommender(), group.sessions, |engine, run| {
            let mut untidy = Untidy::default();
            let mut accepted = 0;
            for session in run {
                let logged = self.log.session(session);
                untidy.count(engine, &logged)?;
                accepted += u64::from(logged.is_accepted());
            }
            watch.advance(0)?;
            Ok((untidy, accepted))
        })?;
        let mut all = Untidy::default();
        for (untidy, _) in &runs {
            all.merge(untidy);
        }
        Ok((all, runs.iter().map(|&(_, accepted)| accepted).sum()))
    }

    /// With `alike`, the tally of a strategy that ranks alike, only the offers are asked for.
    fn follow(
        &self,
        group: Group,
        recommender: &Recommender,
        alike: Option<StepTally>,
        watch: &Watch,
    ) -> Result<StepTally> {
        let was_logged = recommender.strategy().name == group.name;
        let runs = in_runs(recommender, group.sessions, |engine, run| {
            let mut tally = StepTally::default();
            for session in run {
                let logged = self.log.session(session);
                self.log.introduce(session, engine);
                match alike {
                    None => tally.count(engine, &logged, was_logged)?,
                    Some(_) => tally.count_only_offers(engine, &logged)?,
                }
                watch.advance(0)?;
            }
            watch.advance(run.len() as u64)?;
            Ok(tally)
        })?;
        let mut all = alike.map_or_else(StepTally::default, StepTally::without_offers);
        for tally in &runs {
            all.merge(tally);
        }
        Ok(all)
    }

    pub(super) fn steps(&self, group: Group, watch: &Watch) -> Result<BTreeMap<String, StepTally>> {
        let mut tallies = BTreeMap::new();
        for (position, recommender) in self.tried.iter().enumerate() {
            let strategy = recommender.strategy();
            let alike =
                self.tried[..position].iter().map(Recommender::strategy).find(|earlier| rank_alike(earlier, strategy));
            let tally = self.follow(group, recommender, alike.map(|alike| tallies[&alike.name]), watch)?;
            tallies.insert(strategy.name.clone(), tally);
        }
        Ok(tallies)
    }
}
