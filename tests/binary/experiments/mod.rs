//! Simulation and replay.

mod people;
mod public_data;
pub mod replay;
mod simulate;
