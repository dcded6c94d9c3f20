//! Each measure's mean in each group, found by the measure's name.

use critlab_logs::Group;
use rayon::prelude::*;

use super::registry::Definition;
use super::{Context, Measure};
use crate::stats::{Confidence, Jackknife, Mean, Scale};

/// A measure's mean in one group.
#[derive(Clone, Debug)]
pub(crate) struct Measured {
    pub jackknife: Jackknife,
    pub scale: Scale,
    /// The sum of the sessions' squared distances from the mean.
    pub squares: f64,
}

impl Measured {
    fn new(group: &Group, definition: &Definition) -> Option<Self> {
        // Squares about a nearby value keep their digits where the mean is huge.
        let origin = group.sessions().find_map(&definition.value)?;
        let mut squares = 0.0;
        let mut sums = vec![[0.0; 2]; group.users.len()];
        for session in group.sessions() {
            if let Some(value) = (definition.value)(session) {
                let [total, count] = &mut sums[session.member as usize];
                *total += value;
                *count += 1.0;
                squares += (value - origin).powi(2);
            }
        }
        let jackknife = Jackknife::ratio(&group.users, &sums)?;
        let squares = (squares - jackknife.estimate.weight * (jackknife.estimate.value - origin).powi(2)).max(0.0);
        let scale = definition.scale;
        Some(Self { jackknife: if scale == Scale::Share { jackknife.of_share() } else { jackknife }, scale, squares })
    }

    pub fn size(&self) -> u64 {
        self.jackknife.estimate.weight as u64
    }

    pub fn mean(&self, confidence: Confidence) -> Mean {
        self.jackknife.estimate.mean(self.scale, confidence)
    }

    /// The standard deviation of sessions within their groups.
    pub fn pooled_sd<'a>(groups: impl IntoIterator<Item = &'a Self>) -> Option<f64> {
        let mut squares = 0.0;
        let mut df = 0;
        for group in groups {
            squares += group.squares;
            df += group.size() - 1;
        }
        (squares > 0.0).then(|| (squares / df as f64).sqrt())
    }
}

pub(crate) struct MeasureEstimates {
    pub measure: Measure,
    /// In the order of the trial's groups. `None` where no session has a value.
    pub groups: Vec<Option<Measured>>,
}

pub(crate) struct Estimates(Vec<MeasureEstimates>);

impl Estimates {
    pub fn new(context: &Context, definitions: &[Definition]) -> Self {
        let estimate = |definition: &Definition| MeasureEstimates {
            measure: definition.measure.clone(),
            groups: context.trial.groups.par_iter().map(|group| Measured::new(group, definition)).collect(),
        };
        Self(definitions.par_iter().map(estimate).collect())
    }

    pub fn all(&self) -> &[MeasureEstimates] {
        &self.0
    }

    pub fn get(&self, measure: &str, group: usize) -> Option<&Measured> {
        self.0.iter().find(|estimates| estimates.measure.name == measure)?.groups[group].as_ref()
    }

    pub fn measures(&self) -> Vec<Measure> {
        self.0.iter().map(|estimates| estimates.measure.clone()).collect()
    }
}
