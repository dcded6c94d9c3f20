//! A path, or any table that offers the Arrow stream interface.

use std::path::PathBuf;

use arrow_array::ffi_stream::{FFI_ArrowArrayStream, RecordBatchStreamReader};
use critlab_study::{Input, Source};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyCapsule;

use crate::run::{InputError, exception};

const STREAM: &str = "__arrow_c_stream__";

/// `name` is what messages call a table.
pub fn input(name: &str, given: &Bound<PyAny>) -> PyResult<Input> {
    match given.extract::<PathBuf>() {
        Ok(path) => Ok(Input::Path(path)),
        Err(_) if given.hasattr(STREAM)? => table(name, given).map(Input::Source),
        Err(_) => Err(PyTypeError::new_err(format!(
            "{name} must be a path, or a pandas, Polars or PyArrow table, not {}",
            given.get_type().name()?
        ))),
    }
}

pub fn inputs(name: &str, given: &[Bound<PyAny>]) -> PyResult<Vec<Input>> {
    let numbered = |number: usize| if given.len() > 1 { format!("{name} {number}") } else { name.into() };
    given.iter().zip(1..).map(|(table, number)| input(&numbered(number), table)).collect()
}

/// The table's memory is shared, not copied.
fn table(name: &str, table: &Bound<PyAny>) -> PyResult<Source> {
    let unreadable = |error: &dyn std::fmt::Display| InputError::new_err(format!("{name}: cannot be read: {error}"));
    let as_arrow = table.py().import("critlab.inputs")?.getattr("as_arrow")?;
    let stream = as_arrow.call1((table,)).and_then(|table| table.call_method0(STREAM));
    let capsule = stream.map_err(|error| unreadable(&error))?.cast_into::<PyCapsule>()?;
    let pointer = capsule.pointer_checked(Some(c"arrow_array_stream"))?.cast::<FFI_ArrowArrayStream>();
    // SAFETY: by the Arrow PyCapsule interface, a capsule of this name holds a stream that its receiver may move out.
    #[allow(unsafe_code)]
    let stream = unsafe { FFI_ArrowArrayStream::from_raw(pointer.as_ptr()) };
    Source::arrow(name, RecordBatchStreamReader::try_new(stream).map_err(|error| unreadable(&error))?)
        .map_err(exception)
}
