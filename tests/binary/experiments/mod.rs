//! Simulation and replay.

mod public_data;
pub mod replay;
mod simulate;
