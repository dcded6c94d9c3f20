//! Session length by application frequency: the papers' median split, and their four buckets.

use critlab_logs::{Action, Group};

use super::Context;
use super::shapes::{Fraction, Shape, Shapes};
use crate::stats::two_samples::{Counts, MannWhitney, Welch, mann_whitney, middle_values, welch};
use crate::stats::{Interval, Scale, Spread};

/// The half that sessions at the median go to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Ties {
    Low,
    High,
}

/// The sessions in a range of frequencies.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Band {
    pub n: u64,
    /// Over those in the population.
    pub length: Option<f64>,
    pub length_ci: Interval,
    pub frequency: Option<f64>,
    pub completion: Option<f64>,
    /// If the focus had no effect.
    pub expected_length: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Split {
    pub median: f64,
    pub ties: Ties,
    pub low: Band,
    pub high: Band,
    /// 1 - high length / low length.
    pub reduction: f64,
    pub expected_reduction: Option<f64>,
    pub welch: Option<Welch>,
    pub mann_whitney: MannWhitney,
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Bucket {
    pub from: f64,
    pub to: f64,
    #[serde(flatten)]
    pub band: Band,
}

/// The expected values in these are left to be filled in.
#[derive(Default)]
pub(super) struct ByFrequency {
    pub split: Option<Split>,
    pub buckets: Vec<Bucket>,
}

// Bands are numbered: the buckets, then the halves.
const BUCKETS: usize = 4;
const LOW_HALF: usize = BUCKETS;
const HIGH_HALF: usize = BUCKETS + 1;
const BANDS: usize = BUCKETS + 2;

/// The line between the halves.
#[derive(Clone, Copy, Debug)]
pub(super) struct Divide {
    pub median: Fraction,
    pub ties: Ties,
}

impl Divide {
    fn of(shapes: &Shapes) -> Option<Self> {
        let mut rising: Vec<(Fraction, u64)> =
            shapes.all().iter().filter_map(|shape| Some((shape.frequency()?, shape.sessions))).collect();
        rising.sort_by(|(a, _), (b, _)| a.order(*b));
        let [lower, upper] = middle_values(rising.iter().copied())?;
        let median = lower.midway(upper);
        let (lowest, _) = rising[0];
        Some(Self { median, ties: if lowest.order(median).is_lt() { Ties::High } else { Ties::Low } })
    }

    #[inline]
    pub fn is_high(self, frequency: Fraction) -> bool {
        let order = frequency.order(self.median);
        order.is_gt() | (order.is_eq() & (self.ties == Ties::High))
    }

    /// The bucket and the half that a frequency lies in.
    #[inline]
    fn bands_of(self, frequency: Fraction) -> [usize; 2] {
        [frequency.bucket(), if self.is_high(frequency) { HIGH_HALF } else { LOW_HALF }]
    }
}

/// The interval of each band's mean length.
fn intervals(context: &Context, group: &Group, divide: Divide, lengths: &[Counts; BANDS]) -> [Interval; BANDS] {
    let sizes = lengths.each_ref().map(|lengths| lengths.size() as f64);
    let means = lengths.each_ref().map(|lengths| lengths.mean().unwrap_or(0.0));
    let mut spreads = [Spread::default(); BANDS];
    for (_, sessions) in group.by_user() {
        let mut cycles = [0.0; BANDS];
        let mut counted = [0.0; BANDS];
        for session in sessions {
            let counts = f64::from(context.counts(session.is_accepted()) & (session.feedback() > 0));
            for band in divide.bands_of(Fraction { used: session.used.into(), of: session.feedback().into() }) {
                cycles[band] += counts * f64::from(session.length);
                counted[band] += counts;
            }
        }
        for (band, spread) in spreads.iter_mut().enumerate() {
            spread.add((means[band] * counted[band] - cycles[band]) / (sizes[band] - counted[band]), counted[band]);
        }
    }
    std::array::from_fn(|band| spreads[band].estimate(means[band]).interval(Scale::Positive, context.confidence))
}

pub(super) fn measure(context: &Context, group: &Group, shapes: &Shapes) -> ByFrequency {
    if !context.has_use {
        return ByFrequency::default();
    }
    let divide = Divide::of(shapes).unwrap_or(Divide { median: Fraction { used: 0, of: 1 }, ties: Ties::Low });
    let holds = |band: usize, shape: &Shape| {
        shape.frequency().is_some_and(|frequency| divide.bands_of(frequency).contains(&band))
    };
    let lengths: [Counts; BANDS] = std::array::from_fn(|band| shapes.lengths(context, |shape| holds(band, shape)));
    let intervals = intervals(context, group, divide, &lengths);
    let band = |band: usize| {
        let n = shapes.total(|shape| holds(band, shape).into());
        let mean = |value: fn(&Shape) -> f64| {
            let members = shapes.all().iter().filter(|shape| holds(band, shape));
            (n > 0).then(|| members.map(|shape| value(shape) * shape.sessions as f64).sum::<f64>() / n as f64)
        };
        Band {
            n,
            length: lengths[band].mean(),
            length_ci: intervals[band],
            frequency: mean(|shape| shape.frequency().map_or(0.0, Fraction::value)),
            completion: mean(|shape| f64::from(shape.closing == Action::Accept)).filter(|_| context.has_accepts),
            expected_length: None,
        }
    };
    let [low, high] = [LOW_HALF, HIGH_HALF].map(band);
    let split = low.length.zip(high.length).map(|(low_length, high_length)| Split {
        median: divide.median.value(),
        ties: divide.ties,
        low,
        high,
        reduction: 1.0 - high_length / low_length,
        expected_reduction: None,
        welch: welch(&lengths[LOW_HALF], &lengths[HIGH_HALF]),
        mann_whitney: mann_whitney(&lengths[LOW_HALF], &lengths[HIGH_HALF]),
    });
    let edge = |bucket: usize| bucket as f64 / BUCKETS as f64;
    let buckets = (0..BUCKETS).map(|bucket| Bucket { from: edge(bucket), to: edge(bucket + 1), band: band(bucket) });
    ByFrequency { split, buckets: buckets.collect() }
}
