//! The real binary, end to end. Tests that need a browser or the public data in `../shared` are ignored by default.

mod as_saved;
mod awkward_inputs;
mod browser;
mod calibration;
mod catalogues;
mod conclusions;
mod faults;
mod order;
mod output;
mod public_data;
mod replay;
mod serve;
mod shapes;
mod simulate;
mod support;
