//! Runs a job without the interpreter's lock, and turns its errors into exceptions.

use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use critlab_study::{Error, Watch};
use pyo3::exceptions::{PyKeyboardInterrupt, PyRuntimeError};
use pyo3::import_exception;
use pyo3::prelude::*;

import_exception!(critlab.errors, InputError);
import_exception!(critlab.errors, UsageError);
import_exception!(critlab.errors, OutputError);

const SIGNAL_CHECK: Duration = Duration::from_millis(50);

pub fn exception(error: impl Into<Error>) -> PyErr {
    match error.into() {
        Error::Input(error) => InputError::new_err(error.to_string()),
        Error::Usage(message) => UsageError::new_err(message),
        Error::Output(message) => OutputError::new_err(message),
        Error::Recommender(failure) => crate::failure::exception(&failure),
        Error::Cancelled => PyKeyboardInterrupt::new_err(()),
    }
}

/// The calling thread only listens for signals, since Python handles them on no other.
pub fn watched<T: Send>(py: Python, job: impl FnOnce(&Watch) -> critlab_study::Result<T> + Send) -> PyResult<T> {
    // The threads of a shared pool would be missing in a process that `multiprocessing` has forked.
    let pool = rayon::ThreadPoolBuilder::new().build().map_err(|error| PyRuntimeError::new_err(error.to_string()))?;
    let watch = &Watch::default();
    py.detach(|| {
        pool.in_place_scope(|scope| {
            let (done, result) = channel();
            // After an interrupt, nobody waits for the result.
            scope.spawn(move |_| done.send(job(watch)).unwrap_or_default());
            loop {
                match result.recv_timeout(SIGNAL_CHECK) {
                    Ok(result) => return result.map_err(exception),
                    Err(RecvTimeoutError::Timeout) => {
                        Python::attach(|py| py.check_signals()).inspect_err(|_| watch.cancel())?
                    }
                    Err(stopped) => return Err(PyRuntimeError::new_err(stopped.to_string())),
                }
            }
        })
    })
}
