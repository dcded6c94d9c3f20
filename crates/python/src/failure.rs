//! An outside recommender's failure as an exception.

use critlab_recommender_core::Failure;
use pyo3::import_exception;
use pyo3::prelude::*;

import_exception!(critlab.errors, RecommenderError);

/// What a Python function raised is raised again, with its traceback and a note of the session and cycle.
pub fn exception(failure: &Failure) -> PyErr {
    let Some(raised) = failure.cause.downcast_ref::<PyErr>() else {
        return RecommenderError::new_err(failure.to_string());
    };
    let Failure { strategy, session, cycle, .. } = failure;
    Python::attach(|py| {
        match raised.add_note(py, format!("Raised by strategy `{strategy}` in session {session}, cycle {cycle}.")) {
            Ok(()) => raised.clone_ref(py),
            Err(error) => error,
        }
    })
}
