//! Differences and ratios of estimates, whether their users are the same, separate or partly shared.

use std::borrow::Cow;

use super::jackknife::Influences;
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

impl Influences {
    /// Visits each user of either estimate with their parts in both, which are zero where they have none.
    #[inline]
    fn each_pair(&self, other: &Self, mut visit: impl FnMut(u32, [f64; 2], [f64; 2])) {
        let (a, b, absent) = (&self.parts, &other.parts, [0.0; 2]);
        if self.users.is_none() && other.users.is_none() {
            let part = |parts: &[[f64; 2]], at: usize| parts.get(at).copied().unwrap_or(absent);
            return (0..a.len().max(b.len())).for_each(|at| visit(at as u32, part(a, at), part(b, at)));
        }
        let user = |side: &Self, at: usize| match &side.users {
            _ if at == side.parts.len() => u32::MAX,
            users => users.as_ref().map_or(at as u32, |users| users[at]),
        };
        let (mut left, mut right) = (0, 0);
        while left < a.len() || right < b.len() {
            let (x, y) = (user(self, left), user(other, right));
            let pick = |is_there: bool, parts: &[[f64; 2]], at: usize| {
                std::hint::select_unpredictable(is_there, parts.get(at).copied().unwrap_or(absent), absent)
            };
            visit(x.min(y), pick(x <= y, a, left), pick(y <= x, b, right));
            (left, right) = (left + usize::from(x <= y), right + usize::from(y <= x));
        }
    }
}

impl Jackknife {
    /// `own` times this estimate, plus `others` times the other.
    fn combine(&self, own: f64, other: &Self, others: f64) -> Self {
        let (a, b) = (&self.influences, &other.influences);
        let mut users = (a.users.is_some() || b.users.is_some()).then(Vec::new);
        let mut parts = Vec::with_capacity(a.parts.len().max(b.parts.len()));
        let sum = self.sum(own, other, others, |user, part| {
            users.iter_mut().for_each(|users| users.push(user));
            parts.push(part);
        });
        Self { influences: Influences { users, parts }, ..sum }
    }

    /// The same without the users' parts, which go to `keep`.
    #[inline]
    fn sum(&self, own: f64, other: &Self, others: f64, mut keep: impl FnMut(u32, [f64; 2])) -> Self {
        let [mut variance, mut squared_weights, mut weight] = [0.0; 3];
        self.influences.each_pair(&other.influences, |user, a, b| {
            let part = [own * a[0] + others * b[0], own.abs() * a[1] + others.abs() * b[1]];
            [variance, squared_weights, weight] =
                [variance + part[0] * part[0], squared_weights + part[1] * part[1], weight + part[1]];
            keep(user, part);
        });
        let weighted = |power: i32, mine: f64, theirs: f64| own.powi(power) * mine + others.powi(power) * theirs;
        let parts = [weighted(2, self.parts[0], other.parts[0]), weighted(4, self.parts[1], other.parts[1])];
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
        Self { estimate, influences: Influences::default(), observed_variance: variance, parts, allowance }
    }

    pub fn minus(&self, other: &Self) -> Self {
        self.combine(1.0, other, -1.0)
    }

    /// The estimate of [`Self::minus`], where nothing more is to be built on it.
    pub fn difference(&self, other: &Self) -> Estimate {
        self.sum(1.0, other, -1.0, |_, _| ()).estimate
    }

    /// The unweighted mean of several estimates.
    pub fn average<'a>(estimates: &[&'a Self]) -> Option<Cow<'a, Self>> {
        let (&first, rest) = estimates.split_first()?;
        let add = |mean: Cow<Self>, (next, count): (&&Self, u32)| {
            let share = 1.0 / f64::from(count);
            Cow::Owned(mean.combine(1.0 - share, next, share))
        };
        Some(rest.iter().zip(2..).fold(Cow::Borrowed(first), add))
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
}

impl Estimate {
    /// This difference, with its interval kept within `reach` of zero.
    pub fn effect(&self, reach: f64, confidence: Confidence) -> Effect {
        let Estimate { value, df, users, .. } = *self;
        let ci = self.interval(Scale::Linear, confidence).map(|ci| ci.map(|bound| bound.clamp(-reach, reach)));
        Effect { difference: value, ci, p: self.p(), df, users }
    }

    /// This difference, `other - base`, over `base`. Fieller's interval excludes zero exactly when the
    /// difference's own does.
    pub fn relative(&self, base: &Jackknife, other: &Jackknife, confidence: Confidence) -> Option<Relative> {
        let (change, from) = (self.value, base.estimate.value);
        let full = |part: &Jackknife| part.observed_variance + part.allowance;
        let (of_change, of_base) = (self.variance, full(base));
        let covariance = (full(other) - of_change - of_base) / 2.0;
        let critical = confidence.critical(self.df).powi(2);
        let (a, b) = (from * from - critical * of_base, change * from - critical * covariance);
        let root = (b * b - a * (change * change - critical * of_change)).sqrt();
        let floor = if other.estimate.value >= 0.0 { -1.0 } else { f64::NEG_INFINITY };
        let is_bounded = of_change > 0.0 && a > 0.0 && root.is_finite();
        let ci = is_bounded.then(|| [((b - root) / a).max(floor), (b + root) / a]);
        (from > 0.0).then_some(Relative { estimate: change / from, ci })
    }
}
