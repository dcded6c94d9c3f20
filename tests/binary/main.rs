//! The real binary, end to end. Tests that need a browser or the public data in `../shared` are ignored by default.

mod conclusions;
mod engine;
mod experiments;
mod formats;
mod logs;
mod report;
mod support;
mod trial;
