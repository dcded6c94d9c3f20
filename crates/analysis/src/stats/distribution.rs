//! Tail areas and quantiles that stay accurate in far tails and at huge degrees of freedom.

use statrs::distribution::{ChiSquared, ContinuousCDF, Normal, StudentsT};

/// From here on statrs' Student's t loses digits, and expansions about the normal have none to lose.
const HUGE_DF: f64 = 5000.0;

/// The chance that a standard normal value exceeds `z`.
pub fn normal_tail(z: f64) -> f64 {
    Normal::standard().sf(z)
}

pub fn normal_quantile(probability: f64) -> f64 {
    Normal::standard().inverse_cdf(probability)
}

/// The chance that Student's t exceeds `t`.
pub fn t_tail(t: f64, df: f64) -> f64 {
    if df < HUGE_DF {
        return StudentsT::new(0.0, 1.0, df).map_or(f64::NAN, |student| student.sf(t));
    }
    // Hill's normalising transformation (CACM algorithm 395).
    let b = 48.0 * (df - 0.5).powi(2);
    let y = (df - 0.5) * (t * t / df).ln_1p();
    let correction = (((-0.4 * y - 3.3) * y - 24.0) * y - 85.5) / (0.8 * y * y + 100.0 + b);
    normal_tail((((correction + y + 3.0) / b + 1.0) * y.sqrt()).copysign(t))
}

pub fn t_quantile(probability: f64, df: f64) -> f64 {
    let z = normal_quantile(probability);
    let s = z * z;
    if df < 10.0 * s.max(4.0) {
        return StudentsT::new(0.0, 1.0, df).map_or(f64::NAN, |student| student.inverse_cdf(probability));
    }
    // The Cornish-Fisher expansion (Abramowitz and Stegun 26.7.5) is good to eight digits here, and far quicker.
    let terms = [
        (s + 1.0) / 4.0,
        ((5.0 * s + 16.0) * s + 3.0) / 96.0,
        (((3.0 * s + 19.0) * s + 17.0) * s - 15.0) / 384.0,
        ((((79.0 * s + 776.0) * s + 1482.0) * s - 1920.0) * s - 945.0) / 92_160.0,
    ];
    z * (1.0 + terms.iter().rev().fold(0.0, |sum, term| (sum + term) / df))
}

pub fn chi_squared_tail(statistic: f64, df: f64) -> f64 {
    ChiSquared::new(df).map_or(1.0, |distribution| distribution.sf(statistic))
}

/// The level of every interval. Verdicts test at one minus it.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Confidence(pub f64);

impl Default for Confidence {
    fn default() -> Self {
        Self(0.95)
    }
}

impl Confidence {
    pub fn alpha(self) -> f64 {
        1.0 - self.0
    }

    /// The number of standard errors on each side of an estimate.
    pub fn critical(self, df: f64) -> f64 {
        t_quantile(0.5 + self.0 / 2.0, df)
    }
}
