//! One group's own results.

use critlab_logs::Action;
use rayon::prelude::*;

use super::expected::Expected;
use super::shapes::Shapes;
use super::{
    Bucket, Clock, Context, CritiqueUse, CurvePoint, CycleUse, Estimates, Measure, MeasureEstimates, Measured,
    MetricLevel, OfferUse, SameCycles, Split, Time, completion_curve, cycles, split, usage,
};
use crate::SimulatedGroup;
use crate::stats::{Interval, Mean};

const MOST_CURVE_POINTS: usize = 20_000;
const FEWEST_CYCLES_KEPT: usize = 50;

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Length {
    pub mean: f64,
    pub sd: Option<f64>,
    pub median: f64,
    pub ci: Interval,
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Frequency {
    pub mean: f64,
    pub pooled: f64,
    /// Of the mean.
    pub ci: Interval,
}

#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct MetricMean {
    pub metric: String,
    pub level: MetricLevel,
    /// The sessions that have a value, or the users if it is not one for each session.
    pub n: u64,
    /// Those that have none.
    pub missing: u64,
    pub mean: Option<f64>,
    pub ci: Interval,
}

#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct GroupResult {
    pub name: String,
    pub users: usize,
    pub sessions: u64,
    pub accepted: u64,
    pub abandoned: u64,
    pub open: u64,
    pub analysed: u64,
    pub completion: Option<f64>,
    pub completion_ci: Interval,
    pub length: Option<Length>,
    pub frequency: Option<Frequency>,
    pub split: Option<Split>,
    pub per_cycle: Vec<CycleUse>,
    pub buckets: Vec<Bucket>,
    pub same_cycle: SameCycles,
    pub completion_curve: Option<Vec<CurvePoint>>,
    pub time: Option<Time>,
    pub metrics: Vec<MetricMean>,
    pub critiques: Vec<CritiqueUse>,
    pub offers: Vec<OfferUse>,
    #[serde(flatten)]
    pub simulation: Option<SimulatedGroup>,
}

fn metric_mean(context: &Context, estimates: &MeasureEstimates, position: usize) -> MetricMean {
    let measured = estimates.groups[position].as_ref();
    let mean = measured.map(|measured| measured.mean(context.confidence));
    let n = measured.map_or(0, Measured::size);
    MetricMean {
        metric: estimates.measure.name.clone(),
        level: estimates.level,
        n,
        missing: estimates.level.units(&context.trial.groups[position]) as u64 - n,
        mean: mean.map(|mean| mean.mean),
        ci: mean.and_then(|mean| mean.ci),
    }
}

fn describe(context: &Context, clock: &Clock, estimates: &Estimates, position: usize) -> GroupResult {
    let group = &context.trial.groups[position];
    let shapes = Shapes::of(group);
    let (by_cycle, mut by_frequency) =
        rayon::join(|| cycles::measure(context, group), || split::measure(context, group, &shapes));
    if !by_cycle.per_cycle.is_empty() {
        Expected::new(context, &shapes, &by_cycle.per_cycle).fill_in(&mut by_frequency);
    }

    let mean = |measure: &str| estimates.get(measure, position).map(|measured| measured.mean(context.confidence));
    let ended = |action| shapes.total(|shape| u64::from(shape.closing == action));
    let lengths = shapes.lengths(context, |_| true);
    let length = |(Mean { mean, ci }, median)| Length { mean, sd: lengths.variance().map(f64::sqrt), median, ci };
    let pooled = shapes.total(|shape| shape.used.into()) as f64 / shapes.total(|shape| shape.feedback.into()) as f64;
    let completion = mean(Measure::COMPLETION);
    let extras = estimates.all().iter().filter(|estimates| estimates.measure.is_extra());
    GroupResult {
        name: group.name.clone(),
        users: group.users.len(),
        sessions: group.size() as u64,
        accepted: ended(Action::Accept),
        abandoned: ended(Action::Abandon),
        open: ended(Action::Other) + ended(Action::Empty),
        analysed: lengths.size(),
        completion: completion.map(|share| share.mean),
        completion_ci: completion.and_then(|share| share.ci),
        length: mean(Measure::LENGTH).zip(lengths.median()).map(length),
        frequency: mean(Measure::FREQUENCY).map(|Mean { mean, ci }| Frequency { mean, pooled, ci }),
        split: by_frequency.split,
        per_cycle: by_cycle.per_cycle,
        buckets: by_frequency.buckets,
        same_cycle: by_cycle.same_cycle,
        completion_curve: completion_curve::measure(context, group),
        time: estimates.get(Measure::TIME, position).and_then(|measured| Time::of(context, clock, group, measured)),
        metrics: extras.map(|estimates| metric_mean(context, estimates, position)).collect(),
        critiques: usage::critiques(&group.usage),
        offers: usage::offers(&group.usage),
        simulation: None,
    }
}

pub(crate) fn describe_groups(context: &Context, clock: &Clock, estimates: &Estimates) -> Vec<GroupResult> {
    let positions = (0..context.trial.groups.len()).into_par_iter();
    let mut groups: Vec<GroupResult> =
        positions.map(|position| describe(context, clock, estimates, position)).collect();
    let effects = groups.iter_mut().map(|group| (&mut group.same_cycle, group.length.map(|length| length.mean)));
    cycles::judge(effects.collect(), context.confidence);
    groups
}

/// Keeps the curves by cycle of many groups from growing past any use. Returns where they stop, if any was longer.
pub(crate) fn cut_curves(groups: &mut [GroupResult]) -> Option<usize> {
    let most = (MOST_CURVE_POINTS / groups.len().max(1)).max(FEWEST_CYCLES_KEPT);
    let mut longest = 0;
    for group in groups {
        longest = longest.max(group.per_cycle.len());
        group.per_cycle.truncate(most);
        if let Some(curve) = &mut group.completion_curve {
            longest = longest.max(curve.len());
            curve.truncate(most);
        }
    }
    (longest > most).then_some(most)
}
