//! The commands, and the stages of a job that is split over machines.

use std::net::{IpAddr, SocketAddr};
use std::path::PathBuf;
use std::sync::Arc;

use critlab_recommender_core::Outside;
use critlab_study::{Job, Packed, Request, Stage};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use crate::input::{input, inputs};
use crate::policy::PythonRecommender;
use crate::results::{Answer, Results};
use crate::run::{UsageError, exception, watched};
use crate::stepping::Recommender;

/// A strategy's name, and those of its ranking and its selector that are functions.
#[derive(FromPyObject)]
struct StrategyFunctions(String, Option<Py<PyAny>>, Option<Py<PyAny>>);

#[pyclass(frozen, module = "critlab._critlab")]
pub struct Study(critlab_study::Study);

#[pymethods]
impl Study {
    #[new]
    fn new(
        logs: Vec<Bound<PyAny>>,
        catalogue: Option<Bound<PyAny>>,
        joins: Vec<Bound<PyAny>>,
        history: Vec<Bound<PyAny>>,
        config: Option<PathBuf>,
        options: &str,
        functions: Vec<StrategyFunctions>,
    ) -> PyResult<Self> {
        let not_plain = |_| UsageError::new_err("options must be text, finite numbers, or lists or dicts of them");
        let request = Request {
            logs: inputs("the log", &logs)?,
            catalogue: catalogue.map(|catalogue| input("the catalogue", &catalogue)).transpose()?,
            joins: inputs("the joined table", &joins)?,
            history: inputs("the history", &history)?,
            options: serde_json::from_str(options).map_err(not_plain)?,
            config,
            default_config: None,
        };
        let mut study = critlab_study::Study::open(request).map_err(exception)?;
        for StrategyFunctions(name, ranking, selector) in functions {
            study.supply_recommender(&name, Outside(Arc::new(PythonRecommender::new(ranking, selector))));
        }
        Ok(Self(study))
    }

    fn analyse(&self, py: Python) -> PyResult<Results> {
        watched(py, |watch| self.0.analyse(watch)).map(Results::from)
    }

    fn replay(&self, py: Python, log: Option<PathBuf>) -> PyResult<Results> {
        watched(py, |watch| self.0.replay(log.as_deref(), watch)).map(Results::from)
    }

    fn simulate(&self, py: Python, log: Option<PathBuf>) -> PyResult<Results> {
        watched(py, |watch| self.0.simulate(log.as_deref(), watch)).map(Results::from)
    }

    fn session(&self, py: Python, id: &str) -> PyResult<Answer> {
        watched(py, |watch| self.0.session(id, watch)).map(Answer)
    }

    fn trace(&self, py: Python, session: &str) -> PyResult<Answer> {
        watched(py, |watch| self.0.trace(session, watch)).map(Answer)
    }

    fn power(&self, py: Python) -> PyResult<Answer> {
        watched(py, |watch| self.0.power(watch)).map(Answer)
    }

    fn serve(&self, py: Python, database: PathBuf, host: &str, port: u16, listening: Py<PyAny>) -> PyResult<()> {
        let not_an_address =
            |_| UsageError::new_err(format!("host must be an address such as 127.0.0.1, not `{host}`"));
        let host: IpAddr = host.parse().map_err(not_an_address)?;
        let announce = |address: SocketAddr| {
            Python::attach(|py| {
                if let Err(error) = listening.call1(py, (address.to_string(),)) {
                    error.write_unraisable(py, None);
                }
            });
        };
        watched(py, |watch| self.0.serve(&database, SocketAddr::new(host, port), watch, announce))
    }

    fn recommender(&self, py: Python) -> PyResult<Recommender> {
        watched(py, |watch| self.0.engine(watch)).map(Recommender::from)
    }

    fn partition_columns(&self, py: Python) -> PyResult<(Option<String>, Option<String>)> {
        watched(py, |watch| self.0.key_columns(watch)).map(|columns| (columns.user, columns.session))
    }

    #[staticmethod]
    fn may_be_missing(cell: &str) -> bool {
        critlab_study::Missing::is_in_values(cell.as_bytes())
    }

    fn pack(&self) -> PyResult<Packed> {
        self.0.pack().map_err(exception)
    }

    #[staticmethod]
    fn unpack(packed: Packed, part: Bound<PyAny>) -> PyResult<Self> {
        critlab_study::Study::unpack(packed, input("the log", &part)?).map(Self).map_err(exception)
    }

    #[staticmethod]
    fn start(is_replay: bool) -> Vec<u8> {
        if is_replay { Job::Replay } else { Job::Analyse }.start()
    }

    fn work(&self, py: Python, known: &[u8]) -> PyResult<Vec<u8>> {
        watched(py, |watch| self.0.work(known, watch))
    }

    /// What to hand to every part next, or else the results.
    fn merge(&self, py: Python, known: &[u8], answers: Vec<PyBackedBytes>) -> PyResult<Py<PyAny>> {
        let answers: Vec<&[u8]> = answers.iter().map(|answer| &answer[..]).collect();
        match watched(py, |watch| self.0.merge(known, &answers, watch))? {
            Stage::Next(known) => known.into_py_any(py),
            Stage::Done(results) => Results::from(*results).into_py_any(py),
        }
    }
}
