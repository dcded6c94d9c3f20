//! Each measure's mean in each group, as observed and as adjusted, found by the measure's name.

use critlab_logs::Group;
use rayon::prelude::*;

use super::adjusted::{Adjusted, adjust};
use super::{Context, Definition, Measure, MetricLevel};
use crate::adjust::Adjustment;
use crate::stats::{Confidence, Estimate, Jackknife, Mean, Scale};

/// A measure's mean in one group.
#[derive(Clone, Debug)]
pub(crate) struct Measured {
    pub observed: Estimate,
    /// What comparisons rest on: the mean, adjusted if the trial has anything to adjust for.
    pub jackknife: Jackknife,
    pub scale: Scale,
    /// The sum of the values' squared distances from their mean.
    squares: f64,
}

/// Sums of a group's values, taken in the order of its users.
struct Accumulator {
    by_user: Vec<[f64; 2]>,
    /// Squares about a nearby value keep their digits where the mean is huge.
    origin: Option<f64>,
    squares: f64,
}

impl Accumulator {
    fn new(group: &Group) -> Self {
        Self { by_user: vec![[0.0; 2]; group.users.len()], origin: None, squares: 0.0 }
    }

    #[inline]
    fn add(&mut self, member: u32, value: f64) {
        let [total, count] = &mut self.by_user[member as usize];
        *total += value;
        *count += 1.0;
        self.squares += (value - *self.origin.get_or_insert(value)).powi(2);
    }

    fn measured(&self, mean: Option<Jackknife>, scale: Scale) -> Option<Measured> {
        let jackknife = mean?;
        let observed = jackknife.estimate;
        let squares = (self.squares - observed.weight * (observed.value - self.origin?).powi(2)).max(0.0);
        Some(Measured { observed, jackknife, scale, squares })
    }
}

impl Measured {
    pub fn size(&self) -> u64 {
        self.observed.weight as u64
    }

    /// As observed.
    pub fn mean(&self, confidence: Confidence) -> Mean {
        self.observed.mean(self.scale, confidence)
    }

    /// The standard deviation of values within their groups.
    pub fn pooled_sd<'a>(groups: impl IntoIterator<Item = &'a Self>) -> Option<f64> {
        let mut squares = 0.0;
        let mut df = 0;
        for group in groups {
            squares += group.squares;
            df += group.size() - 1;
        }
        (squares > 0.0).then(|| (squares / df as f64).sqrt())
    }

    fn finish(self, definition: &Definition) -> Self {
        if definition.is_logarithm {
            Self { observed: self.observed.exp(), jackknife: self.jackknife.exp(), ..self }
        } else if self.scale == Scale::Share {
            Self { jackknife: self.jackknife.of_share(), ..self }
        } else {
            self
        }
    }
}

/// With `keeps_users`, the means can be set against each other even if they share users.
fn observed(context: &Context, definition: &Definition, keeps_users: bool) -> Vec<Option<Measured>> {
    let measure = |group: &Group| {
        let mut sums = Accumulator::new(group);
        definition.each_value(group, |session, value| sums.add(session.member, value));
        let mean = if keeps_users {
            Jackknife::ratio(&group.users, &sums.by_user)
        } else {
            Jackknife::ratio_apart(&sums.by_user)
        };
        sums.measured(mean, definition.scale)
    };
    context.trial.groups.par_iter().map(measure).collect()
}

fn adjusted(context: &Context, definition: &Definition, adjustment: &Adjustment) -> Vec<Option<Measured>> {
    match adjust(context.trial, definition, adjustment) {
        Adjusted::Means(means) => {
            let groups = observed(context, definition, false).into_iter().zip(means);
            groups.map(|(measured, mean)| Some(Measured { jackknife: mean?, ..measured? })).collect()
        }
        Adjusted::Slightly(additions) => {
            let mut groups = observed(context, definition, true);
            for (group, addition) in groups.iter_mut().zip(additions) {
                if let Some(measured) = group {
                    measured.jackknife.estimate.value += addition;
                }
            }
            groups
        }
    }
}

pub(crate) struct MeasureEstimates {
    pub measure: Measure,
    pub level: MetricLevel,
    /// In the order of the trial's groups. `None` where no session has a value.
    pub groups: Vec<Option<Measured>>,
}

pub(crate) struct Estimates {
    measures: Vec<MeasureEstimates>,
    /// `order`, and the names of the covariates.
    pub adjusted_for: Vec<String>,
}

impl Estimates {
    pub fn new(context: &Context, definitions: &[Definition], adjustment: &Adjustment) -> Self {
        let estimate = |definition: &Definition| {
            let groups = if adjustment.width() == 0 {
                observed(context, definition, context.shares_users())
            } else {
                adjusted(context, definition, adjustment)
            };
            let groups = groups.into_iter().map(|measured| Some(measured?.finish(definition))).collect();
            MeasureEstimates { measure: definition.measure.clone(), level: definition.level, groups }
        };
        Self { measures: definitions.par_iter().map(estimate).collect(), adjusted_for: adjustment.names() }
    }

    pub fn all(&self) -> &[MeasureEstimates] {
        &self.measures
    }

    pub fn named(&self, measure: &str) -> Option<&MeasureEstimates> {
        self.measures.iter().find(|estimates| estimates.measure.name == measure)
    }

    pub fn get(&self, measure: &str, group: usize) -> Option<&Measured> {
        self.named(measure)?.groups[group].as_ref()
    }

    pub fn measures(&self) -> Vec<Measure> {
        self.measures.iter().map(|estimates| estimates.measure.clone()).collect()
    }
}
