//! Tables for other programs: one row for each session, and a clean log.

mod decimals;
mod listing;
mod log;
mod sessions;

use critlab_tables::Frame;

pub use listing::{ListedCycle, Listing};
pub use log::LogExport;
pub use sessions::{SessionColumn, sessions_frame, sessions_frame_with};

use crate::Action;

/// How a session ended, by the action of its last cycle.
fn ending(closing: Action) -> &'static str {
    match closing {
        Action::Accept => "accepted",
        Action::Abandon => "abandoned",
        _ => "open",
    }
}

/// A name that no column of the frame has yet.
fn unused(frame: &Frame, name: &str) -> String {
    let mut name = name.to_owned();
    while frame.has(&name) {
        name.insert_str(0, "logged_");
    }
    name
}
