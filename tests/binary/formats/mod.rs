//! Files as people and programs write them, and safe output.

mod any_log;
mod as_saved;
mod as_written;
mod output;
#[cfg(unix)]
mod processes;
