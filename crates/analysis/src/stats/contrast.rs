//! Differences and ratios of estimates, whether their users are the same, separate or partly shared.

use super::jackknife::Influence;
use super::{Confidence, Estimate, Interval, Jackknife, Scale};

/// A difference, with its interval and test.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Effect {
    pub difference: f64,
    pub ci: Interval,
    pub p: Option<f64>,
    pub df: f64,
    /// The fewest users behind any of the estimates compared.
    pub users: usize,
}

/// A difference as a share of the value that it is measured from.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Relative {
    pub estimate: f64,
    pub ci: Interval,
}

impl Jackknife {
    /// `own` times this estimate, plus `others` times the other.
    pub fn combine(&self, own: f64, other: &Self, others: f64) -> Self {
        let (a, b) = (&self.influences, &other.influences);
        let mut influences = Vec::with_capacity(a.len().max(b.len()));
        let (mut left, mut right, mut variance, mut squared_weights) = (0, 0, 0.0, 0.0);
        let absent = Influence { user: u32::MAX, deviation: 0.0, weight: 0.0 };
        while left < a.len() || right < b.len() {
            let (x, y) = (a.get(left).unwrap_or(&absent), b.get(right).unwrap_or(&absent));
            let user = x.user.min(y.user);
            let (in_x, in_y) = (f64::from(x.user == user), f64::from(y.user == user));
            let deviation = own * in_x * x.deviation + others * in_y * y.deviation;
            let weight = own.abs() * in_x * x.weight + others.abs() * in_y * y.weight;
            influences.push(Influence { user, deviation, weight });
            (variance, squared_weights) = (variance + deviation * deviation, squared_weights + weight * weight);
            (left, right) = (left + usize::from(x.user == user), right + usize::from(y.user == user));
        }
        let weighted = |power: i32, mine: f64, theirs: f64| own.powi(power) * mine + others.powi(power) * theirs;
        let parts = [weighted(2, self.parts[0], other.parts[0]), weighted(4, self.parts[1], other.parts[1])];
        let weight: f64 = influences.iter().map(|influence| influence.weight).sum();
        let users = self.estimate.users.min(other.estimate.users);
        let allowance = weighted(2, self.allowance, other.allowance);
        let estimate = Estimate {
            value: weighted(1, self.estimate.value, other.estimate.value),
            variance: if users > 1 && variance > 1e-20 * parts[0] { variance + allowance } else { 0.0 },
            // Welch-Satterthwaite binds for separate users, and their effective number for shared ones.
            df: (weight * weight / squared_weights - 1.0).min(parts[0] * parts[0] / parts[1]).max(1.0),
            users,
            weight,
        };
        Self { estimate, influences, parts, allowance }
    }

    pub fn minus(&self, other: &Self) -> Self {
        self.combine(1.0, other, -1.0)
    }

    /// The unweighted mean of several estimates.
    pub fn average(estimates: &[&Self]) -> Option<Self> {
        let (&first, rest) = estimates.split_first()?;
        let add = |mean: Self, (next, count): (&&Self, u32)| {
            let share = 1.0 / f64::from(count);
            mean.combine(1.0 - share, next, share)
        };
        Some(rest.iter().zip(2..).fold(first.clone(), add))
    }

    /// The log of this estimate over `base`, by the delta method.
    pub fn log_ratio(&self, base: &Self) -> Option<Self> {
        let (top, bottom) = (self.estimate.value, base.estimate.value);
        (top > 0.0 && bottom > 0.0).then(|| {
            let mut ratio = self.combine(1.0 / top, base, -1.0 / bottom);
            ratio.estimate.value = (top / bottom).ln();
            ratio
        })
    }

    /// This difference, with its interval kept within `reach` of zero.
    pub fn effect(&self, reach: f64, confidence: Confidence) -> Effect {
        let Estimate { value, df, users, .. } = self.estimate;
        let ci = self.estimate.interval(Scale::Linear, confidence).map(|ci| ci.map(|bound| bound.clamp(-reach, reach)));
        Effect { difference: value, ci, p: self.estimate.p(), df, users }
    }

    /// This difference, `other - base`, over `base`. Fieller's interval excludes zero exactly when the
    /// difference's own does.
    pub fn relative(&self, base: &Self, other: &Self, confidence: Confidence) -> Option<Relative> {
        let (change, from) = (self.estimate.value, base.estimate.value);
        let full = |part: &Self| part.influences.iter().map(|own| own.deviation.powi(2)).sum::<f64>() + part.allowance;
        let (of_change, of_base) = (self.estimate.variance, full(base));
        let covariance = (full(other) - of_change - of_base) / 2.0;
        let critical = confidence.critical(self.estimate.df).powi(2);
        let (a, b) = (from * from - critical * of_base, change * from - critical * covariance);
        let root = (b * b - a * (change * change - critical * of_change)).sqrt();
        let floor = if other.estimate.value >= 0.0 { -1.0 } else { f64::NEG_INFINITY };
        let is_bounded = of_change > 0.0 && a > 0.0 && root.is_finite();
        let ci = is_bounded.then(|| [((b - root) / a).max(floor), (b + root) / a]);
        (from > 0.0).then_some(Relative { estimate: change / from, ci })
    }
}
