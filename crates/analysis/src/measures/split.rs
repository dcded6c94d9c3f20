//! Session length by application frequency: the papers' median split, and their four buckets.

use super::Context;
use super::shapes::{Fraction, Shape, Shapes};
use crate::stats::two_samples::{MannWhitney, Welch, mann_whitney, welch};
use crate::stats::{Interval, Scale, Spread};
use critlab_logs::Action;
use critlab_logs::Group;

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

/// The line between the halves.
#[derive(Clone, Copy, Debug)]
pub(super) struct Divide(pub Fraction, pub Ties);

impl Divide {
    #[inline]
    pub fn is_high(self, frequency: Fraction) -> bool {
        frequency.order(self.0) as i8 >= i8::from(self.1 == Ties::Low)
    }
}

fn divide(shapes: &Shapes) -> Option<Divide> {
    let mut rising: Vec<(Fraction, u64)> =
        shapes.0.iter().filter_map(|shape| Some((shape.frequency()?, shape.sessions))).collect();
    rising.sort_by(|a, b| a.0.order(b.0));
    let at = |position: u64| {
        let mut passed = 0;
        rising.iter().find_map(|&(frequency, sessions)| {
            passed += sessions;
            (passed > position).then_some(frequency)
        })
    };
    let size: u64 = rising.iter().map(|own| own.1).sum();
    let median = at(size.checked_sub(1)? / 2)?.midway(at(size / 2)?);
    Some(Divide(median, if rising[0].0.order(median).is_lt() { Ties::High } else { Ties::Low }))
}

/// The four buckets, then the low and the high half.
const BANDS: usize = 6;

#[inline]
fn bands_of(frequency: Fraction, divide: Divide) -> [usize; 2] {
    [frequency.bucket(), 4 + usize::from(divide.is_high(frequency))]
}

/// The interval of each band's mean length, given the bands' sizes and means.
fn intervals(context: &Context, group: &Group, divide: Divide, totals: [(f64, f64); BANDS]) -> [Interval; BANDS] {
    let mut spreads = [Spread::default(); BANDS];
    for (_, sessions) in group.by_user() {
        let mut sums = [[0.0; 2]; BANDS];
        for session in sessions {
            let (length, counts) = context.length(session);
            let counts = f64::from(counts & (session.feedback() > 0));
            for band in bands_of(Fraction(session.used.into(), session.feedback().into()), divide) {
                sums[band] = [sums[band][0] + counts * length, sums[band][1] + counts];
            }
        }
        for ((spread, [cycles, own]), (size, mean)) in spreads.iter_mut().zip(sums).zip(totals) {
            spread.add((mean * own - cycles) / (size - own), own);
        }
    }
    std::array::from_fn(|band| spreads[band].estimate(totals[band].1).interval(Scale::Positive, context.confidence))
}

/// Their expected values are left to be filled in.
pub(super) fn split_and_buckets(context: &Context, group: &Group, shapes: &Shapes) -> (Option<Split>, Vec<Bucket>) {
    let divide = divide(shapes).unwrap_or(Divide(Fraction(0, 1), Ties::Low));
    let holds = |band: usize, shape: &Shape| {
        shape.frequency().is_some_and(|frequency| bands_of(frequency, divide).contains(&band))
    };
    let lengths: [_; BANDS] = std::array::from_fn(|band| shapes.lengths(context, |shape| holds(band, shape)));
    let intervals =
        intervals(context, group, divide, lengths.each_ref().map(|own| (own.size() as f64, own.mean().unwrap_or(0.0))));
    let band = |band: usize| {
        let n = shapes.total(|shape| holds(band, shape).into());
        let mean = |value: &dyn Fn(&Shape) -> f64| {
            let values =
                shapes.0.iter().filter(|shape| holds(band, shape)).map(|shape| value(shape) * shape.sessions as f64);
            (n > 0).then(|| values.sum::<f64>() / n as f64)
        };
        Band {
            n,
            length: lengths[band].mean(),
            length_ci: intervals[band],
            frequency: mean(&|shape| shape.frequency().map_or(0.0, Fraction::value)),
            completion: mean(&|shape| f64::from(shape.closing == Action::Accept)).filter(|_| context.has_accepts),
            expected_length: None,
        }
    };
    let (low, high) = (band(4), band(5));
    let split = low.length.zip(high.length).map(|(low_length, high_length)| Split {
        median: divide.0.value(),
        ties: divide.1,
        low,
        high,
        reduction: 1.0 - high_length / low_length,
        expected_reduction: None,
        welch: welch(&lengths[4], &lengths[5]),
        mann_whitney: mann_whitney(&lengths[4], &lengths[5]),
    });
    (split, (0..4).map(|at| Bucket { from: at as f64 / 4.0, to: (at + 1) as f64 / 4.0, band: band(at) }).collect())
}
