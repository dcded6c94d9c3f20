//! Tables for other programs: one row for each session, and a clean log.

mod decimals;
mod log;
mod sessions;

use critlab_tables::Frame;

pub use log::LogExport;
pub use sessions::{SessionColumn, sessions_frame, sessions_frame_with};

/// A name that no column of the frame has yet.
fn unused(frame: &Frame, name: &str) -> String {
    let mut name = name.to_owned();
    while frame.has(&name) {
        name.insert_str(0, "logged_");
    }
    name
}
