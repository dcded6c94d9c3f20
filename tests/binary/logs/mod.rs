//! From rows to sessions: shapes of logs, faults, order and privacy.

mod awkward_inputs;
mod faults;
mod order;
mod shapes;
