//! Results as the text and bytes that the Python classes wrap.

use std::path::PathBuf;
use std::sync::OnceLock;

use critlab_study::{Document, Summary};
use pyo3::exceptions::PyKeyError;
use pyo3::prelude::*;

use crate::run::{exception, watched};

#[pyclass(frozen, module = "critlab._critlab")]
pub struct Answer(pub critlab_study::Answer);

#[pymethods]
impl Answer {
    fn json(&self) -> &str {
        &self.0.json
    }

    fn summary(&self) -> String {
        self.0.summary.render(Summary::WIDTH, false)
    }
}

#[pyclass(frozen, module = "critlab._critlab")]
pub struct Results {
    results: critlab_study::Results,
    document: OnceLock<Document>,
}

impl From<critlab_study::Results> for Results {
    fn from(results: critlab_study::Results) -> Self {
        Self { results, document: OnceLock::new() }
    }
}

impl Results {
    fn document(&self) -> &Document {
        self.document.get_or_init(|| self.results.document())
    }
}

#[pymethods]
impl Results {
    fn json(&self) -> String {
        self.results.json()
    }

    fn summary(&self) -> String {
        self.results.summary().render(Summary::WIDTH, false)
    }

    fn html(&self, py: Python) -> PyResult<String> {
        watched(py, |_| Ok(self.document().html_fragment()?))
    }

    fn table_names(&self) -> Vec<&str> {
        self.results.table_names(self.document())
    }

    /// As an Arrow file.
    fn table(&self, py: Python, name: &str) -> PyResult<Option<Vec<u8>>> {
        watched(py, |_| self.results.table_arrow(self.document(), name))
    }

    fn chart_names(&self) -> Vec<&str> {
        self.document().charts().map(|chart| chart.name.as_str()).collect()
    }

    fn chart(&self, name: &str) -> PyResult<Option<String>> {
        self.document()
            .charts()
            .find(|chart| chart.name == name)
            .map(|chart| chart.svg())
            .transpose()
            .map_err(exception)
    }

    fn save_chart(&self, py: Python, name: &str, path: PathBuf, width: Option<f64>) -> PyResult<()> {
        let chart = self.document().charts().find(|chart| chart.name == name);
        let chart = chart.ok_or_else(|| PyKeyError::new_err(name.to_owned()))?;
        watched(py, |watch| self.results.save_chart(chart, &path, width, watch))
    }

    fn save(&self, py: Python, folder: PathBuf) -> PyResult<()> {
        watched(py, |watch| self.results.save(&folder, watch))
    }
}
