//! What is measured in each group. Each file defines one family of measures.

mod completion_curve;
mod cycles;
mod expected;
mod measure;
mod metric;
mod shapes;
mod split;
mod usage;

pub use completion_curve::CurvePoint;
pub use critlab_logs::Population;
pub use cycles::{CycleUse, SameCycle, SameCycles};
pub(crate) use measure::Measured;
pub use measure::{Kind, Measure};
pub(crate) use metric::Metric;
pub use split::{Band, Bucket, Split, Ties};
pub use usage::{CritiqueUse, OfferUse};

use crate::stats::{Confidence, Interval, Jackknife, Mean, Scale};
use crate::{SimulatedGroup, Warning};
use critlab_logs::Action;
use critlab_logs::{Group, Session, Trial};
use shapes::Shapes;

/// What every measure needs to know of the trial as a whole.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub trial: &'a Trial,
    pub population: Population,
    pub has_accepts: bool,
    pub confidence: Confidence,
}

impl<'a> Context<'a> {
    pub fn new(trial: &'a Trial, asked: Option<Population>, confidence: Confidence) -> Self {
        let has_accepts = trial.has_accepts();
        let population = if has_accepts { asked.unwrap_or(Population::Accepted) } else { Population::All };
        Self { trial, population, has_accepts, confidence }
    }

    #[inline]
    pub fn counts(&self, is_accepted: bool) -> bool {
        is_accepted | (self.population == Population::All)
    }

    /// A session's length, and whether it counts.
    #[inline]
    pub fn length(&self, session: &Session) -> (f64, bool) {
        (f64::from(session.length), self.counts(session.is_accepted()))
    }
}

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

/// In seconds, over the population's sessions that have a time on every row.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Time {
    pub sessions: u64,
    pub per_session: Mean,
    /// From one row to the next.
    pub per_cycle: Mean,
}

#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct MetricMean {
    pub metric: String,
    /// The sessions that have a value.
    pub n: u64,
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

/// The measures that groups are compared on. [`measure_group`] gives its estimates in this order.
pub(crate) fn measures(focus: &str, metrics: &[Metric]) -> Vec<Measure> {
    let own = [Measure::length(), Measure::frequency(focus), Measure::completion(), Measure::time()];
    own.into_iter().chain(metrics.iter().map(|metric| metric.measure.clone())).collect()
}

fn estimates(context: &Context, group: &Group, metrics: &[Metric]) -> Vec<Option<Measured>> {
    let frequency =
        |session: &Session| (f64::from(session.used) / f64::from(session.feedback().max(1)), session.feedback() > 0);
    let own = [
        Measured::new(group, Scale::Positive, |session| context.length(session)),
        Measured::new(group, Scale::Within(0.0, 1.0), frequency),
        Measured::new(group, Scale::Share, |session| (f64::from(session.is_accepted()), context.has_accepts)),
        Measured::new(group, Scale::Positive, |session| {
            (session.seconds().unwrap_or(0.0), context.length(session).1 & session.seconds().is_some())
        }),
    ];
    own.into_iter().chain(metrics.iter().map(|metric| metric.measure(group))).collect()
}

fn time(context: &Context, group: &Group, per_session: &Measured) -> Option<Time> {
    let sums = group.sums(|session| {
        let counts = f64::from(context.length(session).1 & session.seconds().is_some());
        [counts * session.seconds().unwrap_or(0.0), counts * f64::from(session.timed_cycles())]
    });
    let per_cycle = Jackknife::ratio(&group.users, &sums)?.estimate.mean(Scale::Positive, context.confidence);
    Some(Time { sessions: per_session.size(), per_session: per_session.mean(context.confidence), per_cycle })
}

pub(crate) fn measure_group(
    context: &Context,
    group: &Group,
    metrics: &[Metric],
) -> (GroupResult, Vec<Option<Measured>>) {
    let by_shape = || {
        let shapes = Shapes::of(group);
        let (split, buckets) = split::split_and_buckets(context, group, &shapes);
        (shapes, split, buckets)
    };
    let by_user = || (estimates(context, group, metrics), completion_curve::completion_curve(context, group));
    let ((per_cycle, same_cycle), ((shapes, mut split, mut buckets), (estimates, completion_curve))) =
        rayon::join(|| cycles::measure(context, group), || rayon::join(by_shape, by_user));
    expected::Expected::new(context, &shapes, &per_cycle).fill_in(&mut split, &mut buckets);
    let [length, frequency, completion] =
        [0, 1, 2].map(|at| estimates[at].as_ref().map(|own| own.mean(context.confidence)));
    let (lengths, ended) =
        (shapes.lengths(context, |_| true), |action| shapes.total(|shape| u64::from(shape.closing == action)));
    let metric_mean = |(metric, own): (&Metric, &Option<Measured>)| {
        let mean = own.as_ref().map(|own| own.mean(context.confidence));
        let n = own.as_ref().map_or(0, Measured::size);
        MetricMean {
            metric: metric.measure.name.clone(),
            n,
            mean: mean.map(|mean| mean.mean),
            ci: mean.and_then(|mean| mean.ci),
        }
    };
    let pooled = shapes.total(|shape| shape.used.into()) as f64 / shapes.total(|shape| shape.feedback.into()) as f64;
    let result = GroupResult {
        name: group.name.clone(),
        users: group.users.len(),
        sessions: group.size() as u64,
        accepted: ended(Action::Accept),
        abandoned: ended(Action::Abandon),
        open: ended(Action::Other) + ended(Action::Empty),
        analysed: lengths.size(),
        completion: completion.map(|share| share.mean),
        completion_ci: completion.and_then(|share| share.ci),
        length: length.zip(lengths.median()).map(|(Mean { mean, ci }, median)| Length {
            mean,
            sd: lengths.variance().map(f64::sqrt),
            median,
            ci,
        }),
        frequency: frequency.map(|Mean { mean, ci }| Frequency { mean, pooled, ci }),
        split,
        per_cycle,
        buckets,
        same_cycle,
        completion_curve,
        time: estimates[3].as_ref().and_then(|per_session| time(context, group, per_session)),
        metrics: metrics.iter().zip(&estimates[4..]).map(metric_mean).collect(),
        critiques: usage::critiques(&group.usage),
        offers: usage::offers(&group.usage),
        simulation: None,
    };
    (result, estimates)
}

/// Why each `null` in the results is one, with the groups that it holds for.
pub(crate) fn undefined(groups: &[GroupResult], context: &Context) -> Vec<Warning> {
    type Reason<'a> = (&'static str, &'a dyn Fn(&GroupResult) -> bool, &'static str);
    let same_cycle = |group: &GroupResult| {
        [group.same_cycle.length.clone(), group.same_cycle.completion.clone()].into_iter().flatten()
    };
    let reasons: [Reason; 9] = [
        ("no-length", &|group| group.length.is_none(), "no session was accepted, so there is no length"),
        ("no-frequency", &|group| group.frequency.is_none(), "no session has feedback, so there is no frequency"),
        (
            "no-split",
            &|group| group.frequency.is_some() && group.split.is_none(),
            "there is no median split, because the frequencies do not vary or a half has no session with a length",
        ),
        (
            "no-welch",
            &|group| group.split.as_ref().is_some_and(|split| split.welch.is_none()),
            "there is no Welch test, because a half has one session or the lengths do not vary within the halves",
        ),
        (
            "empty-bucket",
            &|group| group.split.is_some() && group.buckets.iter().any(|bucket| bucket.band.length.is_none()),
            "a frequency bucket has no session with a length",
        ),
        (
            "no-same-cycle",
            &|group| group.frequency.is_some() && group.same_cycle.length.is_none(),
            "there is no same-cycle effect, because at no cycle was the focus both used and not used",
        ),
        (
            "between-users",
            &|group| same_cycle(group).any(|effect| !effect.within_user),
            "the same-cycle effect compares different people, and gets no verdict, because fewer than 6 users both used and did not use the focus at one cycle",
        ),
        (
            "no-variance",
            &|group| group.length.is_some_and(|length| length.ci.is_none()),
            "the mean length has no interval, because there is one user or no variation between users",
        ),
        (
            "same-ending",
            &|group| context.has_accepts && group.completion_ci.is_none(),
            "completion has no interval, because it does not vary between users",
        ),
    ];
    let warn = |(code, holds, reason): Reason| {
        let names: Vec<&str> = groups.iter().filter(|group| holds(group)).map(|group| group.name.as_str()).collect();
        (!names.is_empty()).then(|| Warning::aside(code, format!("For {}, {reason}.", crate::words::list(names))))
    };
    reasons.into_iter().filter_map(warn).collect()
}
