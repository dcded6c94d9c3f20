//! Statistics, verdicts and their error rates.

mod calibration;
mod verdicts;
