//! Where a log does not fit a catalogue.

use std::collections::BTreeMap;

use critlab_logs::words::counted;
use critlab_logs::{CleanCycle, Role};
use critlab_recommender_core::Critique;
use critlab_tables::Problem;

use super::{Resolved, find_case};

struct Misfit {
    first: CleanCycle,
    rows: u64,
}

impl Resolved<'_> {
    /// Why nothing at all could be replayed, if so.
    pub fn mismatch(&self) -> Option<Problem> {
        if let Some(role) = [Role::Item, Role::Critique].into_iter().find(|&role| !self.log.has(role)) {
            let cause = format!("the log has no column `{}`, so its sessions cannot be followed", role.name());
            return Some(Problem::new(cause).remedy(self.log.how_to_name(role)));
        }
        if self.items.iter().any(Option::is_some) {
            return None;
        }
        let example = self.log.items().iter().skip(1).min().unwrap_or_default();
        let cause = format!(
            "none of the log's items, such as `{example}`, is in the catalogue, whose ids are like `{}`",
            self.catalogue.id(0)
        );
        Some(Problem::new(cause).remedy("Give the trial's own catalogue, and name its id column with --id."))
    }

    fn misfits_of(&self, cycle: &CleanCycle) -> Vec<String> {
        let mut causes = Vec::new();
        if cycle.item != 0 && self.items[cycle.item as usize].is_none() {
            causes.push(format!("the item `{}` is not in the catalogue", self.log.items().get(cycle.item)));
        }
        if cycle.action.is_critique()
            && cycle.critique != 0
            && let Err(why) = &self.critiques[cycle.critique as usize]
        {
            let critique = &self.log.critiques()[cycle.critique as usize];
            causes.push(format!("the critique `{critique}` does not fit the catalogue: {why}"));
        }
        if self.offers[cycle.offered as usize].contains(&Critique::default()) {
            causes.push("an offer does not fit the catalogue".into());
        }
        causes
    }

    /// Each item, target and critique that the catalogue does not have, at the first row with it.
    pub fn problems(&self) -> Vec<Problem> {
        let mut misfits = BTreeMap::<String, Misfit>::new();
        for session in self.log.kept() {
            let target = self.log.target(session);
            for (position, cycle) in self.log.cycles(session).enumerate() {
                let mut causes = self.misfits_of(&cycle);
                if position == 0 && !target.is_empty() && find_case(self.catalogue, target).is_none() {
                    causes.push(format!("the target `{target}` is not in the catalogue"));
                }
                for cause in causes {
                    misfits.entry(cause).or_insert(Misfit { first: cycle, rows: 0 }).rows += 1;
                }
            }
        }
        let problem = |(cause, misfit): (String, Misfit)| {
            let cause = if misfit.rows > 1 { format!("{cause} ({})", counted(misfit.rows, "row")) } else { cause };
            let remedy = "Correct the log or the catalogue; replay counts such cycles and goes on.";
            self.log.locate(&misfit.first, Problem::new(cause).remedy(remedy))
        };
        let mut problems: Vec<Problem> = misfits.into_iter().map(problem).collect();
        problems.sort();
        problems
    }
}
