//! Statistics, verdicts and their error rates.

mod best;
mod calibration;
mod metrics;
mod order;
mod reference;
mod study;
mod time;
mod trials;
mod verdicts;
