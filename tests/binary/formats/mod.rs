//! Files as people and programs write them, and safe output.

mod as_saved;
mod output;
