//! The native module of the Python package: `critlab-study`, with Python's tables, exceptions and Ctrl-C.

mod failure;
mod input;
mod policy;
mod results;
mod run;
mod state;
mod stepping;
mod study;

#[pyo3::pymodule]
mod _critlab {
    #[pymodule_export]
    use crate::{
        results::{Answer, Results},
        state::CycleState,
        stepping::{Recommender, SteppedSession},
        study::Study,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
