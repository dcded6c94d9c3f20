//! The web trial.

mod browser;
mod serve;
