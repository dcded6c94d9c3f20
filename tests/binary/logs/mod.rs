//! From rows to sessions: shapes of logs, faults, order and privacy.

mod awkward_inputs;
mod choosing;
mod faults;
mod init;
mod misread;
mod order;
mod privacy;
mod research_shapes;
mod shapes;
